//! Element types, buffer ranges, lengths and textures. These structs never grow.
//!
//! Their values come only from a C caller, who vouches for the handles in them.

use std::ops::Range;

use bytemuck::Pod;
use vkprim::{
    Bytes, Extent, ImageView, Len, Pairs, RawBuffer, RawImageView, Result, Segments, Slice,
    StorageImage, Texel, TexelFormat, Texture,
};

use crate::result::{invalid, name_of, require};
use crate::vulkan::{VkBuffer, VkDeviceSize, VkImageLayout, VkImageView};

/// The type of a key, a number or a texel's channel.
pub type VkprimType = u32;
/// No type.
pub const VKPRIM_TYPE_NONE: VkprimType = 0;
/// `uint32_t`.
pub const VKPRIM_TYPE_U32: VkprimType = 1;
/// `int32_t`.
pub const VKPRIM_TYPE_I32: VkprimType = 2;
/// `float`.
pub const VKPRIM_TYPE_F32: VkprimType = 3;
/// `uint64_t`.
pub const VKPRIM_TYPE_U64: VkprimType = 4;
/// `int64_t`.
pub const VKPRIM_TYPE_I64: VkprimType = 5;
/// `double`.
pub const VKPRIM_TYPE_F64: VkprimType = 6;
/// An IEEE 754 binary16, as its `uint16_t`. Sums of it, and other results, are floats.
pub const VKPRIM_TYPE_F16: VkprimType = 7;
/// A bfloat16, likewise.
pub const VKPRIM_TYPE_BF16: VkprimType = 8;

/// As errors give it.
pub(crate) fn type_name(value: VkprimType) -> String {
    name_of!(
        value,
        VKPRIM_TYPE_NONE,
        VKPRIM_TYPE_U32,
        VKPRIM_TYPE_I32,
        VKPRIM_TYPE_F32,
        VKPRIM_TYPE_U64,
        VKPRIM_TYPE_I64,
        VKPRIM_TYPE_F64,
        VKPRIM_TYPE_F16,
        VKPRIM_TYPE_BF16
    )
}

/// Evaluates `$body` with `$T` as the Rust type that the field `$info.$field` names.
macro_rules! with_type {
    ($info:ident.$field:ident, any, $T:ident => $body:expr) => {
        with_type!($info.$field, "a VKPRIM_TYPE other than NONE", $T => $body,
            VKPRIM_TYPE_U32 u32, VKPRIM_TYPE_I32 i32, VKPRIM_TYPE_F32 f32,
            VKPRIM_TYPE_U64 u64, VKPRIM_TYPE_I64 i64, VKPRIM_TYPE_F64 f64)
    };
    ($info:ident.$field:ident, stored, $T:ident => $body:expr) => {
        with_type!($info.$field, any, $T => $body, halves => $body)
    };
    ($info:ident.$field:ident, any, $T:ident => $body:expr, halves => $of_halves:expr) => {
        match $info.$field {
            $crate::data::VKPRIM_TYPE_F16 | $crate::data::VKPRIM_TYPE_BF16 => {
                with_type!($info.$field, "", $T => $of_halves,
                    VKPRIM_TYPE_F16 vkprim::F16, VKPRIM_TYPE_BF16 vkprim::Bf16)
            }
            _ => with_type!($info.$field, any, $T => $body),
        }
    };
    ($info:ident.$field:ident, texel, $T:ident => $body:expr) => {
        with_type!($info.$field, "VKPRIM_TYPE_U32, I32 or F32", $T => $body,
            VKPRIM_TYPE_U32 u32, VKPRIM_TYPE_I32 i32, VKPRIM_TYPE_F32 f32)
    };
    ($info:ident.$field:ident, index, $T:ident => $body:expr) => {
        with_type!($info.$field, "VKPRIM_TYPE_U32, U64 or I64", $T => $body,
            VKPRIM_TYPE_NONE u32, VKPRIM_TYPE_U32 u32, VKPRIM_TYPE_U64 u64, VKPRIM_TYPE_I64 i64)
    };
    ($info:ident.$field:ident, real, $T:ident => $body:expr) => {
        with_type!($info.$field, "VKPRIM_TYPE_F32 or F64", $T => $body,
            VKPRIM_TYPE_F32 f32, VKPRIM_TYPE_F64 f64)
    };
    ($info:ident.$field:ident, transformed, $T:ident => $body:expr) => {
        with_type!($info.$field, "VKPRIM_TYPE_F32, F64, F16 or BF16", $T => $body,
            VKPRIM_TYPE_F32 f32, VKPRIM_TYPE_F64 f64,
            VKPRIM_TYPE_F16 vkprim::F16, VKPRIM_TYPE_BF16 vkprim::Bf16)
    };
    ($info:ident.$field:ident, $allowed:literal, $T:ident => $body:expr, $($name:ident $rust:ty),*) => {
        match $info.$field {
            $($crate::data::$name => {
                type $T = $rust;
                $body
            })*
            other => {
                let name = $crate::data::type_name(other);
                Err($crate::result::unknown(stringify!($field), name, $allowed))
            }
        }
    };
}
pub(crate) use with_type;

