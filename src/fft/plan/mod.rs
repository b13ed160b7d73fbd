//! The planner: from a description and a device's limits to a list of passes. No GPU is involved.

mod axis;
mod banks;
mod blocks;
mod chain;
mod convolution;
mod display;
mod link;
mod overlap_add;
mod pass;
mod planned;
mod planner;
mod radix;
mod seam;
mod shape;
mod split;
mod stage;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod tile;
mod transform;
mod trig;
mod trig_stages;
mod tuning;
mod view;

pub(crate) use convolution::Convolve;
pub(crate) use overlap_add::{OverlapAdd, Synthesis};
pub(crate) use pass::{End, Format, Held, Pass, Side};
pub(crate) use planned::Filter;
pub use planned::Plan;
pub(crate) use radix::is_large_prime;
pub(crate) use stage::Stage;
pub(crate) use tables::Table;
pub(crate) use target::Target;
pub(crate) use transform::{Domain, Transform};
pub(crate) use trig::Trig;
pub(crate) use view::{AXES, Extents, MAX_RANK, Place, View, other_axes, with_extent};
