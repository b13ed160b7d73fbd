//! Sorts that compare keys: quicksort, merge sort and enumeration sort.

mod enumeration;
mod items;
mod merge_sort;
mod quicksort;
mod tuning;

pub(crate) use enumeration::Enumeration;
pub(crate) use merge_sort::SortKernels;
pub(crate) use quicksort::Quicksort;
