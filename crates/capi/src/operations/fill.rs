//! Setting every element to one value.

use bytemuck::Pod;
use vkprim::{Device, Fill, Result};

use crate::data::{VkprimLength, VkprimSlice};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, unknown};

/// Describes a fill.
#[repr(C)]
pub struct VkprimFillInfo {
    /// `sizeof(VkprimFillInfo)`.
    pub struct_size: usize,
    /// In bytes: 1, 2, 4, 8, 12 or 16. Multiples of 4 must start on a word.
    pub element_size: u32,
    /// Ignored.
    pub padding: u32,
}

unsafe impl Growing for VkprimFillInfo {
    const FIRST_SIZE: usize = size_through!(padding);
}

/// One run of a fill. It needs no scratch.
#[repr(C)]
pub struct VkprimFillArgs {
    /// `sizeof(VkprimFillArgs)`.
    pub struct_size: usize,
    /// The elements to set.
    pub output: VkprimSlice,
    /// Its first bytes are those of one element.
    pub value: [u32; 4],
    /// The number of elements.
    pub len: VkprimLength,
}

unsafe impl Growing for VkprimFillArgs {
    const FIRST_SIZE: usize = size_through!(len);
}

/// Compiles a fill.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_fill_create(
    device: *const VkprimDevice,
    info: *const VkprimFillInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    let build = |device: &Device, info: &VkprimFillInfo| match info.element_size {
        1 => fill::<u8>(device),
        2 => fill::<u16>(device),
        4 => fill::<u32>(device),
        8 => fill::<[u32; 2]>(device),
        12 => fill::<[u32; 3]>(device),
        16 => fill::<[u32; 4]>(device),
        other => Err(unknown("element_size", other, "1, 2, 4, 8, 12 or 16")),
    };
    unsafe { create(device, info, out, build) }
}

/// Records a fill.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_fill_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimFillArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn fill<T: Pod>(device: &Device) -> Result<VkprimOperation> {
    let fill = Fill::values::<T>().build(device)?;
    Ok(VkprimOperation::new("a fill").records(move |rec, args: &VkprimFillArgs| {
        let value =
            bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&args.value)[..size_of::<T>()]);
        fill.record(rec, args.output.get()?, value, args.len.get()?)
    }))
}
