//! Prefix scans.

use std::ffi::c_void;

use bytemuck::Pod;
use vkprim::{
    Bytes, Device, Extent, Key, Number, Recorder, Result, Scan, ScanBuilder, ScanByKey,
    ScanByKeyBuilder, Slice,
};

use super::reduce::{
    VKPRIM_OPERATOR_MAX, VKPRIM_OPERATOR_MIN, VKPRIM_OPERATOR_SUM, VkprimOperator, operator_name,
};
use crate::custom::{VkprimCustom, VkprimCustomInputs, custom_of, inputs, replaces};
use crate::data::{VkprimLength, VkprimSlice, VkprimType, extent, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, invalid, require, unknown};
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
    /// If not zero, scans each run of this many elements on its own.
    pub row_len: u64,
    /// If not zero, scans up to this many segments, each on its own.
    pub max_segments: u64,
    /// If 4 or 8, starts anew wherever a key of that many bytes changes.
    pub key_size: u64,
    /// With key_size, if not zero: the keys are floats or doubles, of which -0 and +0 are one key,
    /// and so is every NaN.
    pub numpy_order: u64,
    /// If not zero, the scan, or each of its parts, starts from a value that each run gives.
    pub with_initial: u64,
    /// Optional. An operator of the kind buffer, in place of op and element_type. It takes no key_size,
    /// and an initial value only as a slice.
    pub custom: *const VkprimCustom,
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
    /// Takes the results. Without it they replace the input, unless there are halves or keys.
    pub output: VkprimSlice,
    /// The number of elements or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// With max_segments: segment i runs from the uint32_t `offsets[i]` to `offsets[i + 1]`.
    pub offsets: VkprimSlice,
    /// With key_size: one for each element.
    pub keys: VkprimSlice,
    /// Optional, for a scan of one whole. Takes the result over all elements.
    pub total: VkprimSlice,
    /// For with_initial: a slice that holds the value, which is read when the commands run.
    pub initial: VkprimSlice,
    /// Or else the value itself, which is read now.
    pub initial_value: *const c_void,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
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
    unsafe { create(device, info, out, any_scan) }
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

impl VkprimScanArgs {
    /// `scan` with the initial value, if these arguments give one.
    fn started<S: Clone, R: Pod>(
        &self,
        scan: &S,
        at: fn(&S, R) -> S,
        from: fn(&S, Slice<R>) -> S,
    ) -> Result<S> {
        let (on_device, on_host) = (self.initial.optional()?, !self.initial_value.is_null());
        require(on_device.is_none() || !on_host, "set initial or initial_value, not both")?;
        Ok(match on_device {
            Some(slice) => from(scan, slice),
            // SAFETY: the caller vouches that it points to one result.
            None if on_host => at(scan, unsafe { self.initial_value.cast::<R>().read_unaligned() }),
            None => scan.clone(),
        })
    }
}

type InPlace<T, R> = fn(&Scan<T, R>, &mut Recorder, Slice<T>, Extent, Bytes) -> Result<()>;

fn any_scan(device: &Device, info: &VkprimScanInfo) -> Result<VkprimOperation> {
    if let Some(operator) = custom_of(info.custom) {
        replaces(
            info.op | info.element_type == 0 && info.key_size == 0,
            "op, element_type and key_size",
        )?;
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        let builder = unsafe { Scan::custom::<u8, u8, ()>(operator.typed("buffer")?) };
        let in_place: InPlace<u8, u8> =
            match operator.glsl_of("Element") == operator.glsl_of("Result") {
                true => |scan, rec, data, extent, scratch| {
                    scan.record_in_place(rec, data, extent, scratch)
                },
                false => |_, _, _, _, _| {
                    Err(invalid(
                        "the operator's Element is not its Result, so the scan needs an output",
                    ))
                },
            };
        return scan(device, info, shaped(info, builder), in_place);
    }
    with_type!(info.element_type, any,
        T => scan(device, info, describe::<T>(info)?, |scan, rec, data, extent, scratch| {
            scan.record_in_place(rec, data, extent, scratch)
        }),
        halves => scan(device, info, describe::<f32>(info)?.stored_as::<T>(), |_, _, _, _, _| {
            Err(invalid("a scan of halves gives floats, and needs an output"))
        })
    )
}

