//! Describing a pyramid, and cutting its levels into dispatches.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::kernels::constants::built_in::{MAX, MEAN, MIN};
use super::kernels::constants::geometry::TILE_SIDE;
use super::kernels::pyramid_levels;
use super::operation::{Plan, Pyramid};
use super::stage::{self, LEAST_DEPTH, MOST_DEPTH, Stage};
use crate::device::{Device, Parameters, Result};
use crate::record::{Kernel, ScratchLayout, check_workgroups};
use crate::tile::{CustomKernels, Operator, TextureTiles, Workspace};
use crate::types::{
    Texel, TexelFormat, Texture, Writable, level_count, level_size, texels, unorm_bits,
};

/// The storage images that the two variants bind. Every device has the fewer.
const FEW_IMAGES: u32 = 4;
const MANY_IMAGES: u32 = 6;
/// One level more nearly doubles the shared memory and the largest tile, and two dispatches reach
/// the top of 3840 x 2160 without it.
const FIRST_DEPTH: u32 = 5;

/// The description of a [`Pyramid`].
#[derive(Clone, Debug)]
#[must_use]
pub struct PyramidBuilder<T, P = ()> {
    pub(super) description: Description,
    types: PhantomData<fn(T, P)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Description {
    fold: Fold,
    pub format: TexelFormat<f32>,
    pub first_level: u32,
    max_size: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug)]
enum Fold {
    BuiltIn(u32),
    Custom { kernels: CustomKernels, result_bytes: u32 },
}

impl Pyramid {
    /// Each channel's minimum, rounded down into levels of this `format`. NaN is skipped.
    pub fn min<T: Texel>(format: TexelFormat<f32>) -> PyramidBuilder<T> {
        PyramidBuilder::new(Fold::BuiltIn(MIN), format)
    }

    /// Each channel's maximum, rounded up into levels of this `format`. NaN is skipped.
    pub fn max<T: Texel>(format: TexelFormat<f32>) -> PyramidBuilder<T> {
        PyramidBuilder::new(Fold::BuiltIn(MAX), format)
    }

    /// Each channel's mean, into levels of this `format`. All texels weigh the same.
    pub fn mean<T: Texel>(format: TexelFormat<f32>) -> PyramidBuilder<T> {
        PyramidBuilder::new(Fold::BuiltIn(MEAN), format)
    }

    /// A custom pyramid operator's results, into levels of this `format`.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn custom<T: Texel, R: Pod, P: Pod>(
        operator: Operator<Texture<T>, R, P>,
        format: TexelFormat<f32>,
    ) -> PyramidBuilder<T, P> {
        let kernels = operator.kernels;
        let result_bytes = CustomKernels::element_bytes::<T, R>(Some(kernels))[1] as u32;
        PyramidBuilder::new(Fold::Custom { kernels, result_bytes }, format)
    }
}

impl<T: Texel, P: Pod> PyramidBuilder<T, P> {
    fn new(fold: Fold, format: TexelFormat<f32>) -> Self {
        let description = Description { fold, format, first_level: 1, max_size: None };
        Self { description, types: PhantomData }
    }

    /// The largest width and height of the textures that it will be recorded for. Required.
    pub fn max_size(mut self, size: [u32; 2]) -> Self {
        self.description.max_size = Some(size);
        self
    }

