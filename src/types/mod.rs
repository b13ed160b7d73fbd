//! The types of what operations work on: numbers, keys, pairs of slices, textures and images.

mod half;
mod kernels;
mod key;
mod number;
mod pairs;
mod storage_image;
mod texel_format;
mod texture;

pub(crate) use half::Storage;
pub use half::{Bf16, F16, Half};
pub use key::Key;
pub(crate) use key::{all_ones, encoded, words_of};
pub use number::Number;
pub(crate) use number::{Format, Kind, Sealed, require_float64};
pub(crate) use pairs::{Data, PairSlices};
pub use pairs::{NoValues, Pairs};
pub use storage_image::StorageImage;
pub use texel_format::TexelFormat;
pub(crate) use texel_format::{Writable, unorm_bits};
pub use texture::{Texel, Texture};
pub(crate) use texture::{level_count, level_size, texels};
