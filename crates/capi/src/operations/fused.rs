//! The custom operator of a transform or a convolution.

use vkprim::fft::{LoadedEnd, LoadedExtra};
use vkprim::loaded::{LoadedOperator, LoadedParams};
use vkprim::{Operator, Result, StorageImage, TexelFormat, Texture};

use crate::custom::{VkprimCustom, VkprimCustomInputs, custom_of};
use crate::result::require;
use crate::vulkan::VkFormat;

/// What a description says of it.
#[derive(Clone, Copy)]
pub(super) struct Fused {
    operator: &'static LoadedOperator,
    pub image_format: Option<TexelFormat<f32>>,
}

/// What a run gives to it.
pub(super) struct Given {
    pub params: LoadedParams,
    pub extra: Option<LoadedExtra>,
    pub texture: Option<Texture<f32>>,
    pub image: Option<StorageImage>,
}

impl Fused {
    pub fn of(
        custom: *const VkprimCustom,
        image_format: VkFormat,
        reserved: u32,
    ) -> Result<Option<Self>> {
        require(reserved == 0, "leave reserved zero")?;
        require(image_format == 0 || !custom.is_null(), "image_format is for a custom operator")?;
        let image_format =
            (image_format != 0).then(|| TexelFormat::for_storage(image_format)).transpose()?;
        Ok(custom_of(custom).map(|operator| Self { operator, image_format }))
    }

    /// For a transform of `T`s, which takes and gives so many of them for each point.
    pub fn operator<T: vkprim::fft::Real>(
        self,
        reals: [usize; 2],
    ) -> Result<Operator<LoadedEnd, LoadedEnd, LoadedParams>> {
        self.operator.for_fft::<T>(reals)
    }

    pub fn given(self, inputs: *const VkprimCustomInputs) -> Result<Given> {
        let inputs = VkprimCustomInputs::of(Some(self.operator), inputs)?;
        self.operator.extra("SecondExtra", inputs.second_extra.optional()?)?;
        let extra = self.operator.extra("Extra", inputs.extra.optional()?)?;
        let format = self.image_format.filter(|_| inputs.image.view != 0);
        require(
            format.is_some() || inputs.image.view == 0,
            "an image needs the description's image_format",
        )?;
        Ok(Given {
            params: self.operator.params(inputs.params()?)?,
            extra: extra.map(|(slice, bytes)| LoadedExtra(slice, bytes)),
            texture: (inputs.texture.view != 0).then(|| inputs.texture.get()).transpose()?,
            image: format.map(|format| inputs.image.get(format)),
        })
    }
}

/// A transform or a convolution with all that is [`Given`]. They share these methods, but no trait.
macro_rules! with_given {
    ($ready:expr, $given:expr) => {{
        let given: $crate::operations::fused::Given = $given;
        let mut ready = $ready.with(&given.params)?;
        if let Some(extra) = given.extra {
            ready = ready.using(extra);
        }
        if let Some(texture) = given.texture {
            ready = ready.using(texture);
        }
        given.image.map_or_else(|| ready.clone(), |image| ready.using(image))
    }};
}
pub(super) use with_given;
