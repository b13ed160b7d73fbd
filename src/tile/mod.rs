//! What operations are built from: the checks on a call, grids of tiles, look-back, number types
//! and users' operators. It stands on the recorder, and no operation reaches into another for
//! these.

mod call;
mod custom;
mod grids;
mod half;
pub(crate) mod key;
mod look_back;
mod number;
mod shape;
mod storage_image;
mod texel_format;
mod texture;
mod tiler;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/tile.rs"));
}

pub(crate) use call::{Call, Workspace};
pub use custom::Operator;
pub(crate) use custom::{CustomKernels, Params, params_of};
pub(crate) use grids::Grids;
pub(crate) use half::Storage;
pub use half::{Bf16, F16, Half};
pub(crate) use kernels::constants::operator as operators;
pub(crate) use look_back::LookBack;
pub use number::Number;
pub(crate) use number::sealed::Sealed;
pub(crate) use number::{Format, Kind, require_float64};
#[cfg(feature = "standalone")]
pub(crate) use shape::check_offsets;
pub(crate) use shape::{Shape, mismatched_extent};
pub use storage_image::StorageImage;
pub use texel_format::TexelFormat;
pub(crate) use texel_format::{Writable, unorm_bits};
pub use texture::{Texel, Texture};
pub(crate) use texture::{TextureTiles, level_count, level_size, texels};
pub(crate) use tiler::Tiler;
