//! What one run of an operation costs.

/// The dispatches and global memory traffic of one run, reads and writes together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cost {
    /// The number of dispatches.
    pub dispatches: u32,
    /// Bytes of elements moved: the caller's data and its copies in scratch.
    pub data_bytes: u64,
    /// Bytes moved besides, which mostly stay in the caches: per-tile bookkeeping, and an FFT's
    /// tables. Where workgroups look back at each other it is the least possible, reached when each
    /// finds its predecessor finished. Where it depends on the values, as bincount's atomics and a
    /// segmented reduction's do, it is the most possible.
    pub status_bytes: u64,
}
