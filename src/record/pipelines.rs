//! The pipelines of one device, so that none is compiled while its like is alive.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::kernel::Pipeline;
use super::shader::Code;
use crate::device::{Share, lock};
use crate::{Device, Result};

/// Locked while its pipeline compiles. A thread that wants the same one waits; others go on.
type Slot = Arc<Mutex<Weak<Pipeline>>>;

/// Finds pipelines for as long as a kernel, a recording or a [`KeptPipelines`] holds them.
#[derive(Default)]
struct Pipelines {
    slots: Mutex<HashMap<Code, Slot>>,
    /// The few that are worth keeping on any device.
    kept: KeptPipelines,
}

/// Pipelines that outlive the operations which they were built for.
#[derive(Default)]
pub(crate) struct KeptPipelines(Mutex<HashMap<ash::vk::Pipeline, Arc<Pipeline>>>);

/// The pipeline for `code`. With `keep`, and on vkprim's own device, it lives as long as `device`.
pub(super) fn find_or_compile(device: &Device, code: Code, keep: bool) -> Result<Arc<Pipeline>> {
    let share: &Share = device.pipelines.get_or_init(|| Arc::new(Pipelines::default()));
    let Some(pipelines) = share.downcast_ref::<Pipelines>() else {
        return Pipeline::new(device, code).map(Arc::new);
    };
    let slot = pipelines.slot(&code);
    let mut slot = lock(&slot);
    let pipeline = match slot.upgrade() {
        Some(alive) => alive,
        None => Arc::new(Pipeline::new(device, code)?),
    };
    *slot = Arc::downgrade(&pipeline);
    let own = || device.kept.as_ref()?.downcast_ref::<KeptPipelines>();
    if let Some(kept) = keep.then_some(&pipelines.kept).or_else(own) {
        lock(&kept.0).insert(pipeline.handle, pipeline.clone());
    }
    Ok(pipeline)
}

impl Pipelines {
    fn slot(&self, code: &Code) -> Slot {
        let mut slots = lock(&self.slots);
        if let Some(slot) = slots.get(code) {
            return slot.clone();
        }
        if slots.len() == slots.capacity() {
            // A slot that only the map holds is not locked, so this never waits for a compiler.
            slots.retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).strong_count() > 0);
        }
        slots.entry(code.clone()).or_default().clone()
    }
}
