//! Reductions of buffers, segments and textures.

mod builder;
mod element;
mod operator;
mod segments;
#[cfg(feature = "standalone")]
mod slices;
mod texels;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/reduce.rs"));
}

use std::marker::PhantomData;
use std::sync::Arc;

pub use builder::ReduceBuilder;
use bytemuck::Pod;
pub use element::Reducible;
use kernels::{reduce_finish, reduce_tiles};
use operator::Reduction;
use segments::Segmented;
pub use texels::{TextureReduce, TextureReduceBuilder};

use crate::device::{Class, ensure, is_among};
use crate::record::{Growing, with_len};
use crate::tile::{Call, Params, Tiler, Workspace, mismatched_extent, params_of};
use crate::{Bytes, Cost, Extent, Grid, Kernel, Len, Recorder, Result, Scratch, Slice};

pub(crate) const CLASSES: &[Class] = &[Class {
    name: "reduce",
    revision: 1,
    has: |rest| is_among(rest, &[&["buffer", "texture", "custom"]]),
}];

/// The reduction of a buffer of `T` to a result `R`, with a custom operator's parameters `P`.
///
/// The same input, device and tuning give the same bits, for floats too. A row or segment has
/// the bits that it would have as an input of its own, wherever it stands.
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
    plan: Arc<Plan>,
    params: Params,
    types: PhantomData<fn(T, P) -> R>,
}

/// A reduction without its types.
#[derive(Debug)]
struct Plan {
    tiles: Kernel<reduce_tiles::Args>,
    finish: Kernel<reduce_finish::Args>,
    segments: Option<Segmented>,
    reduction: Reduction,
    field_bytes: u64,
    tiler: Tiler,
    partials: Growing,
    max_len: u32,
    workspace: Workspace,
}

impl Plan {
    fn rows(&self) -> Option<&Segmented> {
        self.segments.as_ref().filter(|kernels| kernels.row_len > 0)
    }
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// Writes the result for the first `len` elements of `input` to the first element of `output`.
    /// `extent` is that [`Len`], or else [`Segments`](crate::Segments): then each one's result goes
    /// to `output` in turn, and the length of `input` is the capacity. With a `row_len` each row's
    /// result goes there. `output` must hold as many results as there can be.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        extent: impl Into<Extent>,
        scratch: Bytes,
    ) -> Result<()> {
        match (extent.into(), &self.plan.segments) {
            (Extent::First(len), None) => self.record_first(rec, scratch, input, output, len),
            (Extent::First(len), Some(kernels)) if kernels.row_len > 0 => {
                self.record_rows(rec, scratch, kernels, (input, output), len)
            }
            (Extent::Segments(segments), Some(kernels)) if kernels.row_len == 0 => {
                self.record_each(rec, scratch, kernels, (input, output), segments)
            }
            _ => Err(mismatched_extent()),
        }
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The same reduction with these parameters for its custom operator, ready to record. It shares
    /// the pipelines, and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Reduce<T, R>> {
        Ok(Reduce { plan: self.plan.clone(), params: params_of(params)?, types: PhantomData })
    }

    /// The working memory that one run needs.
    pub fn scratch(&self) -> Scratch {
        self.plan.workspace.scratch
    }

    /// The scratch for a length up to `len`; see [`Scratch`].
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.plan.workspace.scratch_for(len)
    }

    /// The cost of [`Reduce::record`] for a host length. A device length can add one dispatch.
    pub fn cost(&self, len: u64) -> Cost {
        let len = len.min(self.plan.max_len.into());
        if let Some(rows) = self.plan.rows() {
            return self.cost_of_segments(len, len.div_ceil(rows.row_len.into()));
        }
        Cost {
            dispatches: 1 + u32::from(len > 0),
            data_bytes: len * self.plan.field_bytes + size_of::<R>() as u64,
            status_bytes: 2
                * len.div_ceil(self.plan.tiler.tile.into())
                * self.plan.reduction.tile_bytes(),
        }
    }

    /// The same as [`Reduce::with`], then [`Reduce::record`].
    pub fn record_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.with(params)?.record(rec, input, output, len, scratch)
    }
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    fn record_first(
        &self,
        rec: &mut Recorder,
        scratch: Bytes,
        input: Slice<T>,
        output: Slice<R>,
        len: Len,
    ) -> Result<()> {
        let (plan, params) = (&*self.plan, self.params);
        let held = [("input", input.len())];
        let (mut call, length) =
            plan.workspace.call_with_length(scratch, len, plan.max_len, &held)?;
        let source = call.reads("input", input, length.capacity)?;
        let target = check_output(&mut call, output)?;
        let (given, partials) = (call.given(length), plan.partials.of(call.room));
        rec.chain(c"vkprim reduce", |rec| {
            if length.capacity > 0 {
                let per_tile = plan.tiler.begin(rec, &call, length)?;
                let args = with_len!(given, reduce_tiles { source, partials, params });
                rec.dispatch(&plan.tiles, args, per_tile)?;
                rec.compute_barrier();
            }
            let args = with_len!(given, reduce_finish { partials, target, texture_tiles: 0 });
            rec.dispatch(&plan.finish, args, Grid::Linear(plan.reduction.channels))
        })
    }
}

/// The element of `output` that takes the result.
fn check_output<R: Pod>(call: &mut Call, output: Slice<R>) -> Result<Bytes> {
    ensure!(
        !output.is_empty(),
        InvalidArgument,
        "output is empty but the result takes {} bytes",
        size_of::<R>()
    );
    call.writes("output", output, 1u32)
}
