//! Pyramids of textures.

use vkprim::{Device, Pyramid, Result, Texel, TexelFormat};

use super::reduce::{
    VKPRIM_OPERATOR_MAX, VKPRIM_OPERATOR_MEAN, VKPRIM_OPERATOR_MIN, VkprimOperator, operator_name,
};
use crate::custom::{Settled, VkprimCustom, VkprimCustomInputs, custom_of, inputs, replaces};
use crate::data::{VkprimLevel, VkprimSlice, VkprimTexture, VkprimType, with_type};
use crate::device::VkprimDevice;
use crate::operation::{VkprimOperation, create, record};
use crate::pointers::{Growing, array, size_through};
use crate::recording::VkprimRecording;
use crate::result::{VkprimResult, invalid, require, unknown};
use crate::vulkan::{VkBool32, VkFormat};

/// A side of 32 bits has no more.
const MOST_LEVELS: usize = 32;

/// Describes the making of a texture's mip levels. Level l has the size max(width >> l, 1), and its
/// last column and row take the texels that an odd size leaves over.
#[repr(C)]
pub struct VkprimPyramidInfo {
    /// `sizeof(VkprimPyramidInfo)`.
    pub struct_size: usize,
    /// MIN, MAX or MEAN. A minimum is rounded down into the format, and a maximum up.
    pub op: VkprimOperator,
    /// How the texture reads: U32, I32 or F32. Integers are converted to floats.
    pub texel_type: VkprimType,
    /// Of the levels: R32_SFLOAT, R16G16B16A16_SFLOAT, R32G32B32A32_SFLOAT or R8G8B8A8_UNORM. Or,
    /// where the device stores them, R8_UNORM, R16_UNORM, R16_SFLOAT, R16G16_SFLOAT, R32G32_SFLOAT
    /// or B10G11R11_UFLOAT_PACK32.
    pub format: VkFormat,
    /// The first of the levels takes level 0, which has the texture's size, and not level 1.
    pub from_level_0: VkBool32,
    /// The largest width and height of the texture.
    pub max_size: [u32; 2],
    /// Optional. An operator of the kind pyramid, in place of op. texel_type may then be zero.
    pub custom: *const VkprimCustom,
}

unsafe impl Growing for VkprimPyramidInfo {
    const FIRST_SIZE: usize = size_through!(max_size);
}

/// One run of a pyramid.
#[repr(C)]
pub struct VkprimPyramidArgs {
    /// `sizeof(VkprimPyramidArgs)`.
    pub struct_size: usize,
    /// The texels. They may be another level of the same image.
    pub texture: VkprimTexture,
    /// All levels in turn, or the first few.
    pub levels: *const VkprimLevel,
    /// The length of `levels`.
    pub level_count: u32,
    /// As VKPRIM_MEMORY_SCRATCH says.
    pub scratch: VkprimSlice,
    /// For a custom operator that has Params or reads more; otherwise NULL.
    pub custom: *const VkprimCustomInputs,
}

unsafe impl Growing for VkprimPyramidArgs {
    const FIRST_SIZE: usize = size_through!(scratch);
}

/// Compiles a pyramid.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_pyramid_create(
    device: *const VkprimDevice,
    info: *const VkprimPyramidInfo,
    out: *mut *mut VkprimOperation,
) -> VkprimResult {
    unsafe { create(device, info, out, any_pyramid) }
}

/// Records a pyramid.
///
/// # Safety
/// As vkprim_recording_begin and the types in `args` say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_pyramid_record(
    operation: *const VkprimOperation,
    recording: *mut VkprimRecording,
    args: *const VkprimPyramidArgs,
) -> VkprimResult {
    unsafe { record(operation, recording, args) }
}

fn any_pyramid(device: &Device, info: &VkprimPyramidInfo) -> Result<VkprimOperation> {
    let Some(operator) = custom_of(info.custom) else {
        return with_type!(info.texel_type, texel, T => pyramid::<T>(device, info));
    };
    replaces(info.op == 0, "op")?;
    let texel = Settled::texel(operator, info.texel_type)?;
    with_type!(texel.custom, texel, T => pyramid::<T>(device, info))
}

fn pyramid<T: Texel>(device: &Device, info: &VkprimPyramidInfo) -> Result<VkprimOperation> {
    let format = TexelFormat::for_storage(info.format)?;
    let custom = custom_of(info.custom);
    let mut builder = match (custom, info.op) {
        // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
        (Some(operator), _) => unsafe {
            Pyramid::custom::<T, u8, ()>(operator.typed("pyramid")?, format)
        },
        (None, VKPRIM_OPERATOR_MIN) => Pyramid::min::<T>(format),
        (None, VKPRIM_OPERATOR_MAX) => Pyramid::max(format),
        (None, VKPRIM_OPERATOR_MEAN) => Pyramid::mean(format),
        (None, other) => {
            return Err(unknown("op", operator_name(other), "VKPRIM_OPERATOR_MIN, MAX or MEAN"));
        }
    };
    if info.from_level_0 != 0 {
        builder = builder.from_level_0();
    }
    let pyramid = builder.max_size(info.max_size).build(device)?;
    let operation = VkprimOperation::with_scratch("a pyramid", pyramid.scratch());
    Ok(operation.records(move |rec, args: &VkprimPyramidArgs| {
        let count = args.level_count as usize;
        if count > MOST_LEVELS {
            return Err(invalid(format!("level_count is {count}; no image has so many levels")));
        }
        // SAFETY: the caller vouches for the array.
        let given = unsafe { array(args.levels, args.level_count) }.unwrap_or_default();
        require(given.len() == count, "level_count is set, but levels is NULL")?;
        // On the stack, since recording allocates nothing.
        let levels: [_; MOST_LEVELS] = std::array::from_fn(|index| {
            // Those past the count are not used.
            given.get(index).copied().unwrap_or_default().get(format)
        });
        let pyramid = pyramid.given(inputs(custom, args.custom)?);
        pyramid.record(rec, args.texture.get()?, &levels[..count], args.scratch.get()?)
    }))
}
