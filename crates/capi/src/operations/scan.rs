//! Prefix scans.

use vkprim::{Device, Number, Result, Scan};

use super::reduce::{
    VKPRIM_OPERATOR_MAX, VKPRIM_OPERATOR_MIN, VKPRIM_OPERATOR_SUM, VkprimOperator,
};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, unknown};
use crate::vulkan::VkBool32;

/// Describes a prefix scan.
#[repr(C)]
pub struct VkprimScanInfo {
    /// `sizeof(VkprimScanInfo)`.
    pub struct_size: usize,
    /// SUM, MIN or MAX.
    pub op: VkprimOperator,
    /// Any type. Adding doubles needs VKPRIM_FEATURE_FLOAT64.
    pub element_type: VkprimType,
    /// Leaves each element out of its own result, so that the first is the identity.
    pub exclusive: VkBool32,
    /// The most elements in one run.
    pub max_len: u64,
}

unsafe impl Growing for VkprimScanInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a scan.
#[repr(C)]
pub struct VkprimScanArgs {
    /// `sizeof(VkprimScanArgs)`.
    pub struct_size: usize,
    /// The elements.
    pub input: VkprimSlice,
    /// Takes the results. Without it they replace the input.
    pub output: VkprimSlice,
    /// The number of elements.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimScanArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a scan.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_scan_create(
    device: *const VkprimDevice,
    info: *const VkprimScanInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.element_type, any, T => scan::<T>(device, info)),
        )
    }
}

/// Records a scan.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_scan_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimScanArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn scan<T: Number>(device: &Device, info: &VkprimScanInfo) -> Result<VkprimOperation> {
    let mut builder = match info.op {
        VKPRIM_OPERATOR_SUM => Scan::sum::<T>(),
        VKPRIM_OPERATOR_MIN => Scan::min(),
        VKPRIM_OPERATOR_MAX => Scan::max(),
        other => return Err(unknown("op", other, "VKPRIM_OPERATOR_SUM, MIN or MAX")),
    };
    if info.exclusive != 0 {
        builder = builder.exclusive();
    }
    let scan = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::growing("a scan", &scan, vkprim::Scan::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimScanArgs| {
        let (input, len, scratch) = (args.input.get()?, args.len.get()?, args.scratch.get()?);
        match args.output.optional()? {
            Some(output) => scan.record(rec, input, output, len, scratch),
            None => scan.record_in_place(rec, input, len, scratch),
        }
    }))
}
