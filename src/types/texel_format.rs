//! The formats of images.

use std::marker::PhantomData;

use ash::vk;

use crate::device::{Error, ImageFormat, Result};

/// The format of an image whose texels shaders read as `T`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TexelFormat<T> {
    pub(crate) format: vk::Format,
    pub(crate) bytes: u64,
    texel: PhantomData<fn() -> T>,
}

macro_rules! formats {
    ($($texel:ty { $($name:ident = $format:ident, $bytes:literal;)* })*) => {$(
        impl TexelFormat<$texel> {$(
            #[doc = concat!("`VK_FORMAT_", stringify!($format), "`.")]
            pub const $name: Self =
                Self { format: vk::Format::$format, bytes: $bytes, texel: PhantomData };
        )*}
    )*};
}

formats! {
    f32 {
        R8_UNORM = R8_UNORM, 1;
        RGBA8_UNORM = R8G8B8A8_UNORM, 4;
        RGBA8_SRGB = R8G8B8A8_SRGB, 4;
        R16_UNORM = R16_UNORM, 2;
        R16_FLOAT = R16_SFLOAT, 2;
        RG16_FLOAT = R16G16_SFLOAT, 4;
        RGBA16_FLOAT = R16G16B16A16_SFLOAT, 8;
        R32_FLOAT = R32_SFLOAT, 4;
        RG32_FLOAT = R32G32_SFLOAT, 8;
        RGBA32_FLOAT = R32G32B32A32_SFLOAT, 16;
        B10G11R11_UFLOAT = B10G11R11_UFLOAT_PACK32, 4;
        D16_UNORM = D16_UNORM, 2;
        D32_FLOAT = D32_SFLOAT, 4;
    }
    u32 {
        RGBA8_UINT = R8G8B8A8_UINT, 4;
        RGBA16_UINT = R16G16B16A16_UINT, 8;
        R32_UINT = R32_UINT, 4;
    }
    i32 {
        R32_SINT = R32_SINT, 4;
    }
}

/// How kernels write a format.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Writable {
    pub in_shader: ImageFormat,
    pub channels: u32,
}

impl Writable {
    /// The fraction's bits in the first channel and in the third, if they are floats with five bits
    /// of exponent. Otherwise 0.
    pub fn small_fraction_bits(self) -> [u32; 2] {
        match self.in_shader {
            ImageFormat::R16f | ImageFormat::Rg16f | ImageFormat::Rgba16f => [10, 10],
            ImageFormat::R11fG11fB10f => [6, 5],
            _ => [0, 0],
        }
    }
}

/// The bits of a channel, for a linear, normalized format. Otherwise 0.
pub(crate) fn unorm_bits(format: vk::Format) -> u32 {
    match format {
        vk::Format::R8_UNORM | vk::Format::R8G8B8A8_UNORM => 8,
        vk::Format::R16_UNORM | vk::Format::D16_UNORM => 16,
        _ => 0,
    }
}

impl TexelFormat<f32> {
    const WRITABLE: [(Self, ImageFormat, u32); 10] = [
        (Self::R32_FLOAT, ImageFormat::R32f, 1),
        (Self::RGBA16_FLOAT, ImageFormat::Rgba16f, 4),
        (Self::RGBA32_FLOAT, ImageFormat::Rgba32f, 4),
        (Self::RGBA8_UNORM, ImageFormat::Rgba8, 4),
        (Self::R8_UNORM, ImageFormat::R8, 1),
        (Self::R16_UNORM, ImageFormat::R16, 1),
        (Self::R16_FLOAT, ImageFormat::R16f, 1),
        (Self::RG16_FLOAT, ImageFormat::Rg16f, 2),
        (Self::RG32_FLOAT, ImageFormat::Rg32f, 2),
        (Self::B10G11R11_UFLOAT, ImageFormat::R11fG11fB10f, 3),
    ];

    /// The `VkFormat` with this value. It is an error unless kernels can write it as a
    /// [`StorageImage`](crate::StorageImage).
    pub fn for_storage(format: i32) -> Result<Self> {
        Self::writable(vk::Format::from_raw(format)).map(|found| found.0)
    }

    pub(crate) fn storage(self) -> Result<Writable> {
        Self::writable(self.format).map(|(_, in_shader, channels)| Writable { in_shader, channels })
    }

    fn writable(format: vk::Format) -> Result<(Self, ImageFormat, u32)> {
        Self::WRITABLE.into_iter().find(|entry| entry.0.format == format).ok_or_else(|| {
            let all = Self::WRITABLE.map(|entry| entry.0.format);
            Error::InvalidArgument(format!("kernels cannot write {format:?}; use one of {all:?}"))
        })
    }
}
