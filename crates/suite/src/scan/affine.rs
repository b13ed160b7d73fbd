//! Affine maps, whose composition does not commute: the twin of `affine.glsl`.

use super::numbers::random_bits;
use crate::operators::affine;

pub const IDENTITY: affine::Result = affine::Result { scale: 1, shift: 0 };

/// With odd scales, so that no element is ever forgotten.
pub fn affine_maps(len: usize) -> Vec<affine::Result> {
    let maps = random_bits::<affine::Result>(len, 5).into_iter();
    maps.map(|map| affine::Result { scale: map.scale | 1, ..map }).collect()
}

pub fn compose(first: affine::Result, second: affine::Result) -> affine::Result {
    affine::Result {
        scale: second.scale.wrapping_mul(first.scale),
        shift: second.scale.wrapping_mul(first.shift).wrapping_add(second.shift),
    }
}
