//! Writing elements to the places that indices name.

use vkprim::{Device, ElementIndex, Result, Scatter};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::VkprimResult;
use crate::vulkan::VkBool32;

/// Describes a scatter: `output[order[i]] = input[i]`. Of equal indices the last wins.
#[repr(C)]
pub struct VkprimScatterInfo {
    /// `sizeof(VkprimScatterInfo)`.
    pub struct_size: usize,
    /// In bytes. Multiples of 4 are fastest, and must start on a word.
    pub element_size: u64,
    /// The most indices in one run.
    pub max_len: u64,
    /// Works along rows of this many indices, each of which counts from the start of the same row of
    /// the output. Zero for no rows.
    pub row_len: u64,
    /// The elements in each row of the output. Zero means row_len.
    pub output_row_len: u64,
    /// U32, U64 or I64. NONE means U32.
    pub index_type: VkprimType,
    /// Says that no two indices name one element, which saves two dispatches and most of the scratch.
    pub distinct: VkBool32,
    /// The most elements of the output. Zero means max_len, or as many rows as that allows.
    pub max_output_len: u64,
}

unsafe impl Growing for VkprimScatterInfo {
    const FIRST_SIZE: usize = size_through!(max_output_len);
}

/// One run of a scatter.
#[repr(C)]
pub struct VkprimScatterArgs {
    /// `sizeof(VkprimScatterArgs)`.
    pub struct_size: usize,
    /// An element for each index.
    pub input: VkprimSlice,
    /// Indices of the index_type. One past the end of the output, or of its row, writes nothing.
    pub order: VkprimSlice,
    /// Elements that no index names stay as they are.
    pub output: VkprimSlice,
    /// The number of indices.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimScatterArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a scatter.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_scatter_create(
    device: *const VkprimDevice,
    info: *const VkprimScatterInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.index_type, index, I => scatter::<I>(device, info)),
        )
    }
}

/// Records a scatter.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_scatter_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimScatterArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn scatter<I: ElementIndex>(device: &Device, info: &VkprimScatterInfo) -> Result<VkprimOperation> {
    let mut builder = Scatter::values::<u8>().index_type::<I>().width(info.element_size);
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.output_row_len != 0 {
        builder = builder.output_row_len(info.output_row_len);
    }
    if info.max_output_len != 0 {
        builder = builder.max_output_len(info.max_output_len);
    }
    if info.distinct != 0 {
        builder = builder.distinct();
    }
    let scatter = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::with_scratch("a scatter", scatter.scratch());
    Ok(operation.records(move |rec, args: &VkprimScatterArgs| {
        let (input, order, output) = (args.input.get()?, args.order.get()?, args.output.get()?);
        scatter.record(rec, input, order, output, args.len.get()?, args.scratch.get()?)
    }))
}
