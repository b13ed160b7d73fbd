//! Bincount, and histograms of buffers and textures.

use vkprim::{
    Bincount, BincountBuilder, Device, Number, Result, Summation, Texel, TexelMap, Weight,
};

use crate::custom::{Settled, VkprimCustom, VkprimCustomInputs, custom_of, inputs, replaces};
use crate::data::{
    VKPRIM_TYPE_F32, VKPRIM_TYPE_I32, VKPRIM_TYPE_I64, VKPRIM_TYPE_NONE, VKPRIM_TYPE_U32,
    VKPRIM_TYPE_U64, VkprimLength, VkprimSlice, VkprimTexture, VkprimType, type_name, with_type,
};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, require, unknown};
use crate::vulkan::VkBool32;

/// Describes a bincount or histogram. Its result has the same bits on every run and device.
#[repr(C)]
pub struct VkprimBincountInfo {
    /// `sizeof(VkprimBincountInfo)`.
    pub struct_size: usize,
    /// U32, I32, U64 or I64: a value is its own bin. F32: the bins are equal parts of the range.
    pub value_type: VkprimType,
    /// Any type, to add weights; NONE to count as uint32_t.
    pub weight_type: VkprimType,
    /// For F32: the lower and upper end. The last bin includes the upper.
    pub range: [f32; 2],
    /// For F32: puts values outside the range in the first or last bin. NaN is still ignored.
    pub clamp: VkBool32,
    /// Gives float sums the same bits for any permutation of the input, and is faster. Otherwise
    /// they equal a plain CPU loop's.
    pub order_free: VkBool32,
    /// Adds to the outputs, in place of overwriting them.
    pub accumulate: VkBool32,
    /// The number of bins.
    pub bins: u64,
    /// Must be zero.
    pub reserved: u64,
    /// The most values, of all rows.
    pub max_len: u64,
    /// Gives each run of this many values bins of its own. Zero means one row. For padded rows,
    /// give the values as a view.
    pub row_len: u64,
    /// The weights of each value, and the sums of each bin. Zero means 1.
    pub width: u64,
}

unsafe impl Growing for VkprimBincountInfo {
    const FIRST_SIZE: usize = size_through!(max_len);
}

/// One run of a bincount.
#[repr(C)]
pub struct VkprimBincountArgs {
    /// `sizeof(VkprimBincountArgs)`.
    pub struct_size: usize,
    /// The values.
    pub values: VkprimSlice,
    /// `width` for each value, if there is a weight_type.
    pub weights: VkprimSlice,
    /// Takes the bins of each row in turn.
    pub output: VkprimSlice,
    /// Optional. Takes the number of values that have no bin, as a uint32_t.
    pub ignored: VkprimSlice,
    /// The number of values, of all rows.
    pub len: VkprimLength,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
}

unsafe impl Growing for VkprimBincountArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// The float that a texel counts as.
pub type VkprimTexelMap = u32;
/// The first channel, or the depth.
pub const VKPRIM_TEXEL_RED: VkprimTexelMap = 0;
/// The second channel.
pub const VKPRIM_TEXEL_GREEN: VkprimTexelMap = 1;
/// The third channel.
pub const VKPRIM_TEXEL_BLUE: VkprimTexelMap = 2;
/// The fourth channel.
pub const VKPRIM_TEXEL_ALPHA: VkprimTexelMap = 3;
/// 0.2126 R + 0.7152 G + 0.0722 B.
pub const VKPRIM_TEXEL_LUMINANCE: VkprimTexelMap = 4;
/// The base-2 logarithm of the luminance: minus infinity for black and below.
pub const VKPRIM_TEXEL_LOG2_LUMINANCE: VkprimTexelMap = 5;

/// Describes the histogram of a texture.
#[repr(C)]
pub struct VkprimTextureHistogramInfo {
    /// `sizeof(VkprimTextureHistogramInfo)`.
    pub struct_size: usize,
    /// U32, I32 or F32.
    pub texel_type: VkprimType,
    /// What is counted.
    pub map: VkprimTexelMap,
    /// The lower and upper end. The last bin includes the upper.
    pub range: [f32; 2],
    /// Puts values outside the range in the first or last bin. NaN is still ignored.
    pub clamp: VkBool32,
    /// Adds to the outputs, in place of overwriting them.
    pub accumulate: VkBool32,
    /// The largest width and height.
    pub max_size: [u32; 2],
    /// The number of bins.
    pub bins: u64,
    /// Optional. An operator of the kind texel-map, in place of map. texel_type may then be zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimTextureHistogramInfo {
    const FIRST_SIZE: usize = size_through!(bins);
}

/// One run of a texture's histogram.
#[repr(C)]
pub struct VkprimTextureHistogramArgs {
    /// `sizeof(VkprimTextureHistogramArgs)`.
    pub struct_size: usize,
    /// The texels.
    pub texture: VkprimTexture,
    /// Takes a uint32_t for each bin.
    pub output: VkprimSlice,
    /// Optional. Takes the number of texels that have no bin, as a uint32_t.
    pub ignored: VkprimSlice,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimTextureHistogramArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a bincount, or the histogram of a buffer.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_bincount_create(
    device: *const VkprimDevice,
    info: *const VkprimBincountInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, bincount) }
}

/// Records a bincount.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_bincount_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimBincountArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

/// Compiles the histogram of a texture.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_texture_histogram_create(
    device: *const VkprimDevice,
    info: *const VkprimTextureHistogramInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, of_any_texture) }
}

