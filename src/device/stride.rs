//! Where the bytes of a view lie: in runs of equal length, at equal steps.

use std::num::NonZeroU32;
use std::ops::Range;

use super::error::{Error, Result, ensure};

/// In bytes. A run is a field or a row, and is shorter than the step to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    run: NonZeroU32,
    step: u32,
}

impl Stride {
    /// `None` if that leaves no gaps.
    pub fn new(run: u64, step: u64) -> Result<Option<Self>> {
        let Some(run) = NonZeroU32::new(run as u32).filter(|_| run < step) else { return Ok(None) };
        let too_long =
            |_| Error::LimitExceeded(format!("a stride of {step} bytes is over 32 bits"));
        Ok(Some(Self { run, step: step.try_into().map_err(too_long)? }))
    }

    pub fn run(self) -> u64 {
        self.run.get().into()
    }

    pub fn step(self) -> u64 {
        self.step.into()
    }

    /// Where the view's byte number `byte` lies, from its first.
    fn place_of(self, byte: u64) -> u64 {
        (byte / self.run()).saturating_mul(self.step()).saturating_add(byte % self.run())
    }

    /// From the first of `size` bytes to the end of the last.
    pub fn span(self, size: u64) -> u64 {
        size.checked_sub(1).map_or(0, |last| self.place_of(last).saturating_add(1))
    }

    /// Where the `size` bytes after the first `before` start, if one stride can describe them.
    pub fn start_of_range(self, before: u64, size: u64) -> Result<u64> {
        let in_run = before % self.run();
        ensure!(
            in_run == 0 || in_run + size <= self.run(),
            InvalidArgument,
            "a range of padded rows must start at the start of a row, or end in the same row"
        );
        Ok(self.place_of(before))
    }

    /// From one element of so many bytes to the next, if all are equally far apart.
    pub fn step_of_elements(self, bytes: u64) -> Result<u64> {
        ensure!(
            self.run() == bytes,
            InvalidArgument,
            "padded rows cannot also have a field taken from them; a view has one stride"
        );
        Ok(self.step())
    }

    /// Whether one of two slices lies wholly in the gaps of the other, as two fields of a struct do.
    /// Each is its range of bytes and its stride.
    pub fn interleave(a: (Range<u64>, Option<Self>), b: (Range<u64>, Option<Self>)) -> bool {
        let Some(step) = a.1.or(b.1).map(Self::step) else { return false };
        let [(a_start, a_run), (b_start, b_run)] = [a, b].map(|(range, stride)| match stride {
            Some(stride) if stride.step() == step => (range.start % step, stride.run()),
            _ => (range.start % step, range.end - range.start),
        });
        let from_a_to_b = (b_start + step - a_start) % step;
        a_run <= from_a_to_b && b_run <= step - from_a_to_b
    }
}

#[cfg(test)]
mod tests {
    use crate::device::handle::RawBuffer;
    use crate::device::slice::Slice;

    fn words(len: u64) -> Slice<u32> {
        unsafe { Slice::from_raw(RawBuffer::from_raw(1), 8, len) }
    }

    #[test]
    fn views_overlap_only_where_they_share_a_byte() {
        let structs = words(30).cast::<[u32; 3]>();
        let [first, second, third] = [0, 4, 8].map(|at| structs.field::<u32>(at).unwrap());
        let pair = structs.field::<u64>(4).unwrap();
        assert!(!first.overlaps(&second) && !third.overlaps(&first) && !first.overlaps(&pair));
        assert!(pair.overlaps(&third) && second.overlaps(&pair) && first.overlaps(&structs));
        assert!(!first.overlaps(&words(30).slice(4..6).unwrap()));
        assert!(first.overlaps(&words(30).slice(4..7).unwrap()));
        assert!(first.overlaps(&words(30).slice(1..).unwrap().padded_rows(1, 2).unwrap()));
    }

    #[test]
    fn padded_rows_end_with_the_last_whole_row() {
        let rows = |len| words(len).padded_rows(3, 5).unwrap();
        assert_eq!([0, 2, 3, 7, 8, 10].map(|len| rows(len).len()), [0, 0, 3, 3, 6, 6]);
        assert_eq!(rows(15).byte_range(), 8..8 + 4 * 13);
        assert_eq!(rows(15).slice(3..7).unwrap().byte_range(), 8 + 4 * 5..8 + 4 * 11);
        assert_eq!(rows(15).slice(4..6).unwrap().byte_range(), 8 + 4 * 6..8 + 4 * 8);
        assert!(rows(15).slice(4..7).is_err() && rows(15).field::<u16>(0).is_err());
    }
}
