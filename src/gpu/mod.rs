//! The standalone layer: a device, queue and allocator of vkprim's own, all in safe code.

mod adapter;
#[cfg(feature = "testing")]
mod blits;
mod buffer;
mod commands;
mod context;
mod handles;
mod image;
mod image_memory;
mod instance;
mod job;
mod open;
mod required;
mod sorted;
#[cfg(feature = "testing")]
pub mod testing;
mod timer;
#[cfg(feature = "testing")]
mod trace;

pub use buffer::Buffer;
pub use commands::Commands;
pub use handles::Handles;
pub use image::Image;
pub use job::Job;
pub use open::{Gpu, GpuBuilder};
pub(crate) use sorted::check_sorted;
pub use timer::Span;
