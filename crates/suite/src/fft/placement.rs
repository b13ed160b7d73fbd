//! Arrays of either precision in strided layouts, on the host.

use std::fmt::Debug;

use fastrand::Rng;
use vkprim::fft::Real;

use super::twin::Complex64;

pub trait Float: Real + Debug + Into<f64> + Send + Sync {
    fn nearest(value: f64) -> Self;
}

impl Float for f32 {
    fn nearest(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    fn nearest(value: f64) -> Self {
        value
    }
}

/// Strides and a distance.
pub type Strides = (Vec<u64>, u64);

/// Where the numbers of a batch lie among the reals of a slice.
pub struct Placement {
    /// 1 for real elements, 2 for complex ones.
    pub parts: usize,
    starts: Vec<usize>,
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
        let imaginary = |start: usize| if self.parts == 2 { reals[start + 1].into() } else { 0.0 };
        self.starts
            .iter()
            .map(|&start| Complex64::new(reals[start].into(), imaginary(start)))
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
