//! Runs of equal keys, and the distinct keys.

use vkprim::{Device, Key, Result, RunSlices, Runs, Unique};

use crate::data::{VkprimLength, VkprimSlice, VkprimType, bits, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require};
use crate::vulkan::VkBool32;

/// Where runs are written. All but `count` are optional. Each key can be a run, so without
/// also_wanted they need room for as many runs as the length allows keys. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkprimRunSlices {
    /// Takes the number of runs written as a uint32_t, ready to be a device length.
    pub count: VkprimSlice,
    /// Takes a uint32_t where each run starts, and one where the last ends.
    pub offsets: VkprimSlice,
    /// Takes the first key of each run.
    pub keys: VkprimSlice,
    /// Takes the length of each run, as a uint32_t.
    pub counts: VkprimSlice,
    /// Takes a uint32_t for each key of the input: the number of its run.
    pub numbers: VkprimSlice,
    /// For shorter slices, which take the first runs that fit. Makes `count` two uint32_t: the runs
    /// written, and then all runs.
    pub also_wanted: VkBool32,
    /// Zero.
    pub reserved: u32,
}

impl VkprimRunSlices {
    pub(crate) fn get<K: Key>(self) -> Result<RunSlices<K>> {
        require(self.reserved == 0, "leave reserved zero")?;
        let runs = RunSlices::new(self.count.get()?);
        let runs = self.offsets.optional()?.into_iter().fold(runs, RunSlices::offsets);
        let runs = self.keys.optional()?.into_iter().fold(runs, RunSlices::keys);
        let runs = self.counts.optional()?.into_iter().fold(runs, RunSlices::counts);
        let runs = self.numbers.optional()?.into_iter().fold(runs, RunSlices::numbers);
        Ok(if self.also_wanted != 0 { runs.also_wanted() } else { runs })
    }
}

/// Describes the runs of neighbouring keys whose bits are equal.
#[repr(C)]
pub struct VkprimRunsInfo {
    /// `sizeof(VkprimRunsInfo)`.
    pub struct_size: usize,
    /// Any type.
    pub key_type: VkprimType,
    /// As in VkprimSortInfo.
    pub first_bit: u32,
    /// As in VkprimSortInfo.
    pub bit_count: u32,
    /// Takes -0 and +0 as one key, and every NaN as one.
    pub numpy_order: VkBool32,
    /// The most keys in one run.
    pub max_len: u64,
}

unsafe impl Growing for VkprimRunsInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// Describes the distinct keys in ascending order: the runs that the keys have once sorted.
#[repr(C)]
pub struct VkprimUniqueInfo {
    /// `sizeof(VkprimUniqueInfo)`.
    pub struct_size: usize,
    /// Any type.
    pub key_type: VkprimType,
    /// Lets it write `numbers`, which are in the input's order.
    pub inverse: VkBool32,
    /// The most keys in one run.
    pub max_len: u64,
    /// Takes -0 and +0 as one key, and every NaN as one, which comes last.
    pub numpy_order: VkBool32,
    /// Zero.
    pub reserved: u32,
}

unsafe impl Growing for VkprimUniqueInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One search for runs, or for distinct keys.
#[repr(C)]
pub struct VkprimRunsArgs {
    /// `sizeof(VkprimRunsArgs)`.
    pub struct_size: usize,
    /// Left as they are.
    pub keys: VkprimSlice,
    /// Takes what is found.
    pub runs: VkprimRunSlices,
    /// The number of keys.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimRunsArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a search for runs.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_runs_create(
    device: *const VkprimDevice,
    info: *const VkprimRunsInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.key_type, stored, K => runs::<K>(device, info)),
        )
    }
}

/// Records a search for runs.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_runs_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimRunsArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Compiles a search for distinct keys.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_unique_create(
    device: *const VkprimDevice,
    info: *const VkprimUniqueInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe {
        create(
            device,
            info,
            out,
            |device, info| with_type!(info.key_type, stored, K => unique::<K>(device, info)),
        )
    }
}

/// Records a search for distinct keys.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_unique_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimRunsArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn runs<K: Key>(device: &Device, info: &VkprimRunsInfo) -> Result<VkprimOperation> {
    let runs = Runs::keys::<K>().bits(bits::<K>(info.first_bit, info.bit_count));
    let runs = if info.numpy_order != 0 { runs.numpy_order() } else { runs };
    let runs = runs.max_len(info.max_len).build(device)?;
    let operation = VkprimOperation::growing("a search for runs", &runs, Runs::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimRunsArgs| {
        runs.record(rec, args.keys.get()?, args.runs.get()?, args.len.get()?, args.scratch.get()?)
    }))
}

fn unique<K: Key>(device: &Device, info: &VkprimUniqueInfo) -> Result<VkprimOperation> {
    require(info.reserved == 0, "leave reserved zero")?;
    let unique = Unique::keys::<K>().max_len(info.max_len);
    let unique = if info.numpy_order != 0 { unique.numpy_order() } else { unique };
    let unique = if info.inverse != 0 { unique.inverse() } else { unique }.build(device)?;
    let operation =
        VkprimOperation::growing("a search for distinct keys", &unique, Unique::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimRunsArgs| {
        unique.record(rec, args.keys.get()?, args.runs.get()?, args.len.get()?, args.scratch.get()?)
    }))
}
