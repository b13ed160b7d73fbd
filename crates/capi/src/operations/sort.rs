//! Sort and grade.

use bytemuck::Pod;
use vkprim::{Algorithm, Device, Grade, Key, Result, Segments, Sort, SortBuilder};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

/// How to sort. It changes the speed and the limits, never the result.
pub type VkprimAlgorithm = u32;
/// What the tuning profile says; otherwise radix sort.
pub const VKPRIM_ALGORITHM_AUTO: VkprimAlgorithm = 0;
/// Radix sort.
pub const VKPRIM_ALGORITHM_RADIX: VkprimAlgorithm = 1;
/// Quicksort by one workgroup per segment.
pub const VKPRIM_ALGORITHM_QUICKSORT: VkprimAlgorithm = 2;
/// Enumeration sort of up to 2^20 keys, without segments.
pub const VKPRIM_ALGORITHM_ENUMERATION: VkprimAlgorithm = 3;

/// Describes a sort or a grade. Both are stable. Floats are in IEEE 754's total order.
#[repr(C)]
pub struct VkprimSortInfo {
    /// `sizeof(VkprimSortInfo)`.
    pub struct_size: usize,
    /// Any type. None needs a device feature.
    pub key_type: VkprimType,
    /// The bytes that move with each key: 0, 4 or 8. Zero for a grade.
    pub value_size: u32,
    /// Puts the greatest key first. Equal keys still keep their order.
    pub descending: VkBool32,
    /// The algorithm.
    pub algorithm: VkprimAlgorithm,
    /// The lowest bit that is compared, of the key's order-preserving unsigned encoding.
    pub first_bit: u32,
    /// How many bits are compared. Zero means all from first_bit on.
    pub bit_count: u32,
    /// The most keys in one run.
    pub max_len: u64,
    /// If not zero, sorts each run of this many keys on its own.
    pub row_len: u64,
    /// If not zero, sorts up to this many segments, each on its own.
    pub max_segments: u64,
    /// Makes a grade's indices count from the start of the keys, as a gather needs them.
    pub absolute: VkBool32,
    /// Must be zero.
    pub reserved: u32,
}

unsafe impl Growing for VkprimSortInfo {
    const FIRST_SIZE: usize = size_through!(reserved);
}

/// One run of a sort.
#[repr(C)]
pub struct VkprimSortArgs {
    /// `sizeof(VkprimSortArgs)`.
    pub struct_size: usize,
    /// Sorted in place.
    pub keys: VkprimSlice,
    /// Moved with the keys, if value_size is not zero.
    pub values: VkprimSlice,
    /// With max_segments: segment i runs from the uint32_t `offsets[i]` to `offsets[i + 1]`.
    pub offsets: VkprimSlice,
    /// The number of keys or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimSortArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// One run of a grade.
#[repr(C)]
pub struct VkprimGradeArgs {
    /// `sizeof(VkprimGradeArgs)`.
    pub struct_size: usize,
    /// Left as they are.
    pub keys: VkprimSlice,
    /// Takes the uint32_t indices in sorted order, counted from their row's or segment's start
    /// unless the grade is absolute.
    pub order: VkprimSlice,
    /// As in VkprimSortArgs.
    pub offsets: VkprimSlice,
    /// The number of keys or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimGradeArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a sort in place.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_sort_create(
    device: *const VkprimDevice,
    info: *const VkprimSortInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.key_type, any, K => sort::<K>(device, info)),
        )
    }
}

/// Records a sort.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_sort_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimSortArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Compiles a grade (argsort).
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_grade_create(
    device: *const VkprimDevice,
    info: *const VkprimSortInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.key_type, any, K => grade::<K>(device, info)),
        )
    }
}

