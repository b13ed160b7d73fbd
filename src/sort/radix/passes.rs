//! How often the data go through global memory, and in what form.

use crate::sort::problem::{Placement, Problem};

/// The passes of a long sort.
///
/// A grade needs a key only until its last digit is sorted. So once the unsorted bits fit one word
/// beside the index, the two move on as a *packed word*. For 2^23 keys of 27 bits, 9 at a time:
///
/// | pass | reads | writes |
/// |---|---|---|
/// | 0 | the key | the key and its index |
/// | 1 | the key and its index | a packed word: the last 9 bits of the key, and the 23 of the index |
/// | 2 | the packed word | the index |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Passes {
    /// Of a key. Each takes a pass.
    pub digits: u32,
    /// One more than the digits where a copy has to end them.
    pub count: u32,
    /// How many of the last read packed words.
    pub packed: u32,
    /// The low bits of a packed word, which hold the index.
    pub index_bits: u32,
}

impl Passes {
    pub fn new(problem: &Problem, digit_bits: u32) -> Self {
        let key_bits = problem.order.bits.len() as u32;
        let digits = key_bits.div_ceil(digit_bits);
        let count = match problem.placement {
            // The data alternate between the caller's slices and scratch, and must end at home.
            Placement::InPlace => digits.next_multiple_of(2),
            // They have to reach the result even if no bit is compared.
            _ => digits.max(1),
        };
        let indices = if problem.absolute { problem.max_len } else { problem.longest };
        let index_bits = indices.next_power_of_two().ilog2();
        let spare_bits = if problem.is_grade() { u32::BITS - index_bits } else { 0 };
        Self { digits, count, packed: packed_passes(key_bits, digit_bits, spare_bits), index_bits }
    }

    /// Whether the data are packed words once `done` passes have run.
    pub fn packed_after(&self, done: u32) -> bool {
        (self.count - self.packed..self.count).contains(&done)
    }

    /// How often whole keys are written for a later pass to read.
    pub fn key_stops(&self) -> u32 {
        (self.count - self.packed).saturating_sub(1)
    }

    /// The most that one sweep can leave out: all but the first and the last, in pairs.
    pub fn droppable(&self) -> u32 {
        self.count.saturating_sub(2) / 2 * 2
    }
}

/// The last passes, whose digits all fit the `spare_bits` beside an index.
fn packed_passes(key_bits: u32, digit_bits: u32, spare_bits: u32) -> u32 {
    // The first pass always reads the caller's keys.
    let unpacked = key_bits.saturating_sub(spare_bits).div_ceil(digit_bits).max(1);
    let packed = key_bits.div_ceil(digit_bits).saturating_sub(unpacked);
    // That counts on the top digit, which may be narrower than the others. But if two unpacked
    // passes can drop out, the packed ones may get lower digits, which have their full width.
    let can_drop_unpacked = unpacked > 2;
    if can_drop_unpacked { packed.min(spare_bits / digit_bits) } else { packed }
}
