//! Seeded inputs.

use fastrand::Rng;

use super::twin::TwinKey;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// Uniform bits, with the type's edge values among them.
    Random,
    Sorted,
    Reversed,
    AllEqual,
    FewDistinct,
}

impl Pattern {
    pub const ALL: [Self; 5] =
        [Self::Random, Self::Sorted, Self::Reversed, Self::AllEqual, Self::FewDistinct];

    #[inline(never)]
    pub fn keys<K: TwinKey>(self, len: usize) -> Vec<K> {
        let mut rng = Rng::with_seed(len as u64);
        let few: Vec<K> = (0..7).map(|_| K::from_low_bits(rng.u64(..))).collect();
        let mut keys: Vec<K> = match self {
            Self::AllEqual => return vec![K::EDGES[len % K::EDGES.len()]; len],
            Self::FewDistinct => return (0..len).map(|_| few[rng.usize(..few.len())]).collect(),
            _ => (0..len).map(|_| K::from_low_bits(rng.u64(..))).collect(),
        };
        for &edge in K::EDGES.iter().cycle().take(len.min(256) / 4) {
            keys[rng.usize(..len)] = edge;
        }
        if matches!(self, Self::Sorted | Self::Reversed) {
            keys.sort_unstable_by(K::compare);
        }
        if self == Self::Reversed {
            keys.reverse();
        }
        keys
    }
}

/// Keys whose encodings lie from `low` to `low + span`, wrapping round the type's ends.
pub fn spanning<K: TwinKey>(len: usize, low: u64, span: u64) -> Vec<K> {
    let mut rng = Rng::with_seed(low ^ span);
    (0..len).map(|_| K::decoded(low.wrapping_add(rng.u64(..=span)))).collect()
}

/// The view depths of a real scene's splats. For more than it has, copies of it stand in rows.
pub fn depths(len: usize) -> Vec<f32> {
    let positions: Vec<[f32; 3]> =
        bytemuck::pod_collect_to_vec(include_bytes!("../../data/playbot_positions.f32"));
    let depth = |index: usize| {
        let ([x, y, z], copy) = (positions[index % positions.len()], index / positions.len());
        let (x, z) = (x + 2.2 * (copy % 32) as f32, z + 2.2 * (copy / 32) as f32);
        0.48 * x + 0.36 * y + 0.8 * z + 3.0
    };
    (0..len).map(depth).collect()
}
