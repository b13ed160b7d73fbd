//! Sort and grade.

use std::cmp::Ordering;

use bytemuck::Pod;
use vkprim::loaded::LoadedOperator;
use vkprim::{
    Algorithm, Device, Grade, GradeBuilder, Key, Operator, Pairs, Result, Sort, SortBuilder,
};

use super::computed::{self, Run};
use crate::custom::{Settled, VkprimCustom, VkprimCustomInputs, custom_of, replaces};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, bits, extent, pairs_of, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

const MOVES_NO_VALUES: &str = "this sort moves no values; build it with value_size";

/// How to sort. It changes the speed and the limits, never the result.
pub type VkprimAlgorithm = u32;
/// What the tuning profile says; otherwise radix sort.
pub const VKPRIM_ALGORITHM_AUTO: VkprimAlgorithm = 0;
/// Radix sort.
pub const VKPRIM_ALGORITHM_RADIX: VkprimAlgorithm = 1;
/// Quicksort of short segments, and merge sort of long ones.
pub const VKPRIM_ALGORITHM_QUICKSORT: VkprimAlgorithm = 2;
/// Enumeration sort of up to 2^20 keys, without segments.
pub const VKPRIM_ALGORITHM_ENUMERATION: VkprimAlgorithm = 3;

/// One key. Set the member that key_type names.
#[repr(C)]
#[derive(Clone, Copy)]
pub union VkprimKey {
    /// For VKPRIM_TYPE_U32.
    pub u32: u32,
    /// For VKPRIM_TYPE_I32.
    pub i32: i32,
    /// For VKPRIM_TYPE_F32.
    pub f32: f32,
    /// For VKPRIM_TYPE_U64.
    pub u64: u64,
    /// For VKPRIM_TYPE_I64.
    pub i64: i64,
    /// For VKPRIM_TYPE_F64.
    pub f64: f64,
    /// For VKPRIM_TYPE_F16 and BF16: its bits.
    pub u16: u16,
}

impl VkprimKey {
    fn get<K: Key>(&self) -> K {
        // SAFETY: the members are the key types, all start at its first byte, and the caller set
        // this one.
        unsafe { std::ptr::from_ref(self).cast::<K>().read() }
    }
}

/// Describes a sort or a grade. Both are stable. Floats are in IEEE 754's total order, unless
/// numpy_order is set.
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
    /// Makes the indices count from the start of the keys, as a gather needs them.
    pub absolute: VkBool32,
    /// Must be zero.
    pub reserved: u32,
    /// With has_key_range: the least key that is told apart from those below it.
    pub key_low: VkprimKey,
    /// With has_key_range: the greatest key that is told apart from those above it.
    pub key_high: VkprimKey,
    /// Compares keys as if they were clamped to key_low and key_high, so that a narrow range takes
    /// fewer passes. No key is changed. The compared bits are then those of a key's distance from
    /// key_low.
    pub has_key_range: VkBool32,
    /// Makes a sort leave its input as it is, and write to sorted_keys and sorted_values.
    pub out_of_place: VkBool32,
    /// With out_of_place: writes only the values.
    pub without_keys: VkBool32,
    /// With out_of_place and a value_size of 4: each key's value is its index, and no values are
    /// read.
    pub indices: VkBool32,
    /// Orders floats as NumPy does: -0 ties with +0, and every NaN goes last whatever its sign, in
    /// a descending order too. The keys still come back bit for bit.
    pub numpy_order: VkBool32,
    /// With max_segments: the most keys in one segment, or zero for max_len. A small one saves
    /// dispatches and scratch. A segment whose offsets are further apart ends after this many keys.
    pub max_segment_len: u32,
    /// Optional. An ordering, whose Key the keys then are; or computed keys, for which `keys` holds
    /// the operator's Elements and a sort is out_of_place. key_type may then be zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimSortInfo {
    const FIRST_SIZE: usize = size_through!(reserved);
}

