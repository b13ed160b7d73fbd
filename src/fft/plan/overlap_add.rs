//! The last step of an inverse STFT: one dispatch of `glsl/fft/overlap_add.comp`, as plain data.

use std::sync::Arc;

use super::pass::Held;
use super::view::{Extents, View, other_axes};
use crate::record::Cost;

/// The window and the hop by which frames are added.
#[derive(Clone, Debug)]
pub(crate) struct Synthesis {
    pub window: Arc<[f64]>,
    pub hop: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct OverlapAdd {
    pub synthesis: Synthesis,
    pub axis: usize,
    /// Those of one batch item, which has a frame of each signal.
    pub extents: Extents,
    /// The reals of an element.
    pub parts: u64,
    pub frames: View,
    pub output: View,
    pub held: Held,
}

impl OverlapAdd {
    pub fn frame_len(&self) -> u64 {
        self.extents[self.axis]
    }

    /// The most frames that cover one sample.
    pub fn deepest_overlap(&self) -> u64 {
        self.frame_len().div_ceil(self.synthesis.hop)
    }

    /// Whether the output's signals lie closer together than the samples of one.
    pub fn is_interleaved(&self) -> bool {
        let strides = self.output.strides;
        let is_closer =
            |&axis: &usize| self.extents[axis] > 1 && strides[axis] < strides[self.axis];
        other_axes(self.axis)[..3].iter().any(is_closer)
    }

    /// The reals of one batch item.
    pub fn item_reals(&self) -> u64 {
        self.parts * self.extents.iter().product::<u64>()
    }

    /// The reals that `items` frames of each signal give.
    pub fn output_reals(&self, items: u64) -> u64 {
        let Some(hops) = items.checked_sub(1) else { return 0 };
        let signal_len = hops.saturating_mul(self.synthesis.hop).saturating_add(self.frame_len());
        signal_len.saturating_mul(self.item_reals() / self.frame_len())
    }

    /// Each real of a frame is read once, with its weight.
    pub fn cost(&self, items: u64, real_bytes: u64) -> Cost {
        let read = items.saturating_mul(self.item_reals() * real_bytes);
        let written =
            self.output_reals(items).saturating_mul(self.held.element_bytes(1, real_bytes));
        Cost {
            dispatches: u32::from(items > 0),
            data_bytes: read.saturating_add(written),
            status_bytes: read,
        }
    }
}
