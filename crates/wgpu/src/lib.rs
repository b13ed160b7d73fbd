//! vkprim's operations on wgpu's buffers and textures, on wgpu's Vulkan back end.
//!
//! ```
//! use vkprim_wgpu::Guest;
//! use vkprim_wgpu::vkprim::{Len, Result, Sort};
//!
//! fn sort(device: &wgpu::Device, queue: &wgpu::Queue, depths: &wgpu::Buffer) -> Result<()> {
//!     // Once.
//!     let guest = Guest::new(device)?;
//!     let sort = Sort::keys::<f32>().max_len(1 << 20).build(guest.device())?;
//!     let scratch = guest.scratch(sort.scratch())?;
//!
//!     // Each frame.
//!     let commands = guest.encode(|job| {
//!         let (depths, scratch) = (job.slice(depths)?, job.slice(&scratch)?);
//!         sort.record(job, depths, Len::Host(depths.len()), scratch)
//!     })?;
//!     commands.submit(queue);
//!     Ok(())
//! }
//! ```

#![deny(missing_docs, clippy::unwrap_used, clippy::expect_used)]

mod alive;
mod commands;
mod formats;
mod guest;
mod job;
mod recordings;
mod scope;
mod uses;
mod version;

pub use commands::Commands;
pub use guest::Guest;
pub use job::Job;
pub use vkprim;
