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

impl Cost {
    /// That of this and then `next`.
    pub(crate) fn then(self, next: Self) -> Self {
        Self {
            dispatches: self.dispatches + next.dispatches,
            data_bytes: self.data_bytes + next.data_bytes,
            status_bytes: self.status_bytes + next.status_bytes,
        }
    }

    /// That of all the parts.
    pub(crate) fn total(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Self::default(), Self::then)
    }

    /// That of dispatches which move only a few words.
    pub(crate) const fn bookkeeping(dispatches: u32) -> Self {
        Self { dispatches, data_bytes: 0, status_bytes: 0 }
    }
}
