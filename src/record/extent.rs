//! The part of its slices that an operation works on.

use crate::device::Slice;

/// How many elements an operation works on. Zero is valid everywhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Len {
    /// Known when recording. More than the operation or a slice holds is an error.
    Host(u64),
    /// The first `u32` of the slice, read when the commands run. It is clamped to the capacity:
    /// the least of the operation's `max_len` and its inputs' lengths. An output that is too short
    /// for the results of that many is an error, unless `also_wanted` reports what was left out.
    Device(Slice<u32>),
}

/// Ranges that are sorted or reduced each on its own, by offsets in GPU memory.
#[derive(Clone, Copy, Debug)]
pub struct Segments {
    pub(crate) offsets: Slice<u32>,
    pub(crate) count: Len,
}

impl Segments {
    /// Segment `i` runs from `offsets[i]` to `offsets[i + 1]`. Offsets past the capacity count as
    /// the capacity. Where offsets decrease, the results of all segments are unspecified, and
    /// nothing outside the slices is touched.
    pub fn new(offsets: Slice<u32>) -> Self {
        Self { offsets, count: Len::Host(offsets.len().saturating_sub(1)) }
    }

    /// Uses only the first `count` segments.
    #[must_use]
    pub fn count(self, count: Len) -> Self {
        Self { count, ..self }
    }
}

/// The part of its slices that an operation works on. A [`Len`] or [`Segments`] converts into it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Extent {
    /// The first so many elements, whole or in the rows that the operation was built for.
    First(Len),
    /// Each of these on its own. The operation was built with `max_segments`.
    Segments(Segments),
}

impl From<Len> for Extent {
    fn from(len: Len) -> Self {
        Self::First(len)
    }
}

impl From<Segments> for Extent {
    fn from(segments: Segments) -> Self {
        Self::Segments(segments)
    }
}
