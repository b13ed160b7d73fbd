//! Faults that the test suite can ask kernels for.

/// Faults that kernels bring on themselves, to show that they recover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Tiles whose index is a multiple of this never publish their result; 0 for none.
    pub withhold_every: u32,
    /// Ranking by shared atomics takes a subgroup's keys out of order.
    pub reverse_atomics: bool,
}
