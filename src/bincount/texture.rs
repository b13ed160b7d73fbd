//! The histogram of a texture.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::clear::Clear;
use super::kernels::constants::texel_map::{LOG2_LUMINANCE, LUMINANCE};
use super::kernels::{Binning, bincount_texels};
use super::pass::{PassShape, Step};
use super::problem::{Options, check_ignored, check_output};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{
    Cost, Grid, Kernel, OperatorInputs, Recorder, Region, Scratch, ScratchLayout, check_binding,
};
use crate::tile::{CustomKernels, Shape, TextureTiles, Workspace, extra_methods};
use crate::types::{Texel, Texture, texels};

/// A tile's width.
const COLUMNS: u32 = 32;

/// The float that a texel counts as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TexelMap {
    /// The first channel, or the depth.
    Red,
    /// The second channel.
    Green,
    /// The third channel.
    Blue,
    /// The fourth channel.
    Alpha,
    /// 0.2126 R + 0.7152 G + 0.0722 B.
    Luminance = LUMINANCE as isize,
    /// The base-2 logarithm of the luminance: minus infinity for black and below.
    Log2Luminance = LOG2_LUMINANCE as isize,
}

/// Counts a texture's texels in bins of a float that each is mapped to.
///
/// ```
/// use vkprim::{Bincount, Gpu, TexelFormat, TexelMap};
///
/// let gpu = Gpu::new()?;
/// let histogram = Bincount::floats(0.0..=1.0, 2).texture(TexelMap::Red).max_size([3, 1]);
/// let histogram = histogram.build(gpu.device())?;
/// let image = gpu.upload_image(TexelFormat::R32_FLOAT, [3, 1], &[0.1f32, 0.9, 1.0])?;
/// let (counts, scratch) = (gpu.buffer(2)?, gpu.scratch(histogram.scratch())?);
/// gpu.run(|rec| histogram.record(rec, image.texture(), counts.slice(), None, scratch.slice()))?;
/// assert_eq!(gpu.read(counts.slice())?, [1, 2]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TextureHistogram<T, P = ()> {
    plan: Arc<Plan>,
    inputs: OperatorInputs,
    types: PhantomData<fn(T, P)>,
}

/// The histogram without its types.
#[derive(Debug)]
struct Plan {
    kernel: Kernel<bincount_texels::Args>,
    clear: Clear,
    tiles: TextureTiles,
    shape: PassShape,
    range: [f32; 3],
    bins: u32,
    accumulate: bool,
    unwanted_count: Region,
    workspace: Workspace,
}

/// The description of a [`TextureHistogram`].
#[derive(Clone, Debug)]
#[must_use]
pub struct TextureHistogramBuilder<T, P = ()> {
    options: Options,
    map: TexelMap,
    custom: Option<CustomKernels>,
    max_size: Option<[u32; 2]>,
    types: PhantomData<fn(T, P)>,
}

impl<T: Texel, P> TextureHistogramBuilder<T, P> {
    pub(super) fn new(options: Options, map: TexelMap, custom: Option<CustomKernels>) -> Self {
        Self { options, map, custom, max_size: None, types: PhantomData }
    }

    /// The largest width and height that it will be recorded for. Required.
    pub fn max_size(mut self, size: [u32; 2]) -> Self {
        self.max_size = Some(size);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<TextureHistogram<T, P>> {
        let Options { bins, accumulate, shape, .. } = self.options;
        ensure!(
            shape == Shape::Whole,
            InvalidArgument,
            "a texture has one histogram, not rows of them"
        );
        let range = bins.check()?;
        check_binding(device, &format!("{} bins", bins.count), bins.count.saturating_mul(4))?;
        let shape = PassShape::new(device, Step::Count, false, bins.count as u32)?;
        let PassShape { workgroup, quads, slots, direct, merge, .. } = shape;
        let tiles = TextureTiles::new(self.max_size, COLUMNS, shape.tile())?;
        shape.check(device, tiles.most() as u32, 1)?;

        let spec = bincount_texels::Spec {
            workgroup,
            quads,
            slots,
            direct,
            merge,
            values: bins.values(),
            columns: COLUMNS,
            map: self.map as u32,
            ..Default::default()
        };
        let variant = bincount_texels::Variant { texel: T::FORMAT.kind as u32 };
        let builtin = bincount_texels::shader(device, variant, spec)?;
        let mut layout = ScratchLayout::new(device);
        let plan = Plan {
            kernel: Kernel::build(device, CustomKernels::replace(self.custom, device, builtin)?)?,
            clear: Clear::new(device, 4 * bins.count)?,
            unwanted_count: layout.region("the ignored texels", 4)?,
            tiles,
            shape,
            range,
            bins: bins.count as u32,
            accumulate,
            workspace: Workspace::without_extent("histogram", layout)?,
        };
        Ok(TextureHistogram { plan: plan.into(), inputs: Default::default(), types: PhantomData })
    }
}

impl<T: Texel> TextureHistogram<T> {
    /// Writes the bins to the start of `counts`, and the number of texels that fell in none to the
    /// first element of `ignored`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        texture: Texture<T>,
        counts: Slice<u32>,
        ignored: Option<Slice<u32>>,
        scratch: Bytes,
    ) -> Result<()> {
        let (plan, Texture { view: image, origin, size, .. }) = (&*self.plan, texture);
        let Plan { range, bins, .. } = *plan;
        let (tiles, params) = (plan.tiles.check(size)?, self.inputs.pushed());
        let tiles_each = plan.shape.sharing.tiles_each(tiles, 1);
        let mut call = plan.workspace.call(scratch)?;
        let (sums, wanted) =
            (check_output(&mut call, counts.bytes(), 4, bins)?, check_ignored(&mut call, ignored)?);
        let ignored = wanted.unwrap_or(plan.unwanted_count.of(call.scratch));
        call.reads_extras(&self.inputs)?;
        rec.chain_with(c"vkprim texture histogram", &self.inputs, |rec| {
            if !plan.accumulate {
                plan.clear.record(rec, &mut call, std::iter::once(sums).chain(wanted))?;
                rec.compute_barrier();
            }
            let binning = Binning { range, bins, rows: 1, ignored, ..Binning::default() };
            let args = bincount_texels::Args {
                binning,
                image,
                sums,
                origin,
                size,
                tiles,
                tiles_each,
                params,
            };
            rec.dispatch(&plan.kernel, &args, Grid::Linear(tiles.div_ceil(tiles_each)))
        })
    }
}

impl<T: Texel, P: Pod> TextureHistogram<T, P> {
    /// The same histogram with these parameters for its custom map, ready to record. It shares the
    /// pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<TextureHistogram<T>> {
        Ok(TextureHistogram {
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

    /// The number of bins.
    pub fn bins(&self) -> u64 {
        self.plan.bins.into()
    }

    /// The cost for a texture of this size, as [`Bincount::cost`](crate::Bincount::cost) counts.
    /// A texel counts as four bytes, whatever its format.
    pub fn cost(&self, size: [u32; 2]) -> Cost {
        let size = self.plan.tiles.clamp(size);
        let (texels, clears) = (texels(size), u32::from(!self.plan.accumulate));
        let atomics = self.plan.shape.most_atomics(texels, self.plan.tiles.count(size) as u32, 1);
        Cost {
            dispatches: clears + u32::from(texels > 0),
            data_bytes: 4 * texels,
            status_bytes: 4 * (u64::from(clears) * (self.bins() + 1) + atomics),
        }
    }
}