/// Records a grade.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_grade_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimGradeArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// The builders of sort and grade share these methods, but no trait.
macro_rules! configure {
    ($builder:expr, $info:ident, $K:ty) => {{
        let end = match $info.bit_count {
            0 => 8 * size_of::<$K>() as u32,
            count => $info.first_bit.saturating_add(count),
        };
        let builder = $builder.bits($info.first_bit..end).max_len($info.max_len);
        let mut builder = builder.algorithm(algorithm($info.algorithm)?);
        require(
            $info.row_len == 0 || $info.max_segments == 0,
            "set row_len or max_segments, not both",
        )?;
        require($info.reserved == 0, "leave reserved zero")?;
        if $info.descending != 0 {
            builder = builder.descending();
        }
        if $info.row_len != 0 {
            builder = builder.row_len($info.row_len);
        }
        if $info.max_segments != 0 {
            builder = builder.max_segments($info.max_segments);
        }
        builder
    }};
}

fn sort<K: Key>(device: &Device, info: &VkprimSortInfo) -> Result<VkprimOperation> {
    let builder = configure!(Sort::keys::<K>(), info, K);
    match info.value_size {
        0 => keys(device, builder),
        4 => pairs(device, builder.values::<u32>()),
        8 => pairs(device, builder.values::<u64>()),
        other => Err(unknown("value_size", other, "0, 4 or 8; for others, grade and gather")),
    }
}

fn keys<K: Key>(device: &Device, builder: SortBuilder<K>) -> Result<VkprimOperation> {
    let sort = builder.build(device)?;
    let operation = VkprimOperation::with_scratch("a sort", sort.scratch());
    Ok(operation.records(move |rec, args: &VkprimSortArgs| {
        require(!args.values.is_given(), "this sort moves no values; build it with value_size")?;
        let (keys, scratch) = (args.keys.get()?, args.scratch.get()?);
        match segments(args.offsets, args.len)? {
            Some(segments) => sort.record_segments(rec, keys, segments, scratch),
            None => sort.record(rec, keys, args.len.get()?, scratch),
        }
    }))
}

fn pairs<K: Key, V: Pod>(device: &Device, builder: SortBuilder<K, V>) -> Result<VkprimOperation> {
    let sort = builder.build(device)?;
    let operation = VkprimOperation::with_scratch("a sort", sort.scratch());
    Ok(operation.records(move |rec, args: &VkprimSortArgs| {
        require(args.values.is_given(), "this sort was built with value_size, and needs values")?;
        let (keys, values, scratch) = (args.keys.get()?, args.values.get()?, args.scratch.get()?);
        match segments(args.offsets, args.len)? {
            Some(segments) => sort.record_pair_segments(rec, keys, values, segments, scratch),
            None => sort.record_pairs(rec, keys, values, args.len.get()?, scratch),
        }
    }))
}

fn grade<K: Key>(device: &Device, info: &VkprimSortInfo) -> Result<VkprimOperation> {
    require(info.value_size == 0, "a grade moves no values; leave value_size zero")?;
    let grade = configure!(Grade::keys::<K>(), info, K);
    let grade = if info.absolute != 0 { grade.absolute() } else { grade }.build(device)?;
    let operation = VkprimOperation::with_scratch("a grade", grade.scratch());
    Ok(operation.records(move |rec, args: &VkprimGradeArgs| {
        let (keys, order, scratch) = (args.keys.get()?, args.order.get()?, args.scratch.get()?);
        match segments(args.offsets, args.len)? {
            Some(segments) => grade.record_segments(rec, keys, order, segments, scratch),
            None => grade.record(rec, keys, order, args.len.get()?, scratch),
        }
    }))
}

fn segments(offsets: VkprimSlice, count: VkprimLength) -> Result<Option<Segments>> {
    let count = count.get()?;
    Ok(offsets.optional()?.map(|offsets| Segments::new(offsets).count(count)))
}

fn algorithm(algorithm: VkprimAlgorithm) -> Result<Algorithm> {
    match algorithm {
        VKPRIM_ALGORITHM_AUTO => Ok(Algorithm::Auto),
        VKPRIM_ALGORITHM_RADIX => Ok(Algorithm::Radix),
        VKPRIM_ALGORITHM_QUICKSORT => Ok(Algorithm::Quicksort),
        VKPRIM_ALGORITHM_ENUMERATION => Ok(Algorithm::Enumeration),
        other => Err(unknown("algorithm", other, "a VKPRIM_ALGORITHM")),
    }
}
