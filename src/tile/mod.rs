//! What operations are built from: the extent of a call and the checks on it, grids of tiles,
//! look-back, the order of keys and users' operators. It stands on the recorder.

mod call;
mod column;
mod custom;
mod extent;
mod grids;
mod kernels;
mod list;
mod look_back;
mod order;
mod shape;
mod texture_tiles;
mod tiler;
mod turns;

pub(crate) use call::{Call, MAX_OPERANDS, Workspace, scratch_methods};
pub(crate) use column::Column;
pub use custom::Operator;
pub(crate) use custom::{CustomKernels, LoadedKernels, extra_methods};
pub(crate) use extent::{CheckedExtent, SliceLens, check_host_len};
pub(crate) use grids::Grids;
pub(crate) use list::{LIST_ENTRY_BYTES, fit_list};
pub(crate) use look_back::LookBack;
pub(crate) use order::{KeyRange, Order, OrderWords, comparing_words};
pub(crate) use shape::{Shape, check_max_len, check_max_len_as_stored};
pub(crate) use texture_tiles::TextureTiles;
pub(crate) use tiler::{GridRule, GridWriter, SMALL_WORKGROUP, Tiler};
pub(crate) use turns::{Turns, workgroups_taking_turns};

#[cfg(feature = "standalone")]
pub(crate) use {order::check_bits, shape::check_offsets};
