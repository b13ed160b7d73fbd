//! Ranges that an operation treats each on its own.

use super::Length;
use crate::device::ensure;
use crate::{Bytes, Len, Result, Slice};

/// Ranges that are sorted or reduced each on its own, by offsets in GPU memory.
#[derive(Clone, Copy, Debug)]
pub struct Segments {
    offsets: Slice<u32>,
    count: Len,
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

    /// The number of segments and their offsets, for an operation that was built for `most`.
    pub(crate) fn check(self, most: u32) -> Result<(Length, Bytes)> {
        let Self { offsets, count } = self;
        let held = offsets.len().saturating_sub(1);
        if let Len::Host(count) = count {
            ensure!(
                count <= most.into(),
                InvalidArgument,
                "there are {count} segments but the operation was built for {most}; raise max_segments"
            );
            ensure!(
                count <= held,
                InvalidArgument,
                "{count} segments need one offset more, but offsets holds {}",
                offsets.len()
            );
        }
        let length = count.check(most, &[("offsets", held)])?;
        Ok((length, offsets.truncate(u64::from(length.capacity) + 1).bytes()))
    }
}
