//! The reduction of a texture.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::kernels::{reduce_finish, reduce_texels};
use super::operator::{Reduction, build_kernel};
use super::plan::check_one_result;
use crate::device::{Bytes, Device, Parameters, Result, Slice, ensure};
use crate::record::{
    Cost, Grid, Kernel, OperatorInputs, Recorder, Region, Scratch, ScratchLayout, check_workgroups,
};
use crate::tile::{CheckedExtent, CustomKernels, Operator, TextureTiles, Workspace, extra_methods};
use crate::types::{Texel, Texture, texels};

/// The reduction of a texture with texels `T` to a result `R`, with parameters `P`.
///
/// [`ReduceBuilder::texture`](crate::ReduceBuilder::texture) describes one with a built-in
/// operator. Indices count the region's texels row by row.
///
/// ```
/// use vkprim::{Gpu, Reduce, TexelFormat};
///
/// let gpu = Gpu::new()?;
/// let brightest = Reduce::max::<[f32; 3]>().texture().max_size([2, 1]).build(gpu.device())?;
/// let texels = [[1.0f32, 5.0, 2.0, 1.0], [3.0, 4.0, 0.5, 1.0]];
/// let image = gpu.upload_image(TexelFormat::RGBA32_FLOAT, [2, 1], &texels)?;
/// let (result, scratch) = (gpu.buffer(1)?, gpu.scratch(brightest.scratch())?);
/// gpu.run(|rec| brightest.record(rec, image.texture(), result.slice(), scratch.slice()))?;
/// assert_eq!(gpu.read(result.slice())?, [[3.0, 5.0, 2.0]]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TextureReduce<T, R, P = ()> {
    plan: Arc<Plan>,
    inputs: OperatorInputs,
    types: PhantomData<fn(T, P) -> R>,
}

/// The reduction without its types.
#[derive(Debug)]
struct Plan {
    texels: Kernel<reduce_texels::Args>,
    finish: Kernel<reduce_finish::Args>,
    reduction: Reduction,
    tiles: TextureTiles,
    partials: Region,
    workspace: Workspace,
}

/// The description of a [`TextureReduce`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TextureReduceBuilder<T, R, P = ()> {
    reduction: Reduction,
    /// False if it came from a description that only makes sense for buffers.
    suits_textures: bool,
    max_size: Option<[u32; 2]>,
    types: PhantomData<fn(T, P) -> R>,
}

impl TextureReduce<(), ()> {
    /// A reduction with a custom texture operator, which must be associative and commutative.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn custom<T: Texel, R: Pod, P: Pod>(
        operator: Operator<Texture<T>, R, P>,
    ) -> TextureReduceBuilder<T, R, P> {
        TextureReduceBuilder::new(Reduction::custom::<R>(operator.kernels), true)
    }
}

impl<T: Texel, R: Pod, P: Pod> TextureReduceBuilder<T, R, P> {
    pub(super) fn new(reduction: Reduction, suits_textures: bool) -> Self {
        Self { reduction, suits_textures, max_size: None, types: PhantomData }
    }

    /// The largest width and height that it will be recorded for. Required.
    pub fn max_size(mut self, size: [u32; 2]) -> Self {
        self.max_size = Some(size);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<TextureReduce<T, R, P>> {
        let reduction = self.reduction;
        ensure!(
            self.suits_textures,
            InvalidArgument,
            "fields, segments and buffer operators do not apply to a texture"
        );
        let size_class = reduction.size_class(self.max_size.map_or(0, texels));
        let (workgroup, items, columns) = device.tuned("reduce.texture", size_class, |entry| {
            let parameters = Parameters::new(device, entry, &["workgroup", "rows", "columns"])?;
            let workgroup = reduction.workgroup(&parameters)?;
            let columns = parameters.power_of_two("columns", 32, 1, workgroup)?;
            Ok((workgroup, parameters.get("rows", 16, 1, 64)?, columns))
        })?;
        let tiles = TextureTiles::new(self.max_size, columns, workgroup * items)?;
        check_workgroups(device.limits(), tiles.most())?;
        let mut layout = ScratchLayout::new(device);
        let texel = T::FORMAT.kind as u32;
        let plan = Plan {
            partials: layout.region("the tiles' results", tiles.most() * reduction.tile_bytes())?,
            texels: build_kernel!(
                device,
                reduction,
                reduce_texels { workgroup, items, columns },
                texel
            ),
            finish: reduction.finish(device, workgroup, items, tiles.most())?,
            reduction,
            tiles,
            workspace: Workspace::without_extent("reduction", layout)?,
        };
        Ok(TextureReduce { plan: plan.into(), inputs: Default::default(), types: PhantomData })
    }
}

impl<T: Texel, R: Pod> TextureReduce<T, R> {
    /// Writes the result for `texture` to the first element of `output`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        texture: Texture<T>,
        output: Slice<R>,
        scratch: Bytes,
    ) -> Result<()> {
        let (plan, Texture { view: image, origin, size, .. }) = (&*self.plan, texture);
        let mut call = plan.workspace.call(scratch)?;
        let tiles = plan.tiles.check(size)?;
        let [_, result_bytes] = CustomKernels::element_bytes::<T, R>(plan.reduction.custom);
        let target = check_one_result(&mut call, output.bytes(), result_bytes as u64)?;
        let (params, partials) = (self.inputs.pushed(), plan.partials.of(call.scratch));
        call.reads_extras(&self.inputs)?;
        rec.chain_with(c"vkprim texture reduce", &self.inputs, |rec| {
            if tiles > 0 {
                let args = reduce_texels::Args { image, partials, origin, size, tiles, params };
                rec.dispatch(&plan.texels, &args, Grid::Linear(tiles))?;
                rec.compute_barrier();
            }
            let extent =
                CheckedExtent::first(texels(size) as u32).with_placeholder(call.placeholder);
            let args =
                reduce_finish::Args { extent, partials, target, texture_tiles: tiles, params };
            rec.dispatch(&plan.finish, &args, Grid::Linear(plan.reduction.channels))
        })
    }
}

impl<T: Texel, R: Pod, P: Pod> TextureReduce<T, R, P> {
    /// The same reduction with these parameters for its custom operator, ready to record. It shares
    /// the pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<TextureReduce<T, R>> {
        Ok(TextureReduce {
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

    /// The cost for a texture of this size. A texel counts as four bytes, whatever its format.
    pub fn cost(&self, size: [u32; 2]) -> Cost {
        let size = self.plan.tiles.clamp(size);
        let tiles = self.plan.tiles.count(size);
        Cost {
            dispatches: 1 + u32::from(tiles > 0),
            data_bytes: 4 * texels(size) + size_of::<R>() as u64,
            status_bytes: 2 * tiles * self.plan.reduction.tile_bytes(),
        }
    }
}
