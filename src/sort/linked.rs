//! What a sort's types and algorithm can reach. A program links no other kernels.
//!
//! The variants are chosen in constants, by the types, so that holds in any build. The algorithms
//! are left out by the optimiser, where the builder's calls are in sight of it.

use super::comparison::{Enumeration, Quicksort, SortKernels};
use super::kernels::{quicksort, square_lines, square_ranks};
use super::method::Method;
use super::problem::{Algorithm, Problem};
use super::radix::radix_sort;
use super::radix_kernels::RadixKernels;
use crate::device::{Device, Result};
use crate::record::ScratchLayout;
use crate::tile::comparing_words;
use crate::types::words_of;

type Build = fn(&Device, &mut ScratchLayout, &Problem) -> Result<Box<dyn Method>>;

/// How to build each algorithm that a sort can come to use.
#[derive(Clone, Copy)]
pub(crate) struct Methods {
    pub(super) radix: Option<Build>,
    pub(super) quicksort: Option<Build>,
    pub(super) enumeration: Option<Build>,
}

impl Methods {
    /// For keys `K` with values `V`, which have no size if there are none. A profile can turn
    /// [`Algorithm::Auto`] into any algorithm.
    #[inline(always)]
    pub fn of<K, V>(asked: Algorithm) -> Self {
        let if_reached = |algorithm, build: Build| {
            (asked == algorithm || asked == Algorithm::Auto).then_some(build)
        };
        Self {
            radix: if_reached(Algorithm::Radix, |device, layout, problem| {
                let kernels = const { &RadixKernels::new(words_of::<K>(), words_of::<V>()) };
                radix_sort(device, layout, problem, kernels)
            }),
            quicksort: if_reached(Algorithm::Quicksort, |device, layout, problem| {
                let kernels = const {
                    let key_words = comparing_words::<K>();
                    (quicksort::link(quicksort::Variant { key_words }), SortKernels::new(key_words))
                };
                Ok(Box::new(Quicksort::new(device, layout, problem, kernels)?))
            }),
            enumeration: if_reached(Algorithm::Enumeration, |device, layout, problem| {
                let kernels = const {
                    let key_words = words_of::<K>();
                    let lines = square_lines::link(square_lines::Variant { key_words });
                    (lines, square_ranks::link(square_ranks::Variant { key_words }))
                };
                Ok(Box::new(Enumeration::new(device, layout, problem, kernels)?))
            }),
        }
    }
}
