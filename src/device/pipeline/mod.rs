//! Shaders, and the pipelines that a device compiles from them and keeps.

mod addresses;
mod cache;
mod compile;
mod editor;
mod faults;
mod float_controls;
#[cfg(feature = "testing")]
mod hooks;
mod image_format;
mod numbering;
mod places;
mod shader;
mod spirv;
#[cfg(feature = "testing")]
mod statistics;
mod views;

pub(crate) use addresses::ADDRESS_ALIGNMENT;
pub(crate) use cache::{KeptPipelines, Pipelines};
pub(crate) use compile::Pipeline;
pub(crate) use image_format::ImageFormat;
pub(crate) use numbering::{FIRST_EXTRA_BINDING, MAX_BINDINGS, PARAMS_BINDING, PLACES_BINDING};
pub(crate) use places::{PlaceWord, Places};
pub use shader::{Binding, Shader};
pub(crate) use shader::{Code, MAX_BUFFERS, MAX_PUSH_BYTES};
pub(crate) use spirv::Spirv;
pub(crate) use views::taking_views;

#[allow(unreachable_pub)]
pub use faults::Faults;
#[cfg(feature = "testing")]
pub use {
    hooks::{Hooks, Inspector, KernelView, Observer},
    numbering::COUNTER_BINDING,
};
