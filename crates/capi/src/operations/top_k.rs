//! The k best keys of each row.

use vkprim::{Device, Key, Result, TopK, TopKBuilder};

use super::computed::{self, Run};
use crate::custom::{Settled, VkprimCustom, VkprimCustomInputs, custom_of};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, extent, pairs_of, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::VkprimResult;
use crate::vulkan::VkBool32;

/// Describes the k largest keys of a buffer or of each row, best first. Ties go by index.
#[repr(C)]
pub struct VkprimTopKInfo {
    /// `sizeof(VkprimTopKInfo)`.
    pub struct_size: usize,
    /// Any type.
    pub key_type: VkprimType,
    /// Takes the smallest in their place.
    pub smallest: VkBool32,
    /// Writes only the indices.
    pub without_keys: VkBool32,
    /// As in VkprimSortInfo, so that a NaN is the last choice.
    pub numpy_order: VkBool32,
    /// The keys to take from each row.
    pub k: u64,
    /// If not zero, each run of this many keys is a row.
    pub row_len: u64,
    /// The most keys of all rows in one run.
    pub max_len: u64,
    /// If not zero, takes k from each of up to this many segments. That costs a grade of them. The
    /// row of a segment with fewer keys ends in indices of UINT32_MAX, whose keys are not written.
    pub max_segments: u64,
    /// As in VkprimSortInfo.
    pub max_segment_len: u64,
    /// Optional. Computed keys, for which `keys` holds the operator's Elements. key_type may then be
    /// zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimTopKInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a top-k.
#[repr(C)]
pub struct VkprimTopKArgs {
    /// `sizeof(VkprimTopKArgs)`.
    pub struct_size: usize,
    /// Left as they are.
    pub keys: VkprimSlice,
    /// Unless without_keys: takes k keys for each row that the length allows.
    pub best_keys: VkprimSlice,
    /// Takes k uint32_t for each row, counted from its start.
    pub indices: VkprimSlice,
    /// The number of keys of all rows or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// With max_segments: segment i runs from the uint32_t `offsets[i]` to `offsets[i + 1]`.
    pub offsets: VkprimSlice,
    /// For computed keys of one whole, and required if the operator has a `keep`: takes the number of
    /// results as a uint32_t.
    pub count: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimTopKArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a top-k.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_top_k_create(
    device: *const VkprimDevice,
    info: *const VkprimTopKInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, any_top_k) }
}

/// Records a top-k.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_top_k_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimTopKArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

impl VkprimTopKArgs {
    fn run(&self) -> Run {
        let Self { keys, best_keys, indices, offsets, len, scratch, count, custom, .. } = *self;
        Run {
            from: [keys, VkprimSlice::NONE],
            to: [best_keys, indices],
            offsets,
            len,
            scratch,
            count,
            custom,
        }
    }
}

fn any_top_k(device: &Device, info: &VkprimTopKInfo) -> Result<VkprimOperation> {
    let Some(operator) = custom_of(info.custom) else {
        return with_type!(info.key_type, stored, K => top_k::<K>(device, info));
    };
    let key = Settled::key(operator, info.key_type)?;
    with_type!(key.custom, any, K => computed::top_k(device, described::<K>(info), operator, VkprimTopKArgs::run))
}

fn described<K: Key>(info: &VkprimTopKInfo) -> TopKBuilder<K> {
    let mut builder =
        if info.smallest != 0 { TopK::smallest::<K>(info.k) } else { TopK::largest(info.k) };
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.max_segments != 0 {
        builder = builder.max_segments(info.max_segments);
    }
    if info.max_segment_len != 0 {
        builder = builder.max_segment_len(info.max_segment_len);
    }
    if info.without_keys != 0 {
        builder = builder.without_keys();
    }
    if info.numpy_order != 0 {
        builder = builder.numpy_order();
    }
    builder.max_len(info.max_len)
}

fn top_k<K: Key>(device: &Device, info: &VkprimTopKInfo) -> Result<VkprimOperation> {
    let top = described::<K>(info).build(device)?;
    let operation = VkprimOperation::growing("a top-k", &top, TopK::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimTopKArgs| {
        args.run().check_not_computed()?;
        let to = pairs_of(args.best_keys, args.indices)?;
        top.record(rec, args.keys.get()?, to, extent(args.offsets, args.len)?, args.scratch.get()?)
    }))
}
