//! What the planner gives: a list of passes, with their tables and their cost.

use super::pass::{Pass, Side};
use super::tables::{Roots, Table};
use super::view::Place;
use crate::record::Cost;

/// The passes of a transform or a convolution. `Display` prints them, with the scratch that they
/// need and the memory that they move.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) passes: Vec<Pass>,
    /// The passes that make a convolution kernel's spectrum.
    pub(crate) preparation: Vec<Pass>,
    pub(crate) roots: Roots,
    pub(crate) filters: Vec<Filter>,
    /// Sizes in complex numbers.
    pub(crate) work_len: u64,
    pub(crate) split_len: u64,
    pub(crate) far_len: u64,
    pub(crate) spectrum_len: u64,
    pub(crate) real_bytes: u64,
    /// The plan's axis that is the caller's axis 0.
    pub(crate) first_axis: usize,
}

/// A Bluestein filter, and the passes that turn it into its spectrum in place.
#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub table: Table,
    pub chirp: Table,
    /// The entries before the seam: all, if there is none.
    pub near_len: u64,
    pub factors: Vec<u64>,
    pub passes: Vec<Pass>,
}

impl Plan {
    /// The trips that the data makes through memory: one for each pass, or for each two that
    /// take half of the data each.
    pub fn trips(&self) -> usize {
        let second_half = |pass: &&Pass| pass.source.view.place == Place::FarSplit;
        self.passes.len() - self.passes.iter().filter(second_half).count()
    }

    /// What a batch of `items` costs. Reads of tables, a window and a spectrum count as status.
    pub fn cost(&self, items: u64) -> Cost {
        let total = |bytes: &dyn Fn(&Pass) -> u64| {
            self.passes.iter().map(bytes).sum::<u64>().saturating_mul(items)
        };
        Cost {
            dispatches: if items == 0 { 0 } else { self.passes.len() as u32 },
            data_bytes: total(&|pass| self.item_bytes(pass)),
            status_bytes: total(&|pass| {
                self.real_bytes * (2 * pass.item_table_reads() + pass.item_weights())
            }),
        }
    }

    /// The bytes that `pass` reads and writes for one batch item, tables aside.
    pub(crate) fn item_bytes(&self, pass: &Pass) -> u64 {
        let size = |side: &Side| {
            let parts = if side.format.is_real() { 1 } else { 2 };
            side.fused.held.element_bytes(parts, self.real_bytes)
        };
        let (read, written) = pass.item_elements();
        read * size(&pass.source) + written * size(&pass.target)
    }
}
