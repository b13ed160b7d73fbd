//! Custom operators, as `vkprim export operator` compiles them.

use std::ffi::c_void;

use vkprim::Result;
use vkprim::loaded::{LoadedOperator, OperatorInputs};

use crate::data::{
    VKPRIM_TYPE_F32, VKPRIM_TYPE_F64, VKPRIM_TYPE_I32, VKPRIM_TYPE_I64, VKPRIM_TYPE_NONE,
    VKPRIM_TYPE_U32, VKPRIM_TYPE_U64, VkprimLevel, VkprimSlice, VkprimTexture, VkprimType,
    type_name,
};
use crate::pointers::{Growing, destroy, give, null, read, size_through};
use crate::result::{VkprimResult, invalid, require};

/// A custom operator, ordering, predicate or computed key. It suits any device and thread.
pub struct VkprimCustom(&'static LoadedOperator);

/// What one run gives to its custom operator. Set what its GLSL has.
#[repr(C)]
pub struct VkprimCustomInputs {
    /// `sizeof(VkprimCustomInputs)`.
    pub struct_size: usize,
    /// Its Params, which are copied. The operator's header declares their type.
    pub params: *const c_void,
    /// Their `sizeof`.
    pub params_size: usize,
    /// For `vkp_extra`.
    pub extra: VkprimSlice,
    /// For `vkp_second_extra`.
    pub second_extra: VkprimSlice,
    /// For an FFT's `vkp_texel`. It reads as floats.
    pub texture: VkprimTexture,
    /// For an FFT's `vkp_write_texel`. It has the description's image_format.
    pub image: VkprimLevel,
}

unsafe impl Growing for VkprimCustomInputs {
    const FIRST_SIZE: usize = size_through!(image);
}

/// Loads what `vkprim export operator` of this version wrote: the array in its header, or its .vkop
/// file. The library keeps one copy of each different operator until the program ends.
///
/// # Safety
/// `data` is NULL or holds `size` bytes. The operator's GLSL ends for all inputs, indexes its own
/// arrays within bounds, and uses only features that the device has enabled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_custom_load(
    data: *const c_void,
    size: usize,
    out: *mut *mut VkprimCustom,
) -> VkprimResult {
    unsafe { give(out, || LoadedOperator::new(bytes("data", data, size)?).map(VkprimCustom)) }
}

/// Destroys the handle. Operations that were made with it stay valid.
///
/// # Safety
/// `custom` is NULL, or is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_custom_destroy(custom: *mut VkprimCustom) {
    unsafe { destroy(custom) }
}

/// # Safety
/// `data` is null or holds `size` bytes for `'a`.
unsafe fn bytes<'a>(name: &str, data: *const c_void, size: usize) -> Result<&'a [u8]> {
    match size {
        0 => Ok(&[]),
        _ if data.is_null() => Err(null(name)),
        _ if size > isize::MAX as usize => Err(invalid(format!("{name} cannot have {size} bytes"))),
        _ => Ok(unsafe { std::slice::from_raw_parts(data.cast(), size) }),
    }
}

/// An operation's operator, if it has one.
pub(crate) type Custom = Option<&'static LoadedOperator>;

/// The operator that a description's member `custom` names.
pub(crate) fn custom_of(custom: *const VkprimCustom) -> Custom {
    // SAFETY: descriptions come only from a C caller, who vouches for their pointers.
    unsafe { custom.as_ref() }.map(|custom| custom.0)
}

/// Refuses a description that has an operator, and `members` that only built-in ones take.
pub(crate) fn replaces(are_zero: bool, members: &str) -> Result<()> {
    if are_zero { Ok(()) } else { Err(invalid(format!("with custom, leave {members} zero"))) }
}

/// For the macro `with_type`: the type that an operator's GLSL has settled.
pub(crate) struct Settled {
    pub custom: VkprimType,
}

impl Settled {
    /// That of its computed keys. The description's `member` may repeat it as `stated`.
    pub fn key(operator: &LoadedOperator, stated: VkprimType) -> Result<Self> {
        let found = match operator.computed_key() {
            Some("u32") => VKPRIM_TYPE_U32,
            Some("i32") => VKPRIM_TYPE_I32,
            Some("f32") => VKPRIM_TYPE_F32,
            Some("u64") => VKPRIM_TYPE_U64,
            Some("i64") => VKPRIM_TYPE_I64,
            Some("f64") => VKPRIM_TYPE_F64,
            _ => return Err(invalid("the operator computes no keys; it must be of the kind key")),
        };
        Self::checked(found, "key_type", stated)
    }

    /// That of its texels.
    pub fn texel(operator: &LoadedOperator, stated: VkprimType) -> Result<Self> {
        let found = match operator.glsl_of("Texel") {
            Some("uvec4") => VKPRIM_TYPE_U32,
            Some("ivec4") => VKPRIM_TYPE_I32,
            Some("vec4") => VKPRIM_TYPE_F32,
            _ => return Err(invalid("the operator is of a kind that reads no texture")),
        };
        Self::checked(found, "texel_type", stated)
    }

    fn checked(found: VkprimType, member: &str, stated: VkprimType) -> Result<Self> {
        if stated == VKPRIM_TYPE_NONE || stated == found {
            return Ok(Self { custom: found });
        }
        Err(invalid(format!(
            "{member} is {}, but the operator has {}",
            type_name(stated),
            type_name(found)
        )))
    }
}

impl VkprimCustomInputs {
    /// What a run's member `custom` points to, or zeros if it is null.
    pub(crate) fn of(custom: Custom, inputs: *const Self) -> Result<Self> {
        if inputs.is_null() {
            // SAFETY: all zeros are a valid value of a `Growing` struct.
            return Ok(unsafe { std::mem::zeroed() });
        }
        require(custom.is_some(), "this operation was built without custom; leave that NULL")?;
        // SAFETY: arguments come only from a C caller, who vouches for their pointers.
        unsafe { read("custom", inputs) }
    }

    pub(crate) fn params(&self) -> Result<&[u8]> {
        // SAFETY: as in `of`.
        unsafe { bytes("params", self.params, self.params_size) }
    }
}

/// What `given` takes on any operation but an FFT.
pub(crate) fn inputs(custom: Custom, pointer: *const VkprimCustomInputs) -> Result<OperatorInputs> {
    let given = VkprimCustomInputs::of(custom, pointer)?;
    let Some(operator) = custom else { return Ok(OperatorInputs::default()) };
    require(
        given.texture.view | given.image.view == 0,
        "only an FFT's operator takes a texture or an image",
    )?;
    operator.inputs(given.params()?, [given.extra.optional()?, given.second_extra.optional()?])
}
