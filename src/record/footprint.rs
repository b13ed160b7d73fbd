//! Sets of buffer ranges and image levels.

use std::ops::Range;

use ash::vk::Handle;

use super::args::Resource;

const WORD_BYTES: u64 = 4;

/// A range in one ordering of all memory: each buffer's bytes, then each image's levels.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Place(Range<Address>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Address {
    Byte { buffer: u64, offset: u64 },
    Level { image: u64, index: u32 },
}

impl Place {
    pub fn of(resource: Resource) -> Option<Self> {
        match resource {
            Resource::None => None,
            // All that is bound counts, with the bytes before the slice that align it: that is
            // what the validation layer goes by. Kernels access whole words.
            Resource::Buffer { slice, lead } => {
                let first_word = slice.offset.saturating_sub(lead) / WORD_BYTES;
                let end_word = slice.byte_range().end.div_ceil(WORD_BYTES);
                let bytes = first_word * WORD_BYTES..end_word.saturating_mul(WORD_BYTES);
                Some(Self::bytes(slice.buffer.as_raw(), bytes))
            }
            Resource::Image(view) => Some(Self(match view.levels {
                Some(levels) => {
                    let level = |index| Address::Level { image: levels.image.get(), index };
                    level(levels.first)..level(levels.end)
                }
                // A raw view does not say what it shows, so it may be any level of any image.
                None => {
                    Address::Level { image: 0, index: 0 }..Address::Level {
                        image: u64::MAX,
                        index: u32::MAX,
                    }
                }
            })),
        }
    }

    fn bytes(buffer: u64, range: Range<u64>) -> Self {
        let byte = |offset| Address::Byte { buffer, offset };
        Self(byte(range.start)..byte(range.end))
    }
}

/// A union of places. They are kept in order and apart, so a search is binary.
#[derive(Default)]
pub(super) struct Footprint(Vec<Place>);

impl Footprint {
    pub fn overlaps(&self, place: &Place) -> bool {
        !self.overlapping(place).is_empty()
    }

    pub fn insert(&mut self, place: &Place) {
        let (overlapping, Place(mut union)) = (self.overlapping(place), place.clone());
        for Place(known) in &self.0[overlapping.clone()] {
            union = union.start.min(known.start)..union.end.max(known.end);
        }
        self.0.splice(overlapping, [Place(union)]);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The positions of the places that overlap `place`, which is never empty.
    fn overlapping(&self, Place(place): &Place) -> Range<usize> {
        let first = self.0.partition_point(|Place(known)| known.end <= place.start);
        let end = self.0.partition_point(|Place(known)| known.start < place.end);
        first..end
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footprint_holds_just_the_bytes_that_were_inserted() {
        let mut footprint = Footprint::default();
        for range in [20..24, 4..8, 12..16, 6..13, 24..25] {
            footprint.insert(&Place::bytes(2, range));
        }
        let has = |buffer, at| footprint.overlaps(&Place::bytes(buffer, at..at + 1));
        let held = |buffer| Vec::from_iter((0..30).filter(|&at| has(buffer, at)));
        assert_eq!(held(2), Vec::from_iter((4..16).chain(20..25)));
        assert!(held(1).is_empty() && held(3).is_empty());
        assert!(footprint.overlaps(&Place::bytes(2, 0..99)));
    }
}
