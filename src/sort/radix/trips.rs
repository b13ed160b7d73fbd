//! How often the data go through global memory, and in what form.

use crate::sort::problem::{Placement, Problem};

/// The trips of a long sort. For a grade of 2^23 keys by 27 bits, 9 at a time:
///
/// | trip | reads | writes |
/// |---|---|---|
/// | 0 | the key | the key and its index |
/// | 1 | the key and its index | a packed word: the last 9 bits of the key, and the 23 of the index |
/// | 2 | the packed word | the index |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Trips {
    pub passes: u32,
    /// One more than the passes where a copy has to end them.
    pub count: u32,
    /// How many of the last read packed words.
    pub packed: u32,
    pub index_bits: u32,
}

impl Trips {
    pub fn new(problem: &Problem, digit_bits: u32) -> Self {
        let bits = problem.order.bits.len() as u32;
        let passes = bits.div_ceil(digit_bits);
        let count = match problem.placement {
            Placement::InPlace => passes.next_multiple_of(2),
            _ => passes.max(1),
        };
        let indices = if problem.absolute { problem.max_len } else { problem.longest() };
        let index_bits = indices.next_power_of_two().ilog2();
        let room = if problem.is_grade() { u32::BITS - index_bits } else { 0 };
        // The first trip always reads the caller's keys.
        let unpacked = bits.saturating_sub(room).div_ceil(digit_bits).max(1);
        let mut packed = passes.saturating_sub(unpacked);
        // The top digit may be narrow. Where two trips can drop out before the packed ones, those
        // may get full digits instead, and must have room for them.
        if unpacked > 2 {
            packed = packed.min(room / digit_bits);
        }
        Self { passes, count, packed, index_bits }
    }

    /// Whether the data are packed words once `done` trips have run.
    pub fn packed_after(&self, done: u32) -> bool {
        (self.count - self.packed..self.count).contains(&done)
    }

    /// How often whole keys are written for a later trip to read.
    pub fn key_stops(&self) -> u32 {
        (self.count - self.packed).saturating_sub(1)
    }
}
