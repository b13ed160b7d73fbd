//! The planner's state. The files that plan a transform, an axis or a chain each add their step.

use super::planned::Plan;
use super::target::Target;
use super::view::{Extents, Place, View};
use crate::device::{Error, Result, ensure, over_the_limit};

pub(super) struct Planner<'a> {
    pub target: &'a Target,
    /// The batch items that scratch must hold.
    pub items: u64,
    pub plan: Plan,
}

impl<'a> Planner<'a> {
    pub fn new(target: &'a Target, items: u64, first_axis: usize) -> Self {
        Self {
            target,
            items,
            plan: Plan { real_bytes: target.real_bytes, first_axis, ..Plan::default() },
        }
    }

    /// Scratch for complex arrays of `extents`, laid out like `model`, whose extents are `own`.
    pub fn scratch(
        &mut self,
        place: Place,
        model: &View,
        own: Extents,
        extents: Extents,
    ) -> Result<View> {
        let (view, len) = model.compact(place, own, extents, self.items);
        self.reserve(place, len, view.span(extents, 1))?;
        Ok(view)
    }

    /// The same for real arrays with the model's extents.
    pub fn real_scratch(&mut self, model: &View, extents: Extents) -> Result<View> {
        let (view, len) = model.compact(Place::Spare, extents, extents, self.items);
        self.reserve(Place::Spare, len.div_ceil(2), view.span(extents, 1).div_ceil(2))?;
        Ok(view)
    }

    /// Both lengths count complex numbers. One item must fit even if the batch has none.
    fn reserve(&mut self, place: Place, len: u64, item_len: u64) -> Result<()> {
        self.check_binding("scratch", len.max(item_len))?;
        let reserved = match place {
            Place::Work => &mut self.plan.work_len,
            Place::Spare => &mut self.plan.spare_len,
            Place::FarSplit => &mut self.plan.far_len,
            _ => &mut self.plan.split_len,
        };
        *reserved = len.max(*reserved);
        Ok(())
    }

    /// Every array fits one binding, which also keeps each index and each stride within 32 bits.
    pub fn check_binding(&self, name: &str, len: u64) -> Result<()> {
        let (bytes, limit) =
            (len.saturating_mul(self.target.complex_bytes()), self.target.binding_bytes);
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "the transform's {name} would take {bytes} bytes, {}",
            over_the_limit(limit, "a smaller batch or shape")
        );
        Ok(())
    }
}

pub(super) fn too_long(len: u64) -> Error {
    Error::LimitExceeded(format!(
        "an axis of {len} points does not split into three passes that fit this device's shared \
         memory; use a shorter one"
    ))
}