    /// Also writes level 0, which has the texture's size, to the first of the images.
    pub fn from_level_0(mut self) -> Self {
        self.description.first_level = 0;
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Pyramid<T, P>> {
        let plan = self.description.plan(device, T::FORMAT.kind as u32)?.into();
        Ok(Pyramid { plan, inputs: Default::default(), types: PhantomData })
    }
}

/// What the stages' kernels have in common.
struct Shape {
    storage: Writable,
    variant: pyramid_levels::Variant,
    workgroup: u32,
}

impl Description {
    fn plan(&self, device: &Device, texel: u32) -> Result<Plan> {
        let (limits, storage) = (device.limits(), self.format.storage()?);
        let sizes = TextureTiles::new(self.max_size, TILE_SIDE, TILE_SIDE * TILE_SIDE)?;
        let size = self.max_size.unwrap_or_default();
        let result_bytes = match self.fold {
            Fold::BuiltIn(_) => 4 * storage.channels,
            Fold::Custom { result_bytes, .. } => result_bytes,
        };

        let images = if limits.max_storage_images < MANY_IMAGES { FEW_IMAGES } else { MANY_IMAGES };
        let fits = |&depth: &u32| {
            let slots: u32 = stage::slots(depth).iter().sum();
            slots.saturating_mul(result_bytes) <= limits.shared_bytes
        };
        let deepest = |most: u32| (LEAST_DEPTH..=most.min(MOST_DEPTH)).rfind(fits);
        let deepest = |most: u32| deepest(most).unwrap_or(LEAST_DEPTH);
        let (workgroup, first_depth) = device.tuned("pyramid", texels(size), |entry| {
            let parameters = Parameters::new(device, entry, &["workgroup", "levels"])?;
            let levels = parameters.get("levels", FIRST_DEPTH, LEAST_DEPTH, MOST_DEPTH)?;
            // Level 0 takes an image too.
            Ok((parameters.workgroup(256, 0)?, deepest(levels.min(images + self.first_level - 1))))
        })?;
        check_workgroups(limits, stage::tiles(size, 0, first_depth).into())?;

        let shape =
            Shape { storage, variant: pyramid_levels::Variant { texel, images }, workgroup };
        let mut stages = vec![Stage {
            kernel: self.kernel(device, &shape, first_depth, true)?,
            base: 0,
            depth: first_depth,
            first_level: self.first_level,
            carried: 0,
            carry_to: 0,
        }];
        let (depth, mut carry_len) = (deepest(images), 0);
        while let Some(last) = stages.last().filter(|last| last.top() + 1 < level_count(size)) {
            let kernel = match last.base {
                0 => self.kernel(device, &shape, depth, false)?,
                _ => last.kernel.clone(),
            };
            let (base, carried) = (last.top(), last.carry_to);
            carry_len += texels(level_size(size, base));
            let (first_level, carry_to) = (base + 1, carry_len as u32);
            stages.push(Stage { kernel, base, depth, first_level, carried, carry_to });
        }

        let (mut layout, result_bytes) = (ScratchLayout::new(device), result_bytes.into());
        Ok(Plan {
            stages,
            format: self.format,
            first_level: self.first_level,
            result_bytes,
            sizes,
            carry: layout.region("the pyramid's scratch", carry_len.max(1) * result_bytes)?,
            workspace: Workspace::without_extent("pyramid", layout)?,
        })
    }

    fn kernel(
        &self,
        device: &Device,
        &Shape { storage, variant, workgroup }: &Shape,
        depth: u32,
        from_texture: bool,
    ) -> Result<Kernel<pyramid_levels::Args>> {
        let (operator, custom) = match self.fold {
            Fold::BuiltIn(operator) => (operator, None),
            Fold::Custom { kernels, .. } => (MIN, Some(kernels)),
        };
        let [even_slots, odd_slots] = stage::slots(depth);
        let [small_fraction_bits, third_fraction_bits] = storage.small_fraction_bits();
        let spec = pyramid_levels::Spec {
            workgroup,
            depth,
            slots: (even_slots + odd_slots).max(1),
            odd_slots: even_slots,
            from_texture,
            copies: from_texture && self.first_level == 0,
            operator,
            channels: storage.channels,
            unorm_bits: unorm_bits(self.format.format),
            small_fraction_bits,
            third_fraction_bits,
        };
        let builtin = pyramid_levels::shader(device, variant, spec)?.precise_only_for_order();
        let form = if variant.images == FEW_IMAGES { "pyramid_few" } else { "pyramid_many" };
        let shader = CustomKernels::replace_by(custom, device, form, builtin)?;
        Kernel::build(device, shader.image_format(storage.in_shader))
    }
}
