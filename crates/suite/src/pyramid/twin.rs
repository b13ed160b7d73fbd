//! Pyramids on the CPU.

use vkprim::{Pyramid, PyramidBuilder, Texel, TexelFormat};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Min,
    Max,
    Mean,
}

impl Fold {
    pub const ALL: [Self; 3] = [Self::Min, Self::Max, Self::Mean];

    pub fn builder<T: Texel>(self, format: TexelFormat<f32>) -> PyramidBuilder<T> {
        match self {
            Self::Min => Pyramid::min(format),
            Self::Max => Pyramid::max(format),
            Self::Mean => Pyramid::mean(format),
        }
    }

    /// The levels of one channel, from level 0 up.
    pub fn levels(self, channel: Vec<f32>, size: [u32; 2]) -> Vec<Vec<f32>> {
        // With no number to find, the result is the far end.
        let extremes = |far_end: f32, pick: fn(f32, f32) -> f32| {
            levels(channel.iter().map(|&texel| pick(texel, far_end)).collect(), size, pick)
        };
        match self {
            Self::Min => extremes(f32::INFINITY, f32::min),
            Self::Max => extremes(f32::NEG_INFINITY, f32::max),
            Self::Mean => {
                let counted = channel.iter().map(|&texel| (f64::from(texel), 1.0)).collect();
                let sums = levels(counted, size, |a, b| (a.0 + b.0, a.1 + b.1));
                let means =
                    |level: Vec<(f64, f64)>| level.iter().map(|s| (s.0 / s.1) as f32).collect();
                sums.into_iter().map(means).collect()
            }
        }
    }
}

pub fn level_size(size: [u32; 2], level: usize) -> [u32; 2] {
    size.map(|side| (side >> level).max(1))
}

/// `texels`, and each level above them up to that of 1 x 1. There is always a level 1.
pub fn levels<R: Copy>(texels: Vec<R>, size: [u32; 2], combine: impl Fn(R, R) -> R) -> Vec<Vec<R>> {
    let mut levels = vec![texels];
    for level in 1..=size[0].max(size[1]).max(2).ilog2() as usize {
        let [width, height] = level_size(size, level).map(|side| side as usize);
        let mut results: Vec<Option<R>> = vec![None; width * height];
        let rows = levels[level - 1].chunks(level_size(size, level - 1)[0] as usize);
        for (y, row) in rows.enumerate() {
            let above = &mut results[(y / 2).min(height - 1) * width..][..width];
            for (x, &texel) in row.iter().enumerate() {
                let result = &mut above[(x / 2).min(width - 1)];
                *result = Some(result.map_or(texel, |so_far| combine(so_far, texel)));
            }
        }
        levels.push(results.into_iter().flatten().collect());
    }
    levels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_level_is_what_the_definition_gives_straight_from_the_source() {
        for size @ [width, height] in [[1, 1], [3, 3], [5, 1], [2, 47], [31, 12], [63, 65]] {
            let texels = Vec::from_iter((0..width * height).map(|index| index * index));
            for (level, got) in levels(texels.clone(), size, u32::wrapping_add).iter().enumerate() {
                let [columns, rows] = level_size(size, level);
                let mut sums = vec![0u32; (columns * rows) as usize];
                for (index, &texel) in (0..).zip(&texels) {
                    let (x, y) = ((index % width) >> level, (index / width) >> level);
                    let sum = &mut sums[(y.min(rows - 1) * columns + x.min(columns - 1)) as usize];
                    *sum = sum.wrapping_add(texel);
                }
                assert_eq!(*got, sums, "level {level} of {size:?}");
            }
        }
    }
}
