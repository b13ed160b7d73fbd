//! The command buffer that operations are recorded into.

use vkprim::{Device, RawCommandBuffer, Recorder, Recording, Result};

use crate::device::VkprimDevice;
use crate::pointers::{borrow, borrow_mut, destroy, give, null};
use crate::result::{VkprimResult, guard, invalid};
use crate::vulkan::VkCommandBuffer;

/// Keeps the descriptor sets and pipelines of one command buffer alive. Keep one per command
/// buffer in flight, and use it on one thread at a time.
pub struct VkprimRecording {
    device: Device,
    recording: Recording,
    commands: Option<RawCommandBuffer>,
}

impl VkprimRecording {
    /// # Safety
    /// The caller keeps to the contract of [`vkprim_recording_begin`].
    pub(crate) unsafe fn recorder(&mut self) -> Result<Recorder<'_>> {
        let commands = self.commands.ok_or_else(|| {
            invalid("the recording has no command buffer; call vkprim_recording_begin first")
        })?;
        Ok(unsafe { Recorder::new(&self.device, commands, &mut self.recording) })
    }
}

/// Creates an empty recording.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_recording_create(
    device: *const VkprimDevice,
    out: *mut *mut VkprimRecording,
) -> VkprimResult {
    unsafe {
        give(out, || {
            let device = borrow("device", device)?.0.clone();
            Ok(VkprimRecording { recording: Recording::new(&device), device, commands: None })
        })
    }
}

/// Lets go of everything recorded before, and records into `commands` from now on. Call it once
/// after each vkBeginCommandBuffer. Your own commands may go between vkprim's.
///
/// # Safety
/// What was recorded before is not pending, and is not submitted again. `commands` belongs to the
/// device and to a queue family with compute. During each record call it is in the recording
/// state and outside a render pass, and no other thread uses its pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_recording_begin(
    recording: *mut VkprimRecording,
    commands: VkCommandBuffer,
) -> VkprimResult {
    guard(|| {
        let recording = unsafe { borrow_mut("recording", recording) }?;
        if commands.is_null() {
            return Err(null("commands"));
        }
        unsafe { recording.recording.reset() };
        recording.commands = Some(RawCommandBuffer::from_raw(commands as u64));
        Ok(())
    })
}

/// Destroys the recording.
///
/// # Safety
/// `recording` is NULL, or is not used again and its commands are not pending or submitted again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_recording_destroy(recording: *mut VkprimRecording) {
    unsafe { destroy(recording) }
}
