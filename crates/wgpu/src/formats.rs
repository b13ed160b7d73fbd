//! wgpu's texture formats as vkprim's.

use vkprim::{Error, Result, TexelFormat};
use wgpu::TextureFormat;

pub(crate) fn storage_format(format: TextureFormat) -> Result<TexelFormat<f32>> {
    Ok(match format {
        TextureFormat::R8Unorm => TexelFormat::R8_UNORM,
        TextureFormat::Rgba8Unorm => TexelFormat::RGBA8_UNORM,
        TextureFormat::R16Unorm => TexelFormat::R16_UNORM,
        TextureFormat::R16Float => TexelFormat::R16_FLOAT,
        TextureFormat::Rg16Float => TexelFormat::RG16_FLOAT,
        TextureFormat::Rgba16Float => TexelFormat::RGBA16_FLOAT,
        TextureFormat::R32Float => TexelFormat::R32_FLOAT,
        TextureFormat::Rg32Float => TexelFormat::RG32_FLOAT,
        TextureFormat::Rgba32Float => TexelFormat::RGBA32_FLOAT,
        TextureFormat::Rg11b10Ufloat => TexelFormat::B10G11R11_UFLOAT,
        _ => {
            return Err(Error::Unsupported(format!(
                "vkprim cannot write {format:?}; use a format such as R32Float or Rgba16Float"
            )));
        }
    })
}
