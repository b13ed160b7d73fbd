//! Where runs are written.

use bytemuck::Pod;

use super::kernels::constants::runs::{ALL_RUNS, COUNTS, KEYS, NUMBERS, OFFSETS};
use crate::device::ensure;
use crate::record::Length;
use crate::tile::Call;
use crate::{Bytes, Len, Result, Segments, Slice};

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

/// The same, checked and ready to bind. For those that are not wanted, something stands in.
#[derive(Clone, Copy)]
pub(super) struct Outputs {
    pub count: Bytes,
    pub offsets: Bytes,
    pub keys: Bytes,
    pub counts: Bytes,
    pub numbers: Bytes,
    pub wanted: u32,
    pub room: u32,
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
        length: Length,
        most: (&str, u64),
    ) -> Result<Outputs> {
        if let Some(numbers) = self.numbers {
            length.check_output("numbers", numbers.len())?;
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
        let rooms = [
            ("offsets", self.offsets.map(|offsets| offsets.len() - 1)),
            ("the runs' keys", self.keys.map(|keys| keys.len())),
            ("counts", self.counts.map(|counts| counts.len())),
        ];
        let rooms = rooms.into_iter().filter_map(|(name, room)| Some((name, room?)));
        let (name, room) =
            rooms.fold(most, |least, next| if next.1 < least.1 { next } else { least });
        let (len, room) = (length.capacity, room.min(length.capacity.into()) as u32);
        ensure!(
            room == len || self.also_wanted,
            InvalidArgument,
            "{len} keys may have as many runs, but {name} has room for {room}; give it room for \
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
            offsets: call.writes("offsets", self.offsets.unwrap_or_default(), room + 1)?,
            keys: call.writes("the runs' keys", self.keys.unwrap_or_default(), room)?,
            counts: call.writes("counts", self.counts.unwrap_or_default(), room)?,
            numbers: call.writes("numbers", self.numbers.unwrap_or_default(), len)?,
            wanted: flags.iter().map(|&(flag, is_set)| flag * u32::from(is_set)).sum(),
            room,
        })
    }
}

impl Outputs {
    /// Only the count.
    pub fn none(call: &mut Call, count: Bytes, room: u32) -> Self {
        let [offsets, keys, counts, numbers] = [(); 4].map(|()| call.unwritten());
        Self { count, offsets, keys, counts, numbers, wanted: 0, room }
    }

    /// With offsets in `spare` if the caller wants none.
    pub fn with_offsets(self, spare: Bytes) -> Self {
        let spare = spare.truncate(4 * (u64::from(self.room) + 1));
        let offsets = if self.wanted & OFFSETS == 0 { spare } else { self.offsets };
        Self { offsets, wanted: self.wanted | OFFSETS, ..self }
    }

    /// The runs that were written.
    pub fn segments(self) -> Segments {
        Segments::new(self.offsets.cast()).count(Len::Device(self.count.cast()))
    }
}
