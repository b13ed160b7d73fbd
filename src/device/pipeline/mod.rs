//! Shaders, and the pipelines that a device compiles from them and keeps.

mod cache;
mod compile;
mod faults;
mod float_controls;
#[cfg(feature = "testing")]
mod hooks;
mod image_format;
mod shader;
mod spirv;
#[cfg(feature = "testing")]
mod statistics;

pub(crate) use cache::{KeptPipelines, Pipelines};
pub(crate) use compile::Pipeline;
pub(crate) use image_format::ImageFormat;
pub use shader::{Binding, Shader};
pub(crate) use shader::{Code, MAX_BINDINGS, MAX_BUFFERS, MAX_PUSH_BYTES};
pub(crate) use spirv::Spirv;

#[allow(unreachable_pub)]
pub use faults::Faults;
#[cfg(feature = "testing")]
pub use hooks::{COUNTER_BINDING, Hooks, Inspector, KernelView, Observer};
