//! Reductions of buffers, segments and textures.

mod builder;
mod element;
mod operator;
mod segments;
mod texels;
pub(crate) mod texture;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/reduce.rs"));
}

use std::marker::PhantomData;

pub use builder::ReduceBuilder;
use bytemuck::Pod;
pub use element::Reducible;
use kernels::{reduce_finish, reduce_tiles};
use operator::Reduction;
use segments::Segmented;
pub use texels::{TextureReduce, TextureReduceBuilder};
pub use texture::{Texel, Texture};

use crate::device::ensure;
use crate::record::{Operand, Region, check_disjoint, with_len};
use crate::scan::custom::params_of;
use crate::scan::tiler::Tiler;
use crate::{Bytes, Cost, Grid, Kernel, Len, Recorder, Result, Scratch, Slice};

/// The reduction of a buffer of `T` to a result `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too.
///
/// ```
/// use vkprim::{Gpu, Len, Reduce};
///
/// // A vertex is a position and a colour.
/// type Vertex = [f32; 7];
///
/// let gpu = Gpu::new()?;
/// let bounds = Reduce::min_max::<[f32; 3]>().field_of::<Vertex>(0).max_len(1000);
/// let bounds = bounds.build(gpu.device())?;
/// let mesh = gpu.upload(&[[0., 5., 2., 9., 9., 9., 9.], [1., 4., 3., 9., 9., 9., 9.]])?;
/// let (result, scratch) = (gpu.buffer(1)?, gpu.scratch(bounds.scratch())?);
/// gpu.run(|rec| bounds.record(rec, mesh.slice(), result.slice(), Len::Host(2), scratch.slice()))?;
/// assert_eq!(gpu.read(result.slice())?, [[[0., 4., 2.], [1., 5., 3.]]]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Reduce<T, R = T, P = ()> {
    tiles: Kernel<reduce_tiles::Args>,
    finish: Kernel<reduce_finish::Args>,
    segments: Option<Segmented>,
    reduction: Reduction,
    field_bytes: u64,
    tiler: Tiler,
    partials: Region,
    max_len: u32,
    scratch: Scratch,
    types: PhantomData<fn(T, P) -> R>,
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// Writes the result for the first `len` elements of `input` to the first element of `output`.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.record_with(rec, input, output, &(), len, scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.scratch
    }

    /// The cost of [`Reduce::record`] for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.max_len.into());
        Cost {
            dispatches: 1 + u32::from(len > 0),
            data_bytes: len * self.field_bytes + size_of::<R>() as u64,
            status_bytes: 2 * len.div_ceil(self.tiler.tile.into()) * self.reduction.tile_bytes(),
        }
    }

    /// As [`Reduce::record`], for a custom operator with parameters.
    pub fn record_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let length = len.check(self.max_len, &[("input", input.len())])?;
        let scratch = self.scratch.check("reduction", scratch)?;
        let source = input.truncate(length.capacity.into()).bytes();
        let target = check_output(output)?;
        check_disjoint(&[
            Operand::Read("input", source),
            Operand::Written("output", target),
            Operand::Written("scratch", scratch),
            Operand::Read("the length", length.on_device.unwrap_or_default()),
        ])?;
        let (params, partials) = (params_of(params)?, self.partials.of(scratch));
        let given = self.tiler.given(length, scratch);
        rec.chain(c"vkprim reduce", |rec| {
            if length.capacity > 0 {
                let per_tile = self.tiler.begin(rec, length, scratch)?;
                let args = with_len!(given, reduce_tiles { source, partials, params });
                rec.dispatch(&self.tiles, args, per_tile)?;
                rec.compute_barrier();
            }
            let args = with_len!(given, reduce_finish { partials, target, texture_tiles: 0 });
            rec.dispatch(&self.finish, args, Grid::Linear(self.reduction.channels))
        })
    }
}

/// The element of `output` that takes the result.
fn check_output<R: Pod>(output: Slice<R>) -> Result<Bytes> {
    ensure!(
        !output.is_empty(),
        InvalidArgument,
        "output is empty but the result takes {} bytes",
        size_of::<R>()
    );
    Ok(output.truncate(1).bytes())
}
