//! The borrowed device: its handles, buffer ranges, limits, tuning, pipelines and errors.

mod adopted;
mod classes;
mod detached;
mod error;
mod features;
pub(crate) mod flags;
mod forms;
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
mod stride;

pub use adopted::Device;
pub use detached::Detached;
pub use error::{Error, Result};
pub(crate) use error::{ensure, failed};
pub use features::{Features, Requirement, requirements};
pub(crate) use forms::{Forms, MAX_SLICE_BYTES, over_the_limit};
pub use handle::{
    RawBuffer, RawCommandBuffer, RawDevice, RawImageView, RawInstance, RawPhysicalDevice,
    RawPipelineCache,
};
pub use host::{GetInstanceProcAddr, Host};
pub(crate) use lease::{Lease, Share};
pub use limits::{DeviceInfo, Limits};
pub(crate) use parameters::Parameters;
pub(crate) use pipeline::{
    ADDRESS_ALIGNMENT, Code, FIRST_EXTRA_BINDING, ImageFormat, MAX_BINDINGS, MAX_BUFFERS,
    MAX_PUSH_BYTES, PARAMS_BINDING, PLACES_BINDING, Pipeline, PlaceWord, Places, Spirv,
};
pub use pipeline::{Binding, Shader};
pub use profile::{Profile, ProfileEntry};
pub(crate) use shared::Core;
pub use slice::{Bytes, ImageView, Slice};
pub(crate) use slice::{Levels, Operand, check_disjoint};

#[cfg(feature = "testing")]
pub use pipeline::{COUNTER_BINDING, Faults, Hooks, Inspector, KernelView, Observer};
#[cfg(feature = "standalone")]
pub(crate) use {lease::lock, limits::Extensions, limits::survey};
