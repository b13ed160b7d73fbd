//! Keeps a job's resources from being destroyed while Vulkan is given their handles.
//!
//! Safe code on any thread may call `destroy`. wgpu reports that only on submission, and by then
//! a dead handle would have been recorded.

use std::sync::mpsc;
use std::time::Duration;

use vkprim::{Error, Result};
use wgpu::hal::api::Vulkan;

/// How long the first look at the resources may take before it is tried anew.
const FIRST_PATIENCE: Duration = Duration::from_millis(2);

/// The buffers and textures that a job names.
#[derive(Debug, Default)]
pub(crate) struct Resources {
    pub buffers: Vec<wgpu::Buffer>,
    pub textures: Vec<wgpu::Texture>,
}

impl Resources {
    /// Refuses them if one is destroyed, and otherwise holds off every `destroy` on the device until
    /// the result is dropped. Make no call of wgpu meanwhile. `latch` is a buffer of the device
    /// that nothing else knows.
    ///
    /// The guard of `as_hal` is a read lock on all destruction. A thread can hold only one, and
    /// needs one to look at a resource, so a second thread looks while this one holds.
    pub fn keep_alive<'a>(&self, latch: &'a wgpu::Buffer) -> Result<impl Sized + use<'a>> {
        let mut patience = FIRST_PATIENCE;
        loop {
            // SAFETY: the handle is not used.
            let guard = unsafe { latch.as_hal::<Vulkan>() }.ok_or(Error::DeviceLost)?;
            let attempt = std::thread::scope(|scope| {
                let (answer, answered) = mpsc::channel();
                let look = move || _ = answer.send(self.are_alive());
                let started = std::thread::Builder::new().spawn_scoped(scope, look);
                started.map_err(|_| Error::OutOfHostMemory)?;
                match answered.recv_timeout(patience) {
                    Ok(true) => Ok(Some(guard)),
                    Ok(false) => Err(destroyed()),
                    // A `destroy` that waits for the guard also blocks the second thread. Let both
                    // through, before the scope waits for that thread.
                    Err(_) => {
                        drop(guard);
                        Ok(None)
                    }
                }
            });
            if let Some(guard) = attempt? {
                return Ok(guard);
            }
            patience = patience.saturating_mul(2);
        }
    }

    fn are_alive(&self) -> bool {
        // SAFETY: the handles are not used.
        unsafe {
            self.buffers.iter().all(|buffer| buffer.as_hal::<Vulkan>().is_some())
                && self.textures.iter().all(|texture| texture.as_hal::<Vulkan>().is_some())
        }
    }
}

pub(crate) fn destroyed() -> Error {
    Error::InvalidArgument("a buffer or texture of the job has been destroyed".into())
}
