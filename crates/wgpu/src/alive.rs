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
                let look = move || _ = answer.send(self.check_alive());
                let started = std::thread::Builder::new().spawn_scoped(scope, look);
                started.map_err(|_| Error::OutOfHostMemory)?;
                match answered.recv_timeout(patience) {
                    Ok(checked) => checked.map(|()| Some(guard)),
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

    /// Refuses them if one is destroyed, or if a `destroy` is already waiting to.
    pub fn check_alive(&self) -> Result<()> {
        // SAFETY: the handles are not used.
        let are_alive = unsafe {
            self.buffers.iter().all(|buffer| buffer.as_hal::<Vulkan>().is_some())
                && self.textures.iter().all(|texture| texture.as_hal::<Vulkan>().is_some())
        };
        if are_alive { Ok(()) } else { Err(destroyed()) }
    }
}

pub(crate) fn destroyed() -> Error {
    Error::InvalidArgument("a buffer or texture of the job has been destroyed".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destroy_waits_while_resources_are_kept_alive() -> anyhow::Result<()> {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, _queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let usage = wgpu::BufferUsages::STORAGE;
        let description =
            wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        let [latch, buffer] = [(); 2].map(|()| device.create_buffer(&description));
        let resources = Resources { buffers: vec![buffer.clone()], textures: Vec::new() };

        let kept = resources.keep_alive(&latch)?;
        let destroying = std::thread::spawn(move || buffer.destroy());
        std::thread::sleep(Duration::from_millis(100));
        assert!(!destroying.is_finished());
        drop(kept);
        assert!(destroying.join().is_ok());
        assert_eq!(resources.keep_alive(&latch).err(), Some(destroyed()));
        Ok(())
    }
}