/// One run of a sort.
#[repr(C)]
pub struct VkprimSortArgs {
    /// `sizeof(VkprimSortArgs)`.
    pub struct_size: usize,
    /// Sorted in place, unless the sort is out_of_place.
    pub keys: VkprimSlice,
    /// Moved with the keys, if value_size is not zero.
    pub values: VkprimSlice,
    /// With max_segments: segment i runs from the uint32_t `offsets[i]` to `offsets[i + 1]`.
    pub offsets: VkprimSlice,
    /// The number of keys or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// With out_of_place, unless without_keys: takes the keys.
    pub sorted_keys: VkprimSlice,
    /// With out_of_place, if value_size is not zero: takes the values.
    pub sorted_values: VkprimSlice,
    /// For computed keys of one whole, and required if the operator has a `keep`: takes the number of
    /// results as a uint32_t.
    pub count: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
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
    /// For computed keys of one whole, and required if the operator has a `keep`: takes the number of
    /// results as a uint32_t.
    pub count: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimGradeArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a sort.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_sort_create(
    device: *const VkprimDevice,
    info: *const VkprimSortInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, any_sort) }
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
    unsafe { create(device, info, out, any_grade) }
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
        let mut builder = $builder.bits(bits::<$K>($info.first_bit, $info.bit_count));
        if $info.has_key_range != 0 {
            builder = builder.key_range($info.key_low.get::<$K>()..=$info.key_high.get());
        }
        configure!(builder, $info)
    }};
    ($builder:expr, $info:ident) => {{
        let mut builder = $builder.max_len($info.max_len).algorithm(algorithm($info.algorithm)?);
        require(
            $info.row_len == 0 || $info.max_segments == 0,
            "set row_len or max_segments, not both",
        )?;
        require($info.reserved == 0, "leave reserved zero")?;
        if $info.numpy_order != 0 {
            builder = builder.numpy_order();
        }
        if $info.descending != 0 {
            builder = builder.descending();
        }
        if $info.row_len != 0 {
            builder = builder.row_len($info.row_len);
        }
        if $info.max_segments != 0 {
            builder = builder.max_segments($info.max_segments);
        }
        if $info.max_segment_len != 0 {
            builder = builder.max_segment_len($info.max_segment_len.into());
        }
        builder
    }};
}

fn any_sort(device: &Device, info: &VkprimSortInfo) -> Result<VkprimOperation> {
    match custom_of(info.custom) {
        None => {
            with_type!(info.key_type, stored, K => sort(device, info, configure!(Sort::keys::<K>(), info, K)))
        }
        Some(operator) if operator.computed_key().is_some() => {
            let key = Settled::key(operator, info.key_type)?;
            require(info.out_of_place != 0, "a sort of computed keys must be out_of_place")?;
            with_type!(key.custom, any, K => computed_sort(device, info, configure!(Sort::keys::<K>(), info, K), operator))
        }
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        Some(operator) => sort(
            device,
            info,
            configure!(unsafe { Sort::by::<u8>(ordering(info, operator)?) }, info),
        ),
    }
}

fn any_grade(device: &Device, info: &VkprimSortInfo) -> Result<VkprimOperation> {
    require(info.value_size == 0, "a grade moves no values; leave value_size zero")?;
    require(
        info.out_of_place | info.without_keys | info.indices == 0,
        "out_of_place, without_keys and indices are for a sort; leave them zero",
    )?;
    match custom_of(info.custom) {
        None => {
            with_type!(info.key_type, stored, K => grade(device, counted(info, configure!(Grade::keys::<K>(), info, K))))
        }
        Some(operator) if operator.computed_key().is_some() => {
            let key = Settled::key(operator, info.key_type)?;
            with_type!(key.custom, any, K => {
                let builder = counted(info, configure!(Grade::keys::<K>(), info, K));
                computed::grade(device, builder, operator, VkprimGradeArgs::run)
            })
        }
        // SAFETY: as in `any_sort`.
        Some(operator) => grade(
            device,
            counted(info, configure!(unsafe { Grade::by::<u8>(ordering(info, operator)?) }, info)),
        ),
    }
}

fn ordering(
    info: &VkprimSortInfo,
    operator: &'static LoadedOperator,
) -> Result<Operator<u8, Ordering>> {
    let ordering = operator.typed("ordering")?;
    let of_numbers = info.key_type | info.first_bit | info.bit_count | info.has_key_range;
    replaces(of_numbers == 0, "key_type, first_bit, bit_count and has_key_range").map(|()| ordering)
}

/// The description's checks, and its choice of what is written.
fn placed<K: Pod>(info: &VkprimSortInfo, builder: SortBuilder<K>) -> Result<SortBuilder<K>> {
    let is_apart = info.out_of_place != 0;
    require(
        is_apart || info.without_keys | info.indices == 0,
        "without_keys and indices need out_of_place",
    )?;
    require(info.indices == 0 || info.value_size == 4, "indices need a value_size of 4")?;
    Ok(if info.without_keys != 0 { builder.without_keys() } else { builder })
}

fn computed_sort<K: Key>(
    device: &Device,
    info: &VkprimSortInfo,
    builder: SortBuilder<K>,
    operator: &'static LoadedOperator,
) -> Result<VkprimOperation> {
    let (builder, run) = (placed(info, builder)?, VkprimSortArgs::run);
    match info.value_size {
        4 if info.indices != 0 && info.absolute != 0 => computed::sort(
            device,
            builder.indices().absolute(),
            operator,
            run,
            (pairs_of, pairs_of),
        ),
        4 if info.indices != 0 => {
            computed::sort(device, builder.indices(), operator, run, (pairs_of, pairs_of))
        }
        0 => computed::sort(device, builder, operator, run, (keys_of, keys_of)),
        4 => computed::sort(device, builder.values::<u32>(), operator, run, (pairs_of, pairs_of)),
        8 => computed::sort(device, builder.values::<u64>(), operator, run, (pairs_of, pairs_of)),
        other => Err(wrong_value_size(other)),
    }
}

