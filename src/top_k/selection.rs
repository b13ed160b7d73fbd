//! What the two ways to select from long rows have in common.

use super::kernels::{top_k_best, top_k_collect, top_k_count, top_k_take};
use crate::device::Result;
use crate::record::{Cost, Recorder};
use crate::sort::Run;
use crate::tile::CheckedExtent;
use crate::types::Data;

/// Finds each row's best k, and leaves them in scratch in the order of their indices.
pub(super) trait Selection: std::fmt::Debug + Send + Sync {
    /// For a host length, and the worst keys.
    fn cost(&self, len: u32) -> Cost;

    /// Gives the keys with their indices, and their number.
    fn record(&self, rec: &mut Recorder, run: &Run) -> Result<(Data, CheckedExtent)>;
}

/// The variants for one size of key.
#[derive(Clone, Copy)]
pub(super) struct SelectKernels {
    pub best: top_k_best::Linked,
    pub count: top_k_count::Linked,
    pub collect: top_k_collect::Linked,
    pub take: top_k_take::Linked,
}

impl SelectKernels {
    pub const fn new(key_words: u32) -> Self {
        Self {
            best: top_k_best::link(top_k_best::Variant { key_words }),
            count: top_k_count::link(top_k_count::Variant { key_words }),
            collect: top_k_collect::link(top_k_collect::Variant { key_words }),
            take: top_k_take::link(top_k_take::Variant { key_words }),
        }
    }
}