fn describe<T: Number>(info: &VkprimScanInfo) -> Result<ScanBuilder<T>> {
    let builder = match info.op {
        VKPRIM_OPERATOR_SUM => Scan::sum::<T>(),
        VKPRIM_OPERATOR_MIN => Scan::min(),
        VKPRIM_OPERATOR_MAX => Scan::max(),
        other => {
            return Err(unknown("op", operator_name(other), "VKPRIM_OPERATOR_SUM, MIN or MAX"));
        }
    };
    Ok(shaped(info, builder))
}

fn shaped<T: Pod>(info: &VkprimScanInfo, mut builder: ScanBuilder<T>) -> ScanBuilder<T> {
    if info.exclusive != 0 {
        builder = builder.exclusive();
    }
    if info.with_initial != 0 {
        builder = builder.with_initial();
    }
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.max_segments != 0 {
        builder = builder.max_segments(info.max_segments);
    }
    builder.max_len(info.max_len)
}

fn scan<T: Pod, R: Pod>(
    device: &Device,
    info: &VkprimScanInfo,
    builder: ScanBuilder<T, R>,
    in_place: InPlace<T, R>,
) -> Result<VkprimOperation> {
    require(info.numpy_order == 0 || info.key_size != 0, "numpy_order needs a key_size")?;
    // Without numpy_order, floats are equal if their bits are, so they stand for any keys.
    let scan = match info.key_size {
        0 => builder.build(device)?,
        4 => return by_key(device, info, builder.by_key::<f32>()),
        8 => return by_key(device, info, builder.by_key::<f64>()),
        other => return Err(invalid(format!("key_size is {other}; it must be 0, 4 or 8"))),
    };
    let custom = custom_of(info.custom);
    let operation = VkprimOperation::growing("a scan", &scan, Scan::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimScanArgs| {
        require(!args.keys.is_given(), "this scan has no keys; build it with key_size")?;
        let (input, extent, scratch) =
            (args.input.get()?, extent(args.offsets, args.len)?, args.scratch.get()?);
        require(
            custom.is_none() || args.initial_value.is_null(),
            "with custom, give initial in place of initial_value",
        )?;
        let scan = scan.given(inputs(custom, args.custom)?);
        let scan = args.started(&scan, Scan::starting_at, Scan::starting_from)?;
        let scan =
            args.total.optional()?.map_or_else(|| scan.clone(), |total| scan.total_to(total));
        match args.output.optional()? {
            Some(output) => scan.record(rec, input, output, extent, scratch),
            None => in_place(&scan, rec, input, extent, scratch),
        }
    }))
}

fn by_key<K: Key, T: Pod, R: Pod>(
    device: &Device,
    info: &VkprimScanInfo,
    builder: ScanByKeyBuilder<K, T, R>,
) -> Result<VkprimOperation> {
    let scan = if info.numpy_order != 0 { builder.numpy_order() } else { builder }.build(device)?;
    let operation = VkprimOperation::growing("a scan by key", &scan, ScanByKey::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimScanArgs| {
        require(
            !args.offsets.is_given() && !args.total.is_given(),
            "a scan by key has no offsets or total",
        )?;
        let (keys, input, output) = (args.keys.get()?, args.input.get()?, args.output.get()?);
        inputs(None, args.custom)?;
        let scan = args.started(&scan, ScanByKey::starting_at, ScanByKey::starting_from)?;
        scan.record(rec, keys, input, output, args.len.get()?, args.scratch.get()?)
    }))
}
