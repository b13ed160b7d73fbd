//! The recorder: kernels, slices, bindings, barriers and dispatch.

pub(crate) mod args;
mod barrier;
mod bind;
pub(crate) mod command;
mod confined;
mod cost;
mod extent;
mod faults;
mod float_controls;
mod footprint;
mod grid;
mod hazards;
#[cfg(feature = "testing")]
pub(crate) mod hooks;
mod image_format;
pub(crate) mod kernel;
mod len;
mod module;
pub(crate) mod pipelines;
mod recorder;
mod recording;
mod scratch;
mod segments;
mod shader;
mod slice;
mod spirv;
#[cfg(feature = "testing")]
mod statistics;

pub use args::{ArgWriter, Args};
pub use barrier::Access;
pub use cost::Cost;
pub use extent::Extent;
pub use faults::Faults;
pub use grid::Grid;
pub(crate) use grid::{check_loops, check_workgroups};
pub(crate) use image_format::ImageFormat;
pub use kernel::Kernel;
pub use len::Len;
pub(crate) use len::{GivenLen, Length, check_max_len, check_max_len_as_stored, with_len};
pub use module::Module;
pub use recorder::Recorder;
pub use recording::Recording;
pub use scratch::Scratch;
pub(crate) use scratch::{Growing, Region, Room, ScratchLayout, ScratchSizes, check_binding};
pub use segments::Segments;
pub use shader::{Binding, Shader};
pub use slice::{Bytes, ImageView, Slice};
pub(crate) use slice::{Levels, Operand, check_disjoint};

/// The push constants that every Vulkan device has.
const MAX_PUSH_BYTES: usize = 128;
