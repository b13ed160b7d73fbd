//! The public pyramid.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::kernels::pyramid_levels;
use super::stage::Stage;
use crate::device::{Bytes, Result, ensure};
use crate::record::{Cost, Grid, OperatorInputs, Recorder, Region, Scratch};
use crate::tile::{TextureTiles, Workspace, extra_methods};
use crate::types::{
    StorageImage, Texel, TexelFormat, Texture, level_count, level_size, texels, unorm_bits,
};

/// Makes the mip levels of a texture with texels `T`, with a custom operator's parameters `P`.
///
/// Level `l` has Vulkan's size, `max(width >> l, 1)`, and the texture's column `x` belongs to its
/// column `x >> l`, or else to its last one. Rows go likewise, so every texel counts exactly once
/// in each level. `docs/pyramid.md` is the manual.
///
/// ```
/// use vkprim::{Gpu, Pyramid, TexelFormat};
///
/// let gpu = Gpu::new()?;
/// let depth = gpu.upload_image(TexelFormat::D32_FLOAT, [5, 1], &[0.1f32, 0.2, 0.4, 0.3, 0.9])?;
/// let farthest = Pyramid::max(TexelFormat::R32_FLOAT).max_size([5, 1]).build(gpu.device())?;
/// let hi_z = gpu.storage_image(TexelFormat::R32_FLOAT, [2, 1], 2)?;
/// let scratch = gpu.scratch(farthest.scratch())?;
/// gpu.run(|rec| farthest.record(rec, depth.texture(), hi_z.levels(), scratch.slice()))?;
/// assert_eq!(gpu.read_level::<f32>(&hi_z, 0)?, [0.2, 0.9]);
/// assert_eq!(gpu.read_level::<f32>(&hi_z, 1)?, [0.9]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pyramid<T = f32, P = ()> {
    pub(super) plan: Arc<Plan>,
    pub(super) inputs: OperatorInputs,
    pub(super) types: PhantomData<fn(T, P)>,
}

/// A pyramid without its types.
#[derive(Debug)]
pub(super) struct Plan {
    pub stages: Vec<Stage>,
    pub format: TexelFormat<f32>,
    /// The level that the caller's first image takes: 0 or 1.
    pub first_level: u32,
    pub result_bytes: u64,
    pub sizes: TextureTiles,
    /// The top level of each stage before it is rounded to the format, for the next one to read.
    pub carry: Region,
    pub workspace: Workspace,
}

impl<T: Texel> Pyramid<T> {
    /// Writes level 1 of `texture` to the first of `levels`, level 2 to the second, and so on; or
    /// from level 0, after [`from_level_0`](crate::PyramidBuilder::from_level_0). Give all levels or the first few.
    ///
    /// The texture may be another level of the same image.
    pub fn record(
        &self,
        rec: &mut Recorder,
        texture: Texture<T>,
        levels: &[StorageImage],
        scratch: Bytes,
    ) -> Result<()> {
        let (plan, Texture { view: image, origin, size, .. }) = (&*self.plan, texture);
        plan.check(size, levels)?;
        let mut call = plan.workspace.call(scratch)?;
        call.reads_extras(&self.inputs)?;
        let carry = plan.carry.of(call.scratch);
        rec.chain_with(c"vkprim pyramid", &self.inputs, |rec| {
            for (stage, wanted) in plan.stages_for(levels.len() as u32) {
                if stage.base > 0 {
                    rec.compute_barrier();
                }
                // Bindings past the last level are not written, but each needs an image.
                let level = |image: u32| {
                    let level = (stage.first_level + image).min(wanted.last_level);
                    levels[(level - plan.first_level) as usize].view()
                };
                let args = pyramid_levels::Args {
                    level_0: level(0),
                    level_1: level(1),
                    level_2: level(2),
                    level_3: level(3),
                    level_4: level(4),
                    level_5: level(5),
                    image,
                    origin,
                    size,
                    base: stage.base,
                    steps: wanted.last_level - stage.base,
                    carry,
                    carried: stage.carried,
                    carry_to: stage.carry_to,
                    carries: wanted.carries.into(),
                    source_unorm_bits: texture.format.map_or(0, unorm_bits),
                    params: self.inputs.pushed(),
                };
                rec.dispatch(&stage.kernel, &args, Grid::Linear(stage.tiles(size)))?;
            }
            Ok(())
        })
    }
}

impl<T: Texel, P: Pod> Pyramid<T, P> {
    /// The same pyramid with these parameters for its custom operator, ready to record. It shares
    /// the pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Pyramid<T>> {
        Ok(Pyramid {
            plan: self.plan.clone(),
            inputs: self.inputs.with(params)?,
            types: PhantomData,
        })
    }

    extra_methods!(inputs);

    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.plan.workspace.scratch()
    }

    /// The number of images that take all levels of a texture of this size, up to that of 1 × 1.
    pub fn levels(&self, size: [u32; 2]) -> u32 {
        self.plan.levels(size)
    }

    /// The cost of writing so many `levels` for a texture of this size. A texel of the texture
    /// counts as four bytes, whatever its format.
    pub fn cost(&self, size: [u32; 2], levels: u32) -> Cost {
        let (plan, size) = (&*self.plan, self.plan.sizes.clamp(size));
        let (mut cost, texels) = (Cost::default(), |level| texels(level_size(size, level)));
        let levels = if size.contains(&0) { 0 } else { levels.min(plan.levels(size)) };
        for (stage, wanted) in plan.stages_for(levels) {
            let written: u64 = (stage.first_level..=wanted.last_level).map(texels).sum();
            cost.dispatches += 1;
            cost.data_bytes += plan.format.bytes * written;
            match stage.base {
                0 => cost.data_bytes += 4 * texels(0),
                base => cost.status_bytes += 2 * plan.result_bytes * texels(base),
            }
        }
        cost
    }
}

/// What one call needs of a stage.
struct Wanted {
    last_level: u32,
    /// Whether another stage follows.
    carries: bool,
}

impl Plan {
    /// An image of half the size of a 1 × 1 texture still has one texel, so that gets a level 1.
    fn levels(&self, size: [u32; 2]) -> u32 {
        (level_count(size) - self.first_level).max(1)
    }

    fn stages_for(&self, levels: u32) -> impl Iterator<Item = (&Stage, Wanted)> {
        let end = self.first_level + levels;
        self.stages.iter().take_while(move |stage| stage.first_level < end).map(move |stage| {
            let last_level = stage.top().min(end - 1);
            (stage, Wanted { last_level, carries: last_level + 1 < end })
        })
    }

    fn check(&self, size: [u32; 2], levels: &[StorageImage]) -> Result<()> {
        self.sizes.check(size)?;
        ensure!(!size.contains(&0), InvalidArgument, "a texture of {size:?} has no pyramid");
        for (index, image) in levels.iter().enumerate().take(self.levels(size) as usize) {
            let level = self.first_level + index as u32;
            let (given, wanted) = (image.size(), level_size(size, level));
            let hint = match index == 0 && given == size {
                true => "; leave out the first image, or build with from_level_0",
                false => "",
            };
            ensure!(
                given == wanted,
                InvalidArgument,
                "levels[{index}] has the size {given:?}, but takes level {level} of a texture of \
                 {size:?}, which has {wanted:?}{hint}"
            );
            image.check(format_args!("levels[{index}]"), self.format)?;
        }
        ensure!(
            levels.len() <= self.levels(size) as usize,
            InvalidArgument,
            "{} levels were given, but a texture of {size:?} has only {} from level {} on",
            levels.len(),
            self.levels(size),
            self.first_level
        );
        Ok(())
    }
}
