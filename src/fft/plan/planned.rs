//! What the planner gives: a list of passes, with their tables and their cost.

use super::overlap_add::OverlapAdd;
use super::pass::{Pass, Side};
use super::tables::{Roots, Table};
use super::view::Place;
use crate::record::Cost;

/// The passes of a transform or a convolution. `Display` prints them, with the scratch that they
/// need and the memory that they move.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(crate) passes: Vec<Pass>,
    /// What follows the passes of an inverse STFT.
    pub(crate) overlap_add: Option<OverlapAdd>,
    /// The passes that make a convolution kernel's spectrum.
    pub(crate) preparation: Vec<Pass>,
    pub(crate) roots: Roots,
    pub(crate) filters: Vec<Filter>,
    /// Sizes in complex numbers.
    pub(crate) work_len: u64,
    pub(crate) spare_len: u64,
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
        self.dispatches() - self.passes.iter().filter(second_half).count()
    }

    pub(crate) fn dispatches(&self) -> usize {
        self.passes.len() + usize::from(self.overlap_add.is_some())
    }

    /// What a batch of `items` costs. Reads of tables, a window and a spectrum count as status.
    pub fn cost(&self, items: u64) -> Cost {
        let total = |bytes: &dyn Fn(&Pass) -> u64| {
            self.passes.iter().map(bytes).sum::<u64>().saturating_mul(items)
        };
        let tables =
            |pass: &Pass| self.real_bytes * (2 * pass.item_table_reads() + pass.item_weights());
        let adding = self.overlap_add.as_ref().map(|add| add.cost(items, self.real_bytes));
        let adding = adding.unwrap_or_default();
        Cost {
            dispatches: if items == 0 { 0 } else { self.dispatches() as u32 },
            data_bytes: total(&|pass| self.item_bytes(pass)).saturating_add(adding.data_bytes),
            status_bytes: total(&tables).saturating_add(adding.status_bytes),
        }
    }

    /// The bytes that `pass` reads and writes for one batch item, tables aside.
    pub(crate) fn item_bytes(&self, pass: &Pass) -> u64 {
        let size = |side: &Side| side.fused.held.element_bytes(side.parts(), self.real_bytes);
        let (read, written) = pass.item_elements();
        read * size(&pass.source) + written * size(&pass.target)
    }
}
