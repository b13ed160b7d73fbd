//! The pipelines of one device, so that none is compiled while its like is alive.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::compile::Pipeline;
use super::shader::Code;
use crate::device::error::Result;
use crate::device::lease::lock;

/// Locked while its pipeline compiles. A thread that wants the same one waits; others go on.
type Slot = Arc<Mutex<Weak<Pipeline>>>;

/// Finds pipelines for as long as a kernel, a recording or a [`KeptPipelines`] holds them.
#[derive(Default)]
pub(crate) struct Pipelines {
    slots: Mutex<HashMap<Code, Slot>>,
    /// The few that are worth keeping on any device.
    pub kept: KeptPipelines,
}

/// Pipelines that outlive the operations which they were built for.
#[derive(Default)]
pub(crate) struct KeptPipelines(Mutex<HashMap<ash::vk::Pipeline, Arc<Pipeline>>>);

impl KeptPipelines {
    pub fn keep(&self, pipeline: &Arc<Pipeline>) {
        lock(&self.0).insert(pipeline.handle, pipeline.clone());
    }
}

impl Pipelines {
    pub fn find_or_compile(
        &self,
        code: Code,
        compile: impl FnOnce(Code) -> Result<Pipeline>,
    ) -> Result<Arc<Pipeline>> {
        let slot = self.slot(&code);
        let mut slot = lock(&slot);
        let pipeline = match slot.upgrade() {
            Some(alive) => alive,
            None => Arc::new(compile(code)?),
        };
        *slot = Arc::downgrade(&pipeline);
        Ok(pipeline)
    }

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
