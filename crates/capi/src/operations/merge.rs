//! The merge of two sorted inputs.

use bytemuck::Pod;
use vkprim::{Device, Merge, MergeBuilder, Pairs, Result};

use crate::custom::{VkprimCustom, custom_of, replaces};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, bits, pairs_of, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

/// Describes a merge. Among equal keys, the first input's come first.
#[repr(C)]
pub struct VkprimMergeInfo {
    /// `sizeof(VkprimMergeInfo)`.
    pub struct_size: usize,
    /// Any type.
    pub key_type: VkprimType,
    /// The bytes that move with each key: 0, 4 or 8.
    pub value_size: u32,
    /// For inputs that have the greatest key first.
    pub descending: VkBool32,
    /// As in VkprimSortInfo.
    pub first_bit: u32,
    /// As in VkprimSortInfo.
    pub bit_count: u32,
    /// For device lengths that may come to more than the output or max_len holds: writes the first
    /// keys that fit. `total` then takes two uint32_t: the keys written, and those of both inputs.
    pub also_wanted: VkBool32,
    /// The most keys of both inputs together.
    pub max_len: u64,
    /// As in VkprimSortInfo.
    pub numpy_order: VkBool32,
    /// Zero.
    pub reserved: u32,
    /// Optional. An ordering, whose Key the keys then are. key_type is then zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimMergeInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a merge.
#[repr(C)]
pub struct VkprimMergeArgs {
    /// `sizeof(VkprimMergeArgs)`.
    pub struct_size: usize,
    /// The sorted keys of each input.
    pub keys: [VkprimSlice; 2],
    /// Their values, if value_size is not zero.
    pub values: [VkprimSlice; 2],
    /// Their numbers.
    pub lens: [VkprimLength; 2],
    /// Takes the keys. Without also_wanted, it needs room for all that the lengths allow.
    pub merged_keys: VkprimSlice,
    /// Takes the values, if value_size is not zero.
    pub merged_values: VkprimSlice,
    /// Optional without also_wanted. Takes the number of merged keys, as a uint32_t.
    pub total: VkprimSlice,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimMergeArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a merge.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_merge_create(
    device: *const VkprimDevice,
    info: *const VkprimMergeInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, any_merge) }
}

/// Records a merge.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_merge_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimMergeArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn any_merge(device: &Device, info: &VkprimMergeInfo) -> Result<VkprimOperation> {
    let Some(operator) = custom_of(info.custom) else {
        return with_type!(info.key_type, stored,
            K => of_keys(device, info, Merge::keys::<K>().bits(bits::<K>(info.first_bit, info.bit_count))));
    };
    replaces(
        info.key_type | info.first_bit | info.bit_count == 0,
        "key_type, first_bit and bit_count",
    )?;
    // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
    of_keys(device, info, unsafe { Merge::by::<u8>(operator.typed("ordering")?) })
}

fn of_keys<K: Pod>(
    device: &Device,
    info: &VkprimMergeInfo,
    builder: MergeBuilder<K>,
) -> Result<VkprimOperation> {
    require(info.reserved == 0, "leave reserved zero")?;
    let builder = builder.max_len(info.max_len);
    let builder = if info.descending != 0 { builder.descending() } else { builder };
    let builder = if info.also_wanted != 0 { builder.also_wanted() } else { builder };
    let builder = if info.numpy_order != 0 { builder.numpy_order() } else { builder };
    match info.value_size {
        0 => merge(device, builder, |keys, values| {
            require(!values.is_given(), "this merge moves no values; build it with value_size")?;
            Ok(Pairs::keys(keys.get()?))
        }),
        4 => merge(device, builder.values::<u32>(), both),
        8 => merge(device, builder.values::<u64>(), both),
        other => Err(unknown("value_size", other, "0, 4 or 8")),
    }
}

/// An input of no keys may have no buffers either.
fn both<K: Pod, V: Pod>(keys: VkprimSlice, values: VkprimSlice) -> Result<Pairs<K, V>> {
    if keys.is_given() {
        pairs_of(keys, values)
    } else {
        Ok(Pairs::new(keys.get()?, values.get()?))
    }
}

/// `gather` types the two slices of an input, or of the output.
fn merge<K: Pod, V: Clone + 'static>(
    device: &Device,
    builder: MergeBuilder<K, V>,
    gather: fn(VkprimSlice, VkprimSlice) -> Result<Pairs<K, V>>,
) -> Result<VkprimOperation> {
    let merge = builder.build(device)?;
    let operation = VkprimOperation::growing("a merge", &merge, Merge::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimMergeArgs| {
        let input = |at: usize| -> Result<_> {
            Ok((gather(args.keys[at], args.values[at])?, args.lens[at].get()?))
        };
        let to = gather(args.merged_keys, args.merged_values)?;
        let merge =
            args.total.optional()?.map_or_else(|| merge.clone(), |total| merge.total_to(total));
        merge.record(rec, [input(0)?, input(1)?], to, args.scratch.get()?)
    }))
}
