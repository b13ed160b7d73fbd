//! The CPU twins and benchmarks of select, gather and indirect arguments.

mod bench;
mod catalog;

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

pub fn twin<T: Copy>(input: &[T], flags: &[u32]) -> Vec<T> {
    input.iter().zip(flags).filter(|pair| *pair.1 != 0).map(|pair| *pair.0).collect()
}

/// Flags of which about `percent` are set, to any value but zero.
pub fn flags(len: usize, percent: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(percent.into());
    (0..len).map(|_| if rng.u32(..100) < percent { 1 << rng.u32(..32) } else { 0 }).collect()
}