/// A range of a buffer with STORAGE_BUFFER usage, which lives until the commands have finished.
/// All zeros is no slice. vkprim_view gives one for a field, padded rows or an address.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkprimSlice {
    /// A buffer of the device that it is recorded on.
    pub buffer: VkBuffer,
    /// In bytes. It may be that of any element.
    pub offset: VkDeviceSize,
    /// In bytes; not VK_WHOLE_SIZE.
    pub size: VkDeviceSize,
}

impl VkprimSlice {
    pub(crate) const NONE: Self = Self { buffer: 0, offset: 0, size: 0 };

    pub(crate) fn is_given(self) -> bool {
        self.buffer != 0 || self.points_to_view()
    }

    pub(crate) fn get<T: Pod>(self) -> Result<Slice<T>> {
        Ok(self.bytes()?.cast())
    }

    pub(crate) fn optional<T: Pod>(self) -> Result<Option<Slice<T>>> {
        let slice = self.get()?;
        Ok(self.is_given().then_some(slice))
    }

    fn bytes(self) -> Result<Bytes> {
        if self.points_to_view() {
            return self.view();
        }
        let Self { buffer, offset, size } = self;
        require(size != u64::MAX, "a slice needs its size in bytes, not VK_WHOLE_SIZE")?;
        require(buffer != 0 || size == 0, "a slice has a size but no buffer")?;
        if offset.checked_add(size).is_none() {
            return Err(invalid(format!("no buffer holds {size} bytes from byte {offset}")));
        }
        // SAFETY: the caller vouches for the range.
        Ok(unsafe { Slice::from_raw(RawBuffer::from_raw(buffer), offset, size) })
    }
}

/// How many elements, segments or batch items an operation works on. Zero is valid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkprimLength {
    /// The number, if it is known when recording.
    pub host: u64,
    /// Otherwise its first `uint32_t`, read when the commands run, and clamped to what the
    /// operation and its inputs hold. An output that is too short for that many is an error,
    /// unless `also_wanted` reports what was left out.
    pub device: VkprimSlice,
}

impl VkprimLength {
    pub(crate) fn get(self) -> Result<Len> {
        let Some(slice) = self.device.optional()? else { return Ok(Len::Host(self.host)) };
        require(self.host == 0, "a length has both a host and a device value; set one")?;
        Ok(Len::Device(slice))
    }
}

/// `count` elements, or that many segments if there are `offsets`.
pub(crate) fn extent(offsets: VkprimSlice, count: VkprimLength) -> Result<Extent> {
    let count = count.get()?;
    Ok(offsets
        .optional()?
        .map_or(count.into(), |offsets| Segments::new(offsets).count(count).into()))
}

/// The bits that the members `first_bit` and `bit_count` name in a key `K`.
pub(crate) fn bits<K>(first_bit: u32, bit_count: u32) -> Range<u32> {
    match bit_count {
        0 => first_bit..8 * size_of::<K>() as u32,
        count => first_bit..first_bit.saturating_add(count),
    }
}

/// Those of the two that are given.
pub(crate) fn pairs_of<K: Pod, V: Pod>(
    keys: VkprimSlice,
    values: VkprimSlice,
) -> Result<Pairs<K, V>> {
    Ok(match (keys.is_given(), values.is_given()) {
        (true, true) => Pairs::new(keys.get()?, values.get()?),
        (false, true) => Pairs::values(values.get()?),
        (_, false) => Pairs::keys(keys.get()?),
    })
}

/// A rectangle in the first mip level of an image view.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkprimTexture {
    /// Of type 2D, with one sample, one aspect and SAMPLED usage. Its format reads as the
    /// operation's type: F32 for float, normalized, sRGB and depth formats.
    pub view: VkImageView,
    /// The rectangle's corner.
    pub origin: [u32; 2],
    /// Its width and height, within the view.
    pub size: [u32; 2],
    /// The image's layout when the commands run.
    pub layout: VkImageLayout,
    /// Ignored.
    pub padding: u32,
}

impl VkprimTexture {
    pub(crate) fn get<T: Texel>(self) -> Result<Texture<T>> {
        require(self.view != 0, "the texture has no view")?;
        let end = [0, 1].map(|axis| self.origin[axis].saturating_add(self.size[axis]));
        // SAFETY: the caller vouches for the view, and that it reaches to `end`.
        let whole = unsafe {
            Texture::new(ImageView::from_raw(RawImageView::from_raw(self.view), self.layout), end)
        };
        whole.region(self.origin, self.size)
    }
}

/// One mip level for an operation to write. This struct never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct VkprimLevel {
    /// Of type 2D, with one level, one sample, STORAGE usage and the operation's format. The level
    /// is in the layout GENERAL when the commands run.
    pub view: VkImageView,
    /// The level's width and height.
    pub size: [u32; 2],
}

impl VkprimLevel {
    pub(crate) fn get(self, format: TexelFormat<f32>) -> StorageImage {
        /// `VK_IMAGE_LAYOUT_GENERAL`.
        const GENERAL: i32 = 1;
        // SAFETY: the caller vouches for the view.
        unsafe {
            StorageImage::new(
                ImageView::from_raw(RawImageView::from_raw(self.view), GENERAL),
                format,
                self.size,
            )
        }
    }
}
