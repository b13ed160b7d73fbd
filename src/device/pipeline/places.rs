//! The table by which the recorder tells an edited kernel where its slices lie.
//!
//! Push constants have no room for it, so it is a uniform buffer. `addresses.rs` and `views.rs` add
//! the code that reads it.

use super::numbering::COUNTER_BINDING;

const PLACE_WORDS: usize = 8;
const PLACES_WORDS: usize = (COUNTER_BINDING as usize + 1) * PLACE_WORDS;
pub(super) const PLACES_QUADS: u32 = PLACES_WORDS as u32 / 4;

/// The words that the table has for each binding.
#[derive(Clone, Copy)]
pub(crate) enum PlaceWord {
    /// The device address of what would be bound, and its size in bytes.
    AddressLow,
    AddressHigh,
    Size,
    /// The rest count a view's *parts*: its words, or its halves or bytes where elements are those.
    /// This is the number of its last part.
    Last,
    /// Part `p` lies in run `(2 p × Multiplier) >> (32 + Shift)`.
    Multiplier,
    Shift,
    /// The parts between two runs, and those that are bound before the first.
    Gap,
    Lead,
}

impl PlaceWord {
    pub fn at(self, binding: u32) -> usize {
        binding as usize * PLACE_WORDS + self as usize
    }
}

pub(crate) struct Places(pub [u32; PLACES_WORDS]);

impl Places {
    /// For slices that have no gaps.
    pub fn new() -> Self {
        let mut this = Self([0; PLACES_WORDS]);
        (0..=COUNTER_BINDING).for_each(|binding| this.set(binding, PlaceWord::Last, u32::MAX));
        this
    }

    pub fn set(&mut self, binding: u32, word: PlaceWord, value: u32) {
        self.0[word.at(binding)] = value;
    }

    /// Lets the kernel divide by the `parts` of a run, as Granlund and Montgomery (1994) do. That
    /// is exact for all parts below 2^31.
    pub fn set_run(&mut self, binding: u32, parts: u32) {
        let shift = u64::from(parts).next_power_of_two().ilog2();
        let multiplier = (1u64 << (31 + shift)).div_ceil(parts.into());
        self.set(binding, PlaceWord::Multiplier, multiplier as u32);
        self.set(binding, PlaceWord::Shift, shift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_found_in_its_run_up_to_the_last() {
        const MOST: u32 = (1 << 31) - 1;
        for run in [1, 2, 3, 7, 768, 50_257, (1 << 30) + 1, MOST] {
            let mut places = Places::new();
            places.set_run(0, run);
            let [multiplier, shift] =
                [PlaceWord::Multiplier, PlaceWord::Shift].map(|word| places.0[word.at(0)]);
            for part in [0, run - 1, run, MOST / run * run - 1, MOST / run * run, MOST] {
                let found = (2 * u64::from(part) * u64::from(multiplier)) >> (32 + shift);
                assert_eq!(found, u64::from(part / run), "part {part} in runs of {run}");
            }
        }
    }
}
