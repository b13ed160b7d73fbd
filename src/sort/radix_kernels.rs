//! The radix sort's kernels, chosen by the sizes of a sort's types. A program links no others.

use super::kernels::{copy, count, distribute, histogram, rank_merge, single, sweep, tiny};

/// For one size of key and of value.
#[derive(Debug)]
pub(crate) struct RadixKernels {
    pub passes: PassKernels,
    pub histogram: histogram::Linked,
    pub copy: copy::Linked,
    pub single: single::Linked,
    pub rank_merge: rank_merge::Linked,
    pub tiny: tiny::Linked,
}

/// The kernels of a pass over many tiles.
#[derive(Debug)]
pub(crate) struct PassKernels {
    pub(super) sweep: sweep::Linked,
    pub(super) count: count::Linked,
    pub(super) distribute: distribute::Linked,
}

/// For the packed words of a grade, which move as keys. Only a sort that makes indices names it.
pub(super) static PACKED: PassKernels = PassKernels::new(1, 0);

impl RadixKernels {
    pub const fn new(key_words: u32, value_words: u32) -> Self {
        Self {
            passes: PassKernels::new(key_words, value_words),
            histogram: histogram::link(histogram::Variant { key_words }),
            copy: copy::link(copy::Variant { key_words, value_words }),
            single: single::link(single::Variant { key_words, value_words }),
            rank_merge: rank_merge::link(rank_merge::Variant { key_words, value_words }),
            tiny: tiny::link(tiny::Variant { key_words, value_words }),
        }
    }
}

impl PassKernels {
    const fn new(key_words: u32, value_words: u32) -> Self {
        Self {
            sweep: sweep::link(sweep::Variant { key_words, value_words }),
            count: count::link(count::Variant { key_words }),
            distribute: distribute::link(distribute::Variant { key_words, value_words }),
        }
    }
}
