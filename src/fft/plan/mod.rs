//! The planner: from a description and a device's limits to a list of passes. No GPU is involved.

mod axis;
mod banks;
mod chain;
mod convolution;
mod display;
mod pass;
mod radix;
mod seam;
mod shape;
mod split;
mod tables;
mod target;
#[cfg(test)]
mod tests;
mod tile;
mod transform;
mod tuning;
mod view;

pub(super) use convolution::Convolve;
pub(super) use pass::{End, Format, Held, Pass, Side, other_axes};
pub(super) use radix::is_large_prime;
pub(super) use tables::Table;
pub(super) use target::Target;
pub(super) use tile::Stage;
pub(super) use transform::{Domain, Transform};
pub(super) use view::{Extents, Place, View};

use crate::device::ensure;
use crate::{Cost, Error, Result};

/// The passes of a transform or a convolution. `Display` prints them, with the scratch that they
/// need and the memory that they move.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) passes: Vec<Pass>,
    /// The passes that make a convolution kernel's spectrum.
    pub(super) preparation: Vec<Pass>,
    pub(super) roots: tables::Roots,
    pub(super) filters: Vec<Filter>,
    /// Sizes in complex numbers.
    pub(super) work_len: u64,
    pub(super) split_len: u64,
    pub(super) far_len: u64,
    pub(super) spectrum_len: u64,
    pub(super) real_bytes: u64,
    /// The plan's axis that is the caller's axis 0.
    pub(super) first_axis: usize,
}

/// A Bluestein filter, and the passes that turn it into its spectrum in place.
#[derive(Clone, Debug)]
pub(super) struct Filter {
    pub table: Table,
    pub chirp: Table,
    /// The entries before the seam: all, if there is none.
    pub near_len: u64,
    factors: Vec<u64>,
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
    pub(super) fn item_bytes(&self, pass: &Pass) -> u64 {
        let size = |side: &Side| {
            let parts = if side.format.is_real() { 1 } else { 2 };
            side.fused.held.element_bytes(parts, self.real_bytes)
        };
        let (read, written) = pass.item_elements();
        read * size(&pass.source) + written * size(&pass.target)
    }
}

struct Planner<'a> {
    target: &'a Target,
    /// The batch items that scratch must hold.
    items: u64,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn new(target: &'a Target, items: u64, first_axis: usize) -> Self {
        Self {
            target,
            items,
            plan: Plan { real_bytes: target.real_bytes, first_axis, ..Plan::default() },
        }
    }

    /// Room in scratch for arrays of `extents`, laid out like `model`, whose extents are `own`.
    fn scratch(
        &mut self,
        place: Place,
        model: &View,
        own: Extents,
        extents: Extents,
    ) -> Result<View> {
        let (view, len) = model.compact(place, own, extents, self.items);
        self.check_binding("scratch", len.max(view.span(extents, 1)))?;
        let reserved = match place {
            Place::Work => &mut self.plan.work_len,
            Place::FarSplit => &mut self.plan.far_len,
            _ => &mut self.plan.split_len,
        };
        *reserved = len.max(*reserved);
        Ok(view)
    }

    /// Every array fits one binding, which also keeps each index and each stride within 32 bits.
    fn check_binding(&self, name: &str, len: u64) -> Result<()> {
        let (bytes, limit) =
            (len.saturating_mul(self.target.complex_bytes()), self.target.binding_bytes);
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "the transform's {name} would take {bytes} bytes, over the limit of {limit} for one \
             binding (maxStorageBufferRange); use a smaller batch or shape"
        );
        Ok(())
    }
}

fn too_long(len: u64) -> Error {
    Error::LimitExceeded(format!(
        "an axis of {len} points does not split into three passes that fit this device's shared \
         memory; use a shorter one"
    ))
}
