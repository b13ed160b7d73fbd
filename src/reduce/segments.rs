//! A result for each segment of a buffer.

use bytemuck::Pod;

use super::Reduce;
use super::kernels::constants::inner_tiles::GUESSES;
use super::kernels::{reduce_inner_tiles, reduce_plan, reduce_segments};
use crate::record::{Region, with_len};
use crate::tile::Grids;
use crate::{Bytes, Cost, Error, Grid, Kernel, Len, Recorder, Result, Segments, Slice};

#[derive(Clone, Debug)]
pub(super) struct Segmented {
    pub planner: Kernel<reduce_plan::Args>,
    pub inner_tiles: Kernel<reduce_inner_tiles::Args>,
    pub segments: Kernel<reduce_segments::Args>,
    pub plan: Region,
    pub grids: Grids,
    /// The most segments of one workgroup.
    pub most_batch: u32,
    pub max_segments: u32,
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// The same as [`Reduce::record`].
    pub fn record_segments(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        self.record(rec, input, output, segments, scratch)
    }

    pub(super) fn record_each(
        &self,
        rec: &mut Recorder,
        scratch: Bytes,
        input: Slice<T>,
        output: Slice<R>,
        segments: Segments,
    ) -> Result<()> {
        let kernels = self.plan.segments.as_ref().ok_or_else(|| {
            Error::InvalidArgument("this reduction was built without max_segments".into())
        })?;
        let source_len = Len::Host(input.len()).check(self.plan.max_len, &[])?.capacity;
        let mut call = self.plan.workspace.call_up_to(scratch, source_len.into())?;
        let source = call.reads("input", input, source_len)?;
        let (length, offsets) = call.segments(segments, kernels.max_segments, output.len())?;
        let target = call.writes("output", output, length.capacity)?;
        if length.capacity == 0 {
            return Ok(());
        }

        let (params, tile, most_batch) = (self.params, self.plan.tiler.tile, kernels.most_batch);
        let (plan, partials) = (kernels.plan.of(call.scratch), self.plan.partials.of(call.room));
        let (grids, max_workgroups) = kernels.grids.args(call.scratch);
        let (per_tile, per_batch) =
            (kernels.grids.at(call.scratch, 0)?, kernels.grids.at(call.scratch, 1)?);
        // Only the device knows how much of the input the offsets cover, even for a host length.
        rec.chain(c"vkprim segmented reduce", |rec| {
            let args = with_len!(
                call.given(length),
                reduce_plan { offsets, plan, grids, source_len, tile, most_batch, max_workgroups }
            );
            rec.dispatch(&kernels.planner, args, Grid::Linear(1))?;
            rec.indirect_barrier();
            if source_len >= tile {
                let args = reduce_inner_tiles::Args { plan, source, offsets, partials, params };
                rec.dispatch(&kernels.inner_tiles, &args, per_tile)?;
                rec.compute_barrier();
            }
            let args = reduce_segments::Args {
                plan,
                source,
                offsets,
                partials,
                target,
                source_len,
                params,
            };
            rec.dispatch(&kernels.segments, &args, per_batch)
        })
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The cost of [`Reduce::record`] for `segments` that cover `len` elements, in an input
    /// of that length. The status depends on where the segments end, and is the most possible.
    pub fn cost_of_segments(&self, len: u64, segments: u64) -> Cost {
        let segments =
            segments.min(self.plan.segments.as_ref().map_or(0, |s| s.max_segments).into());
        if segments == 0 {
            return Cost::default();
        }
        let len = len.min(self.plan.max_len.into());
        let tiles = len / u64::from(self.plan.tiler.tile);
        let probes = (segments - 1).min((GUESSES + segments.next_power_of_two().ilog2()).into());
        let per_tile = 4 * probes + 2 * self.plan.reduction.tile_bytes();
        Cost {
            dispatches: 2 + u32::from(tiles > 0),
            data_bytes: len * self.plan.field_bytes + segments * size_of::<R>() as u64,
            // The plan and each segment read two offsets.
            status_bytes: 8 * (segments + 1) + tiles * per_tile,
        }
    }

    /// The same as [`Reduce::with`], then [`Reduce::record`].
    pub fn record_segments_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        self.with(params)?.record(rec, input, output, segments, scratch)
    }
}
