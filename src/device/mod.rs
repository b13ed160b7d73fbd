//! The borrowed device: its handles, buffer ranges, limits, tuning, pipelines and errors.

mod adopted;
mod classes;
mod detached;
mod error;
mod features;
pub(crate) mod flags;
mod handle;
mod host;
mod lease;
mod limits;
mod measured;
mod moltenvk;
mod parameters;
mod pipeline;
mod profile;
mod shared;
mod slice;

pub use adopted::Device;
pub use detached::Detached;
pub use error::{Error, Result};
pub(crate) use error::{ensure, failed};
pub use features::{Features, Requirement, requirements};
pub use handle::{
    RawBuffer, RawCommandBuffer, RawDevice, RawImageView, RawInstance, RawPhysicalDevice,
    RawPipelineCache,
};
pub use host::{GetInstanceProcAddr, Host};
pub(crate) use lease::{Lease, Share};
pub use limits::{DeviceInfo, Limits};
pub(crate) use parameters::Parameters;
pub use pipeline::{Binding, Shader};
pub(crate) use pipeline::{Code, ImageFormat, MAX_BINDINGS, MAX_PUSH_BYTES, Pipeline, Spirv};
pub use profile::{Profile, ProfileEntry};
pub(crate) use shared::Core;
pub use slice::{Bytes, ImageView, Slice};
pub(crate) use slice::{Levels, Operand, check_disjoint};

#[cfg(feature = "testing")]
pub use pipeline::{COUNTER_BINDING, Faults, Hooks, Inspector, KernelView, Observer};
#[cfg(feature = "standalone")]
pub(crate) use {lease::lock, limits::Extensions, limits::survey};
