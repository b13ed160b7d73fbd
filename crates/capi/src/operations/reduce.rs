//! Reductions of buffers, segments and textures.

use bytemuck::Pod;
use vkprim::{
    Device, Half, Key, Reduce, ReduceBuilder, ReduceByKey, Reducible, Result, Texel, TextureReduce,
    TextureReduceBuilder,
};

use super::runs::VkprimRunSlices;
use crate::custom::{Settled, VkprimCustom, VkprimCustomInputs, custom_of, inputs, replaces};
use crate::data::{VkprimLength, VkprimSlice, VkprimTexture, VkprimType, extent, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, invalid, name_of, require, unknown};

/// How elements combine, each channel on its own. Minima and maxima skip NaN.
pub type VkprimOperator = u32;
/// The sum. Integers wrap.
pub const VKPRIM_OPERATOR_SUM: VkprimOperator = 0;
/// The minimum.
pub const VKPRIM_OPERATOR_MIN: VkprimOperator = 1;
/// The maximum.
pub const VKPRIM_OPERATOR_MAX: VkprimOperator = 2;
/// The sum, with 32-bit integers giving 64 bits.
pub const VKPRIM_OPERATOR_WIDE_SUM: VkprimOperator = 3;
/// The mean, as a float as wide as the input's type. An empty input gives NaN.
pub const VKPRIM_OPERATOR_MEAN: VkprimOperator = 4;
/// The minimum of each channel, then the maximum of each.
pub const VKPRIM_OPERATOR_MIN_MAX: VkprimOperator = 5;
/// The first index of the minimum, as a uint32_t; UINT32_MAX if there is none.
pub const VKPRIM_OPERATOR_ARGMIN: VkprimOperator = 6;
/// The first index of the maximum, likewise.
pub const VKPRIM_OPERATOR_ARGMAX: VkprimOperator = 7;

/// As errors give it.
pub(super) fn operator_name(op: VkprimOperator) -> String {
    name_of!(
        op,
        VKPRIM_OPERATOR_SUM,
        VKPRIM_OPERATOR_MIN,
        VKPRIM_OPERATOR_MAX,
        VKPRIM_OPERATOR_WIDE_SUM,
        VKPRIM_OPERATOR_MEAN,
        VKPRIM_OPERATOR_MIN_MAX,
        VKPRIM_OPERATOR_ARGMIN,
        VKPRIM_OPERATOR_ARGMAX
    )
}

/// Describes the reduction of a buffer.
#[repr(C)]
pub struct VkprimReduceInfo {
    /// `sizeof(VkprimReduceInfo)`.
    pub struct_size: usize,
    /// Any operator.
    pub op: VkprimOperator,
    /// Any type. Adding doubles needs VKPRIM_FEATURE_FLOAT64.
    pub element_type: VkprimType,
    /// The numbers in one element, up to 4. Zero means 1.
    pub channels: u64,
    /// The most elements in one run.
    pub max_len: u64,
    /// If not zero, reduces up to this many segments, each on its own. Not with row_len.
    pub max_segments: u64,
    /// If not zero, reduces each run of this many elements on its own.
    pub row_len: u64,
    /// If 4 or 8, reduces each run of equal keys of that many bytes. It takes one channel; for
    /// more, set width.
    pub key_size: u64,
    /// If not zero, ARGMIN and ARGMAX count from the start of the input. Otherwise they count from
    /// the start of their row, segment or run.
    pub absolute: u64,
    /// With key_size, if not zero: the keys are floats or doubles, of which -0 and +0 are one key,
    /// and so is every NaN.
    pub numpy_order: u64,
    /// Makes each element a run of this many, whose columns are reduced each on its own. Each result
    /// is as many. Lengths and offsets count whole runs. Zero means 1.
    pub width: u64,
    /// Optional. An operator of the kind buffer, in place of op, element_type and channels. It takes no
    /// key_size: reduce the offsets that vkprim_runs_record writes.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimReduceInfo {
    const FIRST_SIZE: usize = size_through!(max_segments);
}

