//! The recorder: kernels, bindings, scratch, barriers and dispatch.

mod args;
mod barrier;
mod bind;
pub mod capture;
mod command;
mod confined;
mod constants;
mod cost;
mod extent;
mod footprint;
mod grid;
mod hazards;
mod kernel;
mod module;
mod operator;
mod placing;
mod recorder;
mod recording;
mod scratch;

pub use args::{ArgWriter, Args};
pub use barrier::Access;
pub use cost::Cost;
pub use extent::{Extent, Len, Segments};
pub use grid::Grid;
pub(crate) use grid::{check_loops, check_workgroups};
pub use kernel::Kernel;
pub use module::Module;
pub use operator::OperatorInputs;
pub(crate) use operator::{AllParams, Params};
pub use recorder::Recorder;
pub use recording::Recording;
pub use scratch::Scratch;
pub(crate) use scratch::{
    CarvedScratch, Growing, Region, ScratchLayout, ScratchSizes, check_binding,
};

#[cfg(feature = "testing")]
pub(crate) use args::Resource;
#[cfg(feature = "standalone")]
pub(crate) use command::Command;