/// Records the histogram of a texture.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_texture_histogram_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimTextureHistogramArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn bincount(device: &Device, info: &VkprimBincountInfo) -> Result<VkprimOperation> {
    require(
        info.value_type == VKPRIM_TYPE_F32 || (info.clamp == 0 && info.range == [0.0; 2]),
        "range and clamp apply only to values of VKPRIM_TYPE_F32",
    )?;
    match info.value_type {
        VKPRIM_TYPE_U32 => of_values(device, info, Bincount::values::<u32>(info.bins)),
        VKPRIM_TYPE_I32 => of_values(device, info, Bincount::values::<i32>(info.bins)),
        // A negative value has no bin, as a large unsigned one has none.
        VKPRIM_TYPE_U64 | VKPRIM_TYPE_I64 => {
            of_values(device, info, Bincount::values::<u64>(info.bins))
        }
        VKPRIM_TYPE_F32 => of_values(device, info, floats(info.range, info.bins, info.clamp)),
        other => {
            Err(unknown("value_type", type_name(other), "VKPRIM_TYPE_U32, I32, U64, I64 or F32"))
        }
    }
}

fn floats([low, high]: [f32; 2], bins: u64, clamp: VkBool32) -> BincountBuilder<f32> {
    let builder = Bincount::floats(low..=high, bins);
    if clamp != 0 { builder.clamp() } else { builder }
}

fn of_values<V: Number>(
    device: &Device,
    info: &VkprimBincountInfo,
    builder: BincountBuilder<V>,
) -> Result<VkprimOperation> {
    require(info.reserved == 0, "reserved must be zero; for rows, set row_len")?;
    let mut builder = builder.max_len(info.max_len);
    if info.row_len != 0 {
        builder = builder.row_len(info.row_len);
    }
    if info.order_free != 0 {
        builder = builder.summation(Summation::OrderFree);
    }
    if info.accumulate != 0 {
        builder = builder.accumulate();
    }
    if info.weight_type != VKPRIM_TYPE_NONE {
        let width = info.width.max(1);
        return with_type!(info.weight_type, stored,
            W => weighted(device, builder.weights::<W>().width(width)));
    }
    require(info.width == 0, "width needs a weight_type")?;
    let bincount = builder.build(device)?;
    let operation =
        VkprimOperation::growing("a bincount", &bincount, vkprim::Bincount::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimBincountArgs| {
        require(!args.weights.is_given(), "this bincount has no weights; set weight_type")?;
        let (values, counts) = (args.values.get()?, args.output.get()?);
        let (ignored, len) = (args.ignored.optional()?, args.len.get()?);
        bincount.record(rec, values, counts, ignored, len, args.scratch.get()?)
    }))
}

fn weighted<V: Number, W: Weight>(
    device: &Device,
    builder: BincountBuilder<V, W>,
) -> Result<VkprimOperation> {
    let bincount = builder.build(device)?;
    let operation =
        VkprimOperation::growing("a bincount", &bincount, vkprim::Bincount::scratch_for);
    Ok(operation.records(move |rec, args: &VkprimBincountArgs| {
        require(args.weights.is_given(), "this bincount has a weight_type, and needs weights")?;
        let (values, weights, sums) = (args.values.get()?, args.weights.get()?, args.output.get()?);
        let (ignored, len) = (args.ignored.optional()?, args.len.get()?);
        bincount.record_weighted(rec, values, weights, sums, ignored, len, args.scratch.get()?)
    }))
}

fn of_any_texture(device: &Device, info: &VkprimTextureHistogramInfo) -> Result<VkprimOperation> {
    let Some(operator) = custom_of(info.custom) else {
        return with_type!(info.texel_type, texel, T => of_texture::<T>(device, info));
    };
    replaces(info.map == 0, "map")?;
    let texel = Settled::texel(operator, info.texel_type)?;
    with_type!(texel.custom, texel, T => of_texture::<T>(device, info))
}

fn of_texture<T: Texel>(
    device: &Device,
    info: &VkprimTextureHistogramInfo,
) -> Result<VkprimOperation> {
    let map = match info.map {
        VKPRIM_TEXEL_RED => TexelMap::Red,
        VKPRIM_TEXEL_GREEN => TexelMap::Green,
        VKPRIM_TEXEL_BLUE => TexelMap::Blue,
        VKPRIM_TEXEL_ALPHA => TexelMap::Alpha,
        VKPRIM_TEXEL_LUMINANCE => TexelMap::Luminance,
        VKPRIM_TEXEL_LOG2_LUMINANCE => TexelMap::Log2Luminance,
        other => return Err(unknown("map", other, "a VKPRIM_TEXEL map")),
    };
    let mut builder = floats(info.range, info.bins, info.clamp);
    if info.accumulate != 0 {
        builder = builder.accumulate();
    }
    let custom = custom_of(info.custom);
    let builder = match custom {
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        Some(operator) => unsafe { builder.texture_with::<T, ()>(operator.typed("texel_map")?) },
        None => builder.texture::<T>(map),
    };
    let histogram = builder.max_size(info.max_size).build(device)?;
    let operation = VkprimOperation::with_scratch("a texture histogram", histogram.scratch());
    Ok(operation.records(move |rec, args: &VkprimTextureHistogramArgs| {
        let (texture, counts) = (args.texture.get()?, args.output.get()?);
        let histogram = histogram.given(inputs(custom, args.custom)?);
        histogram.record(rec, texture, counts, args.ignored.optional()?, args.scratch.get()?)
    }))
}
