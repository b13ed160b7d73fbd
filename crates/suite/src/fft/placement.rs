//! Arrays of either precision in strided layouts, on the host.

use std::fmt::Debug;

use fastrand::Rng;
use vkprim::fft::Real;
use vkprim::{Bf16, F16};

use super::twin::Complex64;

pub trait Float: Real + Debug + Send + Sync {
    fn nearest(value: f64) -> Self;
    fn widened(self) -> f64;
}

macro_rules! floats {
    ($($float:ty: $nearest:expr, $widened:expr;)*) => {$(
        impl Float for $float {
            fn nearest(value: f64) -> Self {
                $nearest(value)
            }

            fn widened(self) -> f64 {
                $widened(self).into()
            }
        }
    )*};
}

floats! {
    f32: |value| value as f32, f32::from;
    f64: f64::from, f64::from;
    F16: |value| F16::from_f32(value as f32), F16::to_f32;
    Bf16: |value| Bf16::from_f32(value as f32), Bf16::to_f32;
}

/// Strides and a distance.
pub type Strides = (Vec<u64>, u64);

/// Where the numbers of a batch lie among the reals of a slice.
pub struct Placement {
    /// 1 for real elements, 2 for complex ones.
    pub parts: usize,
    pub starts: Vec<usize>,
}

impl Placement {
    pub fn new(shape: &[u64], layout: Option<&Strides>, batch: u64, parts: usize) -> Self {
        let (strides, distance) = layout.cloned().unwrap_or_else(|| dense(shape));
        let axes = [(batch, distance)].into_iter().chain(shape.iter().copied().zip(strides));
        let starts = axes.fold(vec![0], |starts: Vec<usize>, (len, stride)| {
            let line =
                |start: usize| (0..len).map(move |index| start + (index * stride) as usize * parts);
            starts.into_iter().flat_map(line).collect()
        });
        Self { parts, starts }
    }

    #[expect(clippy::len_without_is_empty, reason = "no array is empty")]
    pub fn len(&self) -> usize {
        self.starts.iter().max().map_or(0, |last| last + self.parts)
    }

    /// Random elements. The gaps are NaN, so that reading one spoils the result.
    pub fn random<T: Float>(&self, len: usize, seed: u64) -> Vec<T> {
        let (mut rng, mut reals) = (Rng::with_seed(seed), vec![T::nearest(f64::NAN); len]);
        for &start in &self.starts {
            reals[start..][..self.parts].fill_with(|| T::nearest(2.0 * rng.f64() - 1.0));
        }
        reals
    }

    pub fn gather<T: Float>(&self, reals: &[T]) -> Vec<Complex64> {
        let imaginary =
            |start: usize| if self.parts == 2 { reals[start + 1].widened() } else { 0.0 };
        self.starts
            .iter()
            .map(|&start| Complex64::new(reals[start].widened(), imaginary(start)))
            .collect()
    }

    /// `reals` with every element zeroed, which leaves the gaps.
    pub fn gaps<T: Float>(&self, mut reals: Vec<T>) -> Vec<T> {
        self.starts.iter().for_each(|&start| reals[start..][..self.parts].fill(T::nearest(0.0)));
        reals
    }
}

pub fn dense(shape: &[u64]) -> Strides {
    (
        (1..=shape.len()).map(|inner| shape[inner..].iter().product()).collect(),
        shape.iter().product(),
    )
}