/// One run of a reduction.
#[repr(C)]
pub struct VkprimReduceArgs {
    /// `sizeof(VkprimReduceArgs)`.
    pub struct_size: usize,
    /// The elements.
    pub input: VkprimSlice,
    /// Takes the result, or one for each row, segment or run.
    pub output: VkprimSlice,
    /// With max_segments: segment i runs from the uint32_t `offsets[i]` to `offsets[i + 1]`.
    pub offsets: VkprimSlice,
    /// The number of elements or, with offsets, of segments.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// With key_size: one for each element.
    pub keys: VkprimSlice,
    /// With key_size: takes the runs.
    pub runs: VkprimRunSlices,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimReduceArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Describes the reduction of a texture.
#[repr(C)]
pub struct VkprimTextureReduceInfo {
    /// `sizeof(VkprimTextureReduceInfo)`.
    pub struct_size: usize,
    /// Any operator. Indices count the rectangle's texels row by row.
    pub op: VkprimOperator,
    /// U32, I32 or F32.
    pub texel_type: VkprimType,
    /// How many of the first channels are reduced, up to 4. Zero means 1.
    pub channels: u64,
    /// The largest width and height.
    pub max_size: [u32; 2],
    /// Optional. An operator of the kind texture, in place of op and channels. texel_type may then be
    /// zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimTextureReduceInfo {
    const FIRST_SIZE: usize = size_through!(max_size);
}

/// One run of a texture's reduction.
#[repr(C)]
pub struct VkprimTextureReduceArgs {
    /// `sizeof(VkprimTextureReduceArgs)`.
    pub struct_size: usize,
    /// The texels.
    pub texture: VkprimTexture,
    /// Takes the result.
    pub output: VkprimSlice,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimTextureReduceArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles the reduction of a buffer.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_reduce_create(
    device: *const VkprimDevice,
    info: *const VkprimReduceInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, of_buffer) }
}

/// Records the reduction of a buffer.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_reduce_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimReduceArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Compiles the reduction of a texture.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_texture_reduce_create(
    device: *const VkprimDevice,
    info: *const VkprimTextureReduceInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, of_texture) }
}

/// Records the reduction of a texture.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_texture_reduce_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimTextureReduceArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Calls `$build` with the element type that has `$info.channels` of `$T`.
macro_rules! with_channels {
    ($build:ident::<$T:ty>($device:ident, $info:ident)) => {
        match $info.channels {
            0 | 1 => $build::<$T>($device, $info),
            2 => $build::<[$T; 2]>($device, $info),
            3 => $build::<[$T; 3]>($device, $info),
            4 => $build::<[$T; 4]>($device, $info),
            other => Err(too_many_channels(other)),
        }
    };
}

/// Evaluates `$body` with `$builder` as the reduction of `$E`s by `$op`.
macro_rules! with_operator {
    ($op:expr, $E:ty, $builder:ident => $body:expr) => {
        with_operator!($op, $E, $builder => $body,
            VKPRIM_OPERATOR_SUM sum, VKPRIM_OPERATOR_MIN min, VKPRIM_OPERATOR_MAX max,
            VKPRIM_OPERATOR_WIDE_SUM wide_sum, VKPRIM_OPERATOR_MEAN mean,
            VKPRIM_OPERATOR_MIN_MAX min_max, VKPRIM_OPERATOR_ARGMIN argmin,
            VKPRIM_OPERATOR_ARGMAX argmax)
    };
    ($op:expr, $E:ty, $builder:ident => $body:expr, $($name:ident $method:ident),*) => {
        match $op {
            $($name => {
                let $builder = Reduce::$method::<$E>();
                $body
            })*
            other => Err(unknown("op", other, "a VKPRIM_OPERATOR")),
        }
    };
}

fn of_buffer(device: &Device, info: &VkprimReduceInfo) -> Result<VkprimOperation> {
    fn of<E: Reducible>(device: &Device, info: &VkprimReduceInfo) -> Result<VkprimOperation> {
        with_operator!(info.op, E, builder => buffer(device, info, builder))
    }
    fn keyed<E: Reducible>(device: &Device, info: &VkprimReduceInfo) -> Result<VkprimOperation> {
        with_operator!(info.op, E, builder => by_key(device, info, builder))
    }
    require(info.numpy_order == 0 || info.key_size != 0, "numpy_order needs a key_size")?;
    if let Some(operator) = custom_of(info.custom) {
        let built_in = u64::from(info.op | info.element_type) | info.channels | info.key_size;
        replaces(built_in == 0, "op, element_type, channels and key_size")?;
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        return buffer(device, info, unsafe {
            Reduce::custom::<u8, u8, ()>(operator.typed("buffer")?)
        });
    }
    if info.key_size != 0 {
        require(info.channels <= 1, "a reduction by key takes one channel")?;
    }
    with_type!(info.element_type, any,
        T => match info.key_size {
            0 => with_channels!(of::<T>(device, info)),
            _ => keyed::<T>(device, info),
        },
        halves => of_halves::<T>(device, info)
    )
}

fn of_halves<H: Half>(device: &Device, info: &VkprimReduceInfo) -> Result<VkprimOperation> {
    macro_rules! of {
        ($E:ty, $build:ident) => {
            with_operator!(info.op, $E, builder => $build(device, info, builder.stored_as::<H>()))
        };
    }
    match info.channels {
        _ if info.key_size != 0 => of!(f32, by_key),
        0 | 1 => of!(f32, buffer),
        2 => of!([f32; 2], buffer),
        3 => of!([f32; 3], buffer),
        4 => of!([f32; 4], buffer),
        other => Err(too_many_channels(other)),
    }
}

