//! Places in sorted keys.

use vkprim::{Bounds, Device, Key, Result, Search};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, bits, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require};
use crate::vulkan::VkBool32;

/// Describes a search: for each needle, the number of sorted keys that go before it.
#[repr(C)]
pub struct VkprimSearchInfo {
    /// `sizeof(VkprimSearchInfo)`.
    pub struct_size: usize,
    /// Any type.
    pub key_type: VkprimType,
    /// Puts a needle after the keys that equal it.
    pub right: VkBool32,
    /// For keys that have the greatest first.
    pub descending: VkBool32,
    /// As in VkprimSortInfo.
    pub first_bit: u32,
    /// As in VkprimSortInfo.
    pub bit_count: u32,
    /// As in VkprimSortInfo.
    pub numpy_order: VkBool32,
    /// The most needles in one run.
    pub max_len: u64,
    /// Takes the keys in rows of this many, each sorted on its own. Zero for no rows.
    pub row_len: u64,
    /// With row_len: the needles that are sought in each row. Their places count from its start.
    pub needles_per_row: u64,
}

unsafe impl Growing for VkprimSearchInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a search.
#[repr(C)]
pub struct VkprimSearchArgs {
    /// `sizeof(VkprimSearchArgs)`.
    pub struct_size: usize,
    /// The sorted keys.
    pub sorted: VkprimSlice,
    /// Their number.
    pub sorted_len: VkprimLength,
    /// Keys of the same type.
    pub needles: VkprimSlice,
    /// Takes a uint32_t for each needle.
    pub output: VkprimSlice,
    /// The number of needles.
    pub len: VkprimLength,
    /// Not read: it needs no scratch.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimSearchArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Describes where the keys of each value from 0 on begin in sorted keys.
#[repr(C)]
pub struct VkprimBoundsInfo {
    /// `sizeof(VkprimBoundsInfo)`.
    pub struct_size: usize,
    /// U32 or U64.
    pub key_type: VkprimType,
    /// The lowest bit of a key's value.
    pub first_bit: u32,
    /// The bits of a value. Zero means all from first_bit on.
    pub bit_count: u32,
    /// Zero.
    pub reserved: u32,
    /// The number of values.
    pub values: u64,
}

unsafe impl Growing for VkprimBoundsInfo {
    const FIRST_SIZE: usize = size_through!(values);
}

/// One run of bounds.
#[repr(C)]
pub struct VkprimBoundsArgs {
    /// `sizeof(VkprimBoundsArgs)`.
    pub struct_size: usize,
    /// The keys, sorted by their values.
    pub sorted: VkprimSlice,
    /// Takes a uint32_t for each value, and one more.
    pub offsets: VkprimSlice,
    /// The number of keys.
    pub len: VkprimLength,
    /// Not read: it needs no scratch.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimBoundsArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a search.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_search_create(
    device: *const VkprimDevice,
    info: *const VkprimSearchInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.key_type, stored, K => search::<K>(device, info)),
        )
    }
}

/// Records a search.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_search_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimSearchArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Compiles bounds.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_bounds_create(
    device: *const VkprimDevice,
    info: *const VkprimBoundsInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, any_bounds) }
}

/// Records bounds.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_bounds_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimBoundsArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn search<K: Key>(device: &Device, info: &VkprimSearchInfo) -> Result<VkprimOperation> {
    let builder = Search::keys::<K>().bits(bits::<K>(info.first_bit, info.bit_count));
    let builder = if info.right != 0 { builder.right() } else { builder };
    let builder = if info.descending != 0 { builder.descending() } else { builder };
    let builder = if info.numpy_order != 0 { builder.numpy_order() } else { builder };
    let in_rows = info.row_len | info.needles_per_row != 0;
    let builder =
        if in_rows { builder.row_lens(info.row_len, info.needles_per_row) } else { builder };
    let search = builder.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::new("a search");
    Ok(operation.records(move |rec, args: &VkprimSearchArgs| {
        let (sorted, needles) = ((args.sorted.get()?, args.sorted_len.get()?), args.needles.get()?);
        search.record(rec, sorted, needles, args.output.get()?, args.len.get()?)
    }))
}

fn any_bounds(device: &Device, info: &VkprimBoundsInfo) -> Result<VkprimOperation> {
    require(info.reserved == 0, "leave reserved zero")?;
    with_type!(info.key_type, "VKPRIM_TYPE_U32 or U64", K => bounds::<K>(device, info),
        VKPRIM_TYPE_U32 u32, VKPRIM_TYPE_U64 u64)
}

fn bounds<K: Key + Into<u64>>(device: &Device, info: &VkprimBoundsInfo) -> Result<VkprimOperation> {
    let bounds = Bounds::keys::<K>(info.values)
        .bits(bits::<K>(info.first_bit, info.bit_count))
        .build(device)?;
    let operation = VkprimOperation::new("a search for bounds");
    Ok(operation.records(move |rec, args: &VkprimBoundsArgs| {
        bounds.record(rec, args.sorted.get()?, args.offsets.get()?, args.len.get()?)
    }))
}
