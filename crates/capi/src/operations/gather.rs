//! Copying elements by index.

use vkprim::{Device, ElementIndex, Gather, Result};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require};

/// Describes a gather: `output[i] = input[order[i]]`.
#[repr(C)]
pub struct VkprimGatherInfo {
    /// `sizeof(VkprimGatherInfo)`.
    pub struct_size: usize,
    /// In bytes. Multiples of 4 are fastest, and must start on a word.
    pub element_size: u64,
    /// The most indices in one run.
    pub max_len: u64,
    /// Works along rows of this many indices, each of which counts from the start of the same row of
    /// the input. Zero for no rows.
    pub row_len: u64,
    /// The elements in each row of the input. Zero means row_len.
    pub input_row_len: u64,
    /// U32, U64 or I64. NONE means U32.
    pub index_type: VkprimType,
    /// Zero.
    pub reserved: u32,
}

unsafe impl Growing for VkprimGatherInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a gather.
#[repr(C)]
pub struct VkprimGatherArgs {
    /// `sizeof(VkprimGatherArgs)`.
    pub struct_size: usize,
    /// The elements.
    pub input: VkprimSlice,
    /// Indices of the index_type. One past the end of the input, or of its row, gives zeros.
    pub order: VkprimSlice,
    /// Takes an element for each index.
    pub output: VkprimSlice,
    /// The number of indices.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimGatherArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a gather.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_gather_create(
    device: *const VkprimDevice,
    info: *const VkprimGatherInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.index_type, index, I => gather::<I>(device, info)),
        )
    }
}

/// Records a gather.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_gather_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimGatherArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn gather<I: ElementIndex>(device: &Device, info: &VkprimGatherInfo) -> Result<VkprimOperation> {
    require(info.reserved == 0, "leave reserved zero")?;
    let mut builder = Gather::values::<u8>().index_type::<I>().width(info.element_size);
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.input_row_len != 0 {
        builder = builder.input_row_len(info.input_row_len);
    }
    let gather = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::with_scratch("a gather", gather.scratch());
    Ok(operation.records(move |rec, args: &VkprimGatherArgs| {
        let (input, order, output) = (args.input.get()?, args.order.get()?, args.output.get()?);
        gather.record(rec, input, order, output, args.len.get()?, args.scratch.get()?)
    }))
}
