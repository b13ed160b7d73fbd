//! The CPU twins, cases and benchmarks of select, gather and indirect arguments.

mod bench;
mod cases;
mod catalog;
mod partition;

pub const OPERATION: crate::Operation = crate::Operation {
    cases: || cases::cases().into_iter().chain(partition::cases()).collect(),
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

pub fn twin<T: Copy>(input: &[T], flags: &[u32]) -> Vec<T> {
    input.iter().zip(flags).filter(|pair| *pair.1 != 0).map(|pair| *pair.0).collect()
}

/// Flags of which about `percent` are set, to any value but zero.
fn flags(len: usize, percent: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(percent.into());
    (0..len).map(|_| if rng.u32(..100) < percent { 1 << rng.u32(..32) } else { 0 }).collect()
}
