//! Cuts a plan's own memory into parts that can each be bound from their start.
//!
//! Some hosts have no binding offsets, and track hazards by whole buffers. There each part is a
//! buffer of its own, so the kernels need no offsets and meet no more barriers than in the library.

use std::ops::Range;

use vkprim::Result;
use vkprim::capture::{Captured, CapturedGrid, CapturedRange};

use crate::capture::{Capture, Named};
use crate::plan::{Part, Place};

/// The greatest `minStorageBufferOffsetAlignment` that Vulkan allows.
const PART_ALIGNMENT: u64 = 256;

pub(crate) struct Parts<'a> {
    capture: &'a Capture,
    /// The memory of each, and its bytes there as the library laid them out.
    captured: Vec<(usize, Range<u64>)>,
}

impl<'a> Parts<'a> {
    /// A part is a set of ranges that overlap.
    pub fn of(capture: &'a Capture) -> Result<Self> {
        let mut ranges = Vec::new();
        for range in capture.commands.iter().flatten().flat_map(ranges_of) {
            if let Named::Memory(memory) = capture.named(range.buffer)? {
                ranges.push((memory, range.bytes.start, range.bytes.end.next_multiple_of(4)));
            }
        }
        ranges.sort_unstable();
        let mut captured = Vec::<(usize, Range<u64>)>::new();
        for (memory, start, end) in ranges {
            match captured.last_mut() {
                Some((of, last)) if *of == memory && start < last.end => {
                    last.end = last.end.max(end)
                }
                _ => captured.push((memory, start..end)),
            }
        }
        Ok(Self { capture, captured })
    }

    /// What holds `range`, and the byte of that at which it starts.
    pub fn locate(&self, range: &CapturedRange) -> Result<(Place, u64)> {
        let start = range.bytes.start;
        Ok(match self.capture.named(range.buffer)? {
            Named::Buffer(buffer) => (Place::Buffer(buffer), start),
            Named::Memory(memory) => {
                let before =
                    |(of, bytes): &(usize, Range<u64>)| (*of, bytes.end) <= (memory, start);
                let part = self.captured.partition_point(before);
                (Place::Part(part), start - self.captured[part].1.start)
            }
        })
    }

    pub fn size_of(&self, place: Place) -> u64 {
        match place {
            Place::Buffer(buffer) => self.capture.interface.buffers[buffer].size(),
            Place::Part(part) => self.captured[part].1.end - self.captured[part].1.start,
        }
    }

    /// Each memory's parts, one after another. What no dispatch binds is left out.
    pub fn packed(&self) -> Vec<Part> {
        let mut ends = vec![0u64; self.capture.interface.memories.len()];
        let part = |&(memory, ref bytes): &(usize, Range<u64>)| {
            let (offset, size) =
                (ends[memory].next_multiple_of(PART_ALIGNMENT), bytes.end - bytes.start);
            ends[memory] = offset + size;
            Part { memory, offset, size }
        };
        self.captured.iter().map(part).collect()
    }
}

fn ranges_of(command: &Captured) -> Vec<&CapturedRange> {
    let Captured::Dispatch(dispatch) = command else { return Vec::new() };
    let mut ranges = Vec::from_iter(dispatch.bindings.iter().map(|binding| &binding.range));
    if let CapturedGrid::Indirect(grid) = &dispatch.grid {
        ranges.push(grid);
    }
    ranges
}
