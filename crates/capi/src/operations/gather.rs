//! Copying elements by index.

use vkprim::{Device, ElementIndex, Gather, Result};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require};

/// The most arrays that a gather takes besides its first.
pub const VKPRIM_MAX_MORE_ARRAYS: usize = 7;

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
    /// The element_size of each further array that follows the same order, up to the first zero.
    pub more_element_sizes: [u64; VKPRIM_MAX_MORE_ARRAYS],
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
    /// Not read: a gather needs no scratch.
    pub scratch: VkprimSlice,
    /// As input, for each of more_element_sizes.
    pub more_inputs: [VkprimSlice; VKPRIM_MAX_MORE_ARRAYS],
    /// As output, likewise.
    pub more_outputs: [VkprimSlice; VKPRIM_MAX_MORE_ARRAYS],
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
    let more_sizes = info.more_element_sizes.into_iter().take_while(|&size| size != 0);
    let sizes = Vec::from_iter([info.element_size].into_iter().chain(more_sizes));
    let mut builder = Gather::arrays(&sizes).index_type::<I>();
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.input_row_len != 0 {
        builder = builder.input_row_len(info.input_row_len);
    }
    let gather = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::new("a gather");
    Ok(operation.records(move |rec, args: &VkprimGatherArgs| {
        let mut arrays = [(args.input.get()?, args.output.get()?); 1 + VKPRIM_MAX_MORE_ARRAYS];
        let more = args.more_inputs.iter().zip(&args.more_outputs);
        for (which, (input, output)) in (1..).zip(more) {
            let is_given = input.is_given() || output.is_given();
            require(
                which < sizes.len() || !is_given,
                "an array is given that has no element size",
            )?;
            arrays[which] = (input.get()?, output.get()?);
        }
        gather.record_arrays(rec, &arrays[..sizes.len()], args.order.get()?, args.len.get()?)
    }))
}
