//! Where runs are written.

use bytemuck::Pod;

use super::kernels::constants::runs::{ALL_RUNS, COUNTS, KEYS, NUMBERS, OFFSETS};
use crate::device::{Bytes, Result, Slice, ensure};
use crate::record::{Len, Segments};
use crate::tile::{Call, CheckedExtent};

/// The slices that take what [`Runs`](crate::Runs) finds. Only those that are given are written.
///
/// Each key can be a run, so they need room for as many runs as the length allows keys. Shorter
/// ones need [`also_wanted`](Self::also_wanted).
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct RunSlices<K> {
    count: Slice<u32>,
    offsets: Option<Slice<u32>>,
    keys: Option<Slice<K>>,
    counts: Option<Slice<u32>>,
    pub(super) numbers: Option<Slice<u32>>,
    also_wanted: bool,
}

/// The same, checked and ready to bind. Those that are not wanted have a placeholder.
#[derive(Clone, Copy)]
pub(super) struct Outputs {
    pub count: Bytes,
    pub offsets: Bytes,
    pub keys: Bytes,
    pub counts: Bytes,
    pub numbers: Bytes,
    pub wanted: u32,
    pub output_len: u32,
}

impl<K: Pod> RunSlices<K> {
    /// The number of runs written goes to the first element of `count`, ready for
    /// [`Len::Device`].
    pub fn new(count: Slice<u32>) -> Self {
        Self { count, offsets: None, keys: None, counts: None, numbers: None, also_wanted: false }
    }

    /// Where each run starts, and then where the last ends, as [`Segments`] takes
    /// them.
    pub fn offsets(self, offsets: Slice<u32>) -> Self {
        Self { offsets: Some(offsets), ..self }
    }

    /// The first key of each run.
    pub fn keys(self, keys: Slice<K>) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// The length of each run.
    pub fn counts(self, counts: Slice<u32>) -> Self {
        Self { counts: Some(counts), ..self }
    }

    /// For each key of the input, the number of its run, even if that is left out.
    pub fn numbers(self, numbers: Slice<u32>) -> Self {
        Self { numbers: Some(numbers), ..self }
    }

    /// For slices that may be too short, which then take the first runs that fit in all of them.
    /// `count` takes two numbers, that of the runs written and then that of all runs.
    pub fn also_wanted(self) -> Self {
        Self { also_wanted: true, ..self }
    }

    /// Keeps to the `most` runs that something else, with this name, has room for.
    pub(super) fn check(
        &self,
        call: &mut Call,
        extent: CheckedExtent,
        most: (&str, u64),
    ) -> Result<Outputs> {
        if let Some(numbers) = self.numbers {
            extent.check_output("numbers", numbers.len())?;
        }
        let count_words = 1 + u64::from(self.also_wanted);
        ensure!(
            !self.count.is_empty(),
            InvalidArgument,
            "count is empty but must hold one element"
        );
        ensure!(
            self.count.len() >= count_words,
            InvalidArgument,
            "count holds one element, and also_wanted writes two"
        );
        ensure!(
            self.offsets.is_none_or(|offsets| !offsets.is_empty()),
            InvalidArgument,
            "offsets is empty, but even no runs have their closing offset"
        );
        let output_lens = [
            ("offsets", self.offsets.map(|offsets| offsets.len() - 1)),
            ("the runs' keys", self.keys.map(|keys| keys.len())),
            ("counts", self.counts.map(|counts| counts.len())),
        ];
        let output_lens =
            output_lens.into_iter().filter_map(|(name, output_len)| Some((name, output_len?)));
        let (name, output_len) =
            output_lens.fold(most, |least, next| if next.1 < least.1 { next } else { least });
        let (len, output_len) = (extent.capacity, output_len.min(extent.capacity.into()) as u32);
        ensure!(
            output_len == len || self.also_wanted,
            InvalidArgument,
            "{len} keys may have as many runs, but {name} has room for {output_len}; give it room for \
             all, or use also_wanted to keep what fits and learn how many there were"
        );
        let flags = [
            (OFFSETS, self.offsets.is_some()),
            (KEYS, self.keys.is_some()),
            (COUNTS, self.counts.is_some()),
            (NUMBERS, self.numbers.is_some()),
            (ALL_RUNS, self.also_wanted),
        ];
        Ok(Outputs {
            count: call.writes("count", self.count, count_words)?,
            offsets: call.writes("offsets", self.offsets.unwrap_or_default(), output_len + 1)?,
            keys: call.writes("the runs' keys", self.keys.unwrap_or_default(), output_len)?,
            counts: call.writes("counts", self.counts.unwrap_or_default(), output_len)?,
            numbers: call.writes("numbers", self.numbers.unwrap_or_default(), len)?,
            wanted: flags.iter().map(|&(flag, is_set)| flag * u32::from(is_set)).sum(),
            output_len,
        })
    }
}

impl Outputs {
    /// Only the count.
    pub fn none(call: &mut Call, count: Bytes, output_len: u32) -> Self {
        let [offsets, keys, counts, numbers] = [(); 4].map(|()| call.written_placeholder());
        Self { count, offsets, keys, counts, numbers, wanted: 0, output_len }
    }

    /// With offsets in `spare` if the caller wants none.
    pub fn with_offsets(self, spare: Bytes) -> Self {
        let spare = spare.truncate(4 * (u64::from(self.output_len) + 1));
        let offsets = if self.wanted & OFFSETS == 0 { spare } else { self.offsets };
        Self { offsets, wanted: self.wanted | OFFSETS, ..self }
    }

    /// The runs that were written.
    pub fn segments(self) -> Segments {
        Segments::new(self.offsets.cast()).count(Len::Device(self.count.cast()))
    }
}
