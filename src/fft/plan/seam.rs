//! Bluestein's padded array in two bindings, for lengths and batches whose data nearly fills one.
//!
//! The seam lies between two rows of the first factor. Only that factor's passes cross it; each
//! pass between them runs once on the near rows and once on the far ones. The arithmetic is the
//! same with a seam as without, so the capacity may decide whether there is one.

use super::chain::Chain;
use super::link::Link;
use super::planner::Planner;
use super::view::{Place, with_extent};

impl Chain<'_> {
    fn near_rows(&self) -> u64 {
        self.factors[0].div_ceil(2)
    }

    /// The first position of the far part.
    pub fn seam(&self) -> Option<u64> {
        self.seamed.then(|| self.near_rows() * (self.len() / self.factors[0]))
    }

    /// The positions that one binding holds between two passes.
    pub fn stored(&self) -> u64 {
        self.seam().unwrap_or(self.kept())
    }

    /// The dispatches of a link that stays within the rows of the first factor, which its `digit`
    /// counts.
    pub fn parts(&self, link: Link, digit: usize) -> Vec<Link> {
        if !self.seamed {
            return vec![link];
        }
        let part = |rows: u64, place: fn(Place) -> Place| {
            let mut part = link;
            for side in [&mut part.source, &mut part.target] {
                (side.view.place, side.seam) = (place(side.view.place), None);
            }
            if let Some(spectrum) = &mut part.spectrum {
                spectrum.place = place(spectrum.place);
            }
            part.covered.insert(link.counts)[digit] = rows;
            part
        };
        let near = self.near_rows();
        vec![part(near, |place| place), part(self.factors[0] - near, Place::far)]
    }
}

impl Planner<'_> {
    /// Whether bindings hold the scratch that `chain` needs for a batch of `items`.
    pub(super) fn holds(&self, chain: &Chain<'_>, items: u64) -> bool {
        let extents = with_extent(chain.extents, chain.axis, chain.stored());
        let (view, len) = chain.source.view.compact(Place::Split, chain.extents, extents, items);
        chain.factors.len() == 1
            || self.check_binding("scratch", len.max(view.span(extents, 1))).is_ok()
    }
}