fn wrong_value_size(size: u32) -> vkprim::Error {
    unknown("value_size", size, "0, 4 or 8; for others, grade and gather")
}

fn sort<K: Pod>(
    device: &Device,
    info: &VkprimSortInfo,
    builder: SortBuilder<K>,
) -> Result<VkprimOperation> {
    let (builder, is_apart) = (placed(info, builder)?, info.out_of_place != 0);
    match info.value_size {
        4 if info.indices != 0 && info.absolute != 0 => {
            apart(device, builder.indices().absolute(), pairs_of)
        }
        4 if info.indices != 0 => apart(device, builder.indices(), pairs_of),
        0 if is_apart => apart(device, builder, keys_of),
        4 if is_apart => apart(device, builder.values::<u32>(), pairs_of),
        8 if is_apart => apart(device, builder.values::<u64>(), pairs_of),
        0 => keys(device, builder),
        4 => pairs(device, builder.values::<u32>()),
        8 => pairs(device, builder.values::<u64>()),
        other => Err(wrong_value_size(other)),
    }
}

fn keys<K: Pod>(device: &Device, builder: SortBuilder<K>) -> Result<VkprimOperation> {
    let sort = builder.build(device)?;
    let operation = VkprimOperation::growing("a sort", &sort, vkprim::Sort::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSortArgs| {
        args.check_in_place()?;
        require(!args.values.is_given(), MOVES_NO_VALUES)?;
        let (keys, scratch) = (args.keys.get()?, args.scratch.get()?);
        sort.record(rec, keys, extent(args.offsets, args.len)?, scratch)
    }))
}

fn pairs<K: Pod, V: Pod>(device: &Device, builder: SortBuilder<K, V>) -> Result<VkprimOperation> {
    let sort = builder.build(device)?;
    let operation = VkprimOperation::growing("a sort", &sort, vkprim::Sort::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSortArgs| {
        args.check_in_place()?;
        require(args.values.is_given(), "this sort was built with value_size, and needs values")?;
        let (keys, values, scratch) = (args.keys.get()?, args.values.get()?, args.scratch.get()?);
        sort.record_pairs(rec, keys, values, extent(args.offsets, args.len)?, scratch)
    }))
}

/// `gather` types the two slices of one side.
fn apart<K: Pod, V: Clone + 'static>(
    device: &Device,
    builder: SortBuilder<K, V>,
    gather: fn(VkprimSlice, VkprimSlice) -> Result<Pairs<K, V>>,
) -> Result<VkprimOperation> {
    let sort = builder.out_of_place().build(device)?;
    let operation = VkprimOperation::growing("a sort", &sort, vkprim::Sort::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimSortArgs| {
        args.run().check_not_computed()?;
        let from = gather(args.keys, args.values)?;
        let to = gather(args.sorted_keys, args.sorted_values)?;
        sort.record_into(rec, from, to, extent(args.offsets, args.len)?, args.scratch.get()?)
    }))
}

fn keys_of<K: Pod>(keys: VkprimSlice, values: VkprimSlice) -> Result<Pairs<K>> {
    require(!values.is_given(), MOVES_NO_VALUES)?;
    Ok(Pairs::keys(keys.get()?))
}

impl VkprimSortArgs {
    fn run(&self) -> Run {
        let Self {
            keys,
            values,
            sorted_keys,
            sorted_values,
            offsets,
            len,
            scratch,
            count,
            custom,
            ..
        } = *self;
        Run {
            from: [keys, values],
            to: [sorted_keys, sorted_values],
            offsets,
            len,
            scratch,
            count,
            custom,
        }
    }

    fn check_in_place(&self) -> Result<()> {
        self.run().check_not_computed()?;
        let is_apart = self.sorted_keys.is_given() || self.sorted_values.is_given();
        require(!is_apart, "sorted_keys and sorted_values need a sort that is out_of_place")
    }
}

impl VkprimGradeArgs {
    fn run(&self) -> Run {
        let Self { keys, order, offsets, len, scratch, count, custom, .. } = *self;
        let none = VkprimSlice::NONE;
        Run { from: [keys, none], to: [none, order], offsets, len, scratch, count, custom }
    }
}

fn counted<K: Pod>(info: &VkprimSortInfo, builder: GradeBuilder<K>) -> GradeBuilder<K> {
    if info.absolute != 0 { builder.absolute() } else { builder }
}

fn grade<K: Pod>(device: &Device, builder: GradeBuilder<K>) -> Result<VkprimOperation> {
    let grade = builder.build(device)?;
    let operation = VkprimOperation::growing("a grade", &grade, vkprim::Grade::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimGradeArgs| {
        args.run().check_not_computed()?;
        let (keys, order, scratch) = (args.keys.get()?, args.order.get()?, args.scratch.get()?);
        grade.record(rec, keys, order, extent(args.offsets, args.len)?, scratch)
    }))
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