fn too_many_channels(channels: u64) -> vkprim::Error {
    invalid(format!("channels is {channels}; the most is 4"))
}

fn of_texture(device: &Device, info: &VkprimTextureReduceInfo) -> Result<VkprimOperation> {
    fn of<E: Reducible<Channel: Texel>>(
        device: &Device,
        info: &VkprimTextureReduceInfo,
    ) -> Result<VkprimOperation> {
        with_operator!(info.op, E, builder => texture(device, info, builder.texture()))
    }
    if let Some(operator) = custom_of(info.custom) {
        replaces(info.op == 0 && info.channels == 0, "op and channels")?;
        let texel = Settled::texel(operator, info.texel_type)?;
        // SAFETY: as in `of_buffer`.
        return with_type!(texel.custom, texel,
            T => texture(device, info, unsafe { TextureReduce::custom::<T, u8, ()>(operator.typed("texture")?) }));
    }
    with_type!(info.texel_type, texel, T => with_channels!(of::<T>(device, info)))
}

fn shaped<E: Pod, R: Pod>(
    info: &VkprimReduceInfo,
    mut builder: ReduceBuilder<E, R>,
) -> ReduceBuilder<E, R> {
    if info.max_segments != 0 {
        builder = builder.max_segments(info.max_segments);
    }
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.absolute != 0 {
        builder = builder.absolute();
    }
    builder.width(info.width.max(1)).max_len(info.max_len)
}

fn buffer<E: Pod, R: Pod>(
    device: &Device,
    info: &VkprimReduceInfo,
    builder: ReduceBuilder<E, R>,
) -> Result<VkprimOperation> {
    let (reduce, custom) = (shaped(info, builder).build(device)?, custom_of(info.custom));
    let operation = VkprimOperation::growing("a reduction", &reduce, vkprim::Reduce::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimReduceArgs| {
        require(!args.keys.is_given(), "this reduction has no keys; build it with key_size")?;
        let (input, output) = (args.input.get()?, args.output.get()?);
        let reduce = reduce.given(inputs(custom, args.custom)?);
        reduce.record(rec, input, output, extent(args.offsets, args.len)?, args.scratch.get()?)
    }))
}

fn by_key<E: Pod, R: Pod>(
    device: &Device,
    info: &VkprimReduceInfo,
    builder: ReduceBuilder<E, R>,
) -> Result<VkprimOperation> {
    fn keyed<K: Key, E: Pod, R: Pod>(
        device: &Device,
        info: &VkprimReduceInfo,
        builder: ReduceBuilder<E, R>,
    ) -> Result<VkprimOperation> {
        let builder = builder.by_key::<K>();
        let builder = if info.numpy_order != 0 { builder.numpy_order() } else { builder };
        builder.build(device).map(operation)
    }
    fn operation<K: Key, E: Pod, R: Pod>(reduce: ReduceByKey<K, E, R>) -> VkprimOperation {
        let operation =
            VkprimOperation::growing("a reduction by key", &reduce, ReduceByKey::scratch_for);
        operation.records(move |rec, args: &VkprimReduceArgs| {
            require(!args.offsets.is_given(), "a reduction by key finds its own offsets")?;
            inputs(None, args.custom)?;
            let (keys, input, output) = (args.keys.get()?, args.input.get()?, args.output.get()?);
            reduce.record(
                rec,
                keys,
                input,
                output,
                args.runs.get()?,
                args.len.get()?,
                args.scratch.get()?,
            )
        })
    }
    // Without numpy_order, floats are equal if their bits are, so they stand for any keys.
    match info.key_size {
        4 => keyed::<f32, E, R>(device, info, shaped(info, builder)),
        8 => keyed::<f64, E, R>(device, info, shaped(info, builder)),
        other => Err(invalid(format!("key_size is {other}; it must be 0, 4 or 8"))),
    }
}

fn texture<T: Texel, R: Pod>(
    device: &Device,
    info: &VkprimTextureReduceInfo,
    builder: TextureReduceBuilder<T, R>,
) -> Result<VkprimOperation> {
    let (reduce, custom) = (builder.max_size(info.max_size).build(device)?, custom_of(info.custom));
    let operation = VkprimOperation::with_scratch("a texture reduction", reduce.scratch());
    Ok(operation.records(move |rec, args: &VkprimTextureReduceArgs| {
        let reduce = reduce.given(inputs(custom, args.custom)?);
        reduce.record(rec, args.texture.get()?, args.output.get()?, args.scratch.get()?)
    }))
}
