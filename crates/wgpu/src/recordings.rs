//! The recordings that no command buffer is using.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use vkprim::{Device, Recording};

#[derive(Clone, Debug, Default)]
pub(crate) struct Recordings(Arc<Mutex<Vec<Recording>>>);

impl Recordings {
    pub fn take(&self, device: &Device) -> Recording {
        self.idle().pop().unwrap_or_else(|| Recording::new(device))
    }

    /// Keeps `recording` until the GPU has finished `commands`, or until they are dropped.
    pub fn return_after(&self, commands: &wgpu::CommandBuffer, recording: Recording) {
        let (this, mut in_flight) = (self.clone(), InFlight(Some(recording)));
        commands.on_submitted_work_done(move || this.idle().extend(in_flight.finish()));
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Recording>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct InFlight(Option<Recording>);

impl InFlight {
    fn finish(&mut self) -> Option<Recording> {
        let mut recording = self.0.take()?;
        // SAFETY: its commands have finished, and wgpu submits a command buffer only once.
        unsafe { recording.reset() };
        Some(recording)
    }
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // A callback that panics within `Queue::submit` drops this while the GPU is at work.
        if std::thread::panicking() {
            std::mem::forget(self.0.take());
        }
    }
}
