//! A result for each segment of a buffer.

use bytemuck::Pod;

use super::Reduce;
use super::kernels::{reduce_inner_tiles, reduce_plan, reduce_segments};
use crate::record::{Operand, Region, check_disjoint, with_len};
use crate::scan::custom::params_of;
use crate::{Bytes, Cost, Error, Grid, Kernel, Len, Recorder, Result, Segments, Slice};

/// The probes of a tile's search among the offsets before it bisects. As in `inner_tiles.comp`.
const GUESSES: u32 = 4;

#[derive(Clone, Debug)]
pub(super) struct Segmented {
    pub planner: Kernel<reduce_plan::Args>,
    pub inner_tiles: Kernel<reduce_inner_tiles::Args>,
    pub segments: Kernel<reduce_segments::Args>,
    pub plan: Region,
    pub grids: Region,
    /// The most segments of one workgroup.
    pub most_batch: u32,
    pub max_segments: u32,
    pub max_workgroups: u32,
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// Writes the result for each of `segments` to `output`. Indices count from the start of
    /// `input`, whose length is the capacity.
    pub fn record_segments(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        self.record_segments_with(rec, input, output, &(), segments, scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The cost of [`Reduce::record_segments`] for `segments` that cover `len` elements, in an input
    /// of that length. The status depends on where the segments end, and is the most possible.
    pub fn cost_of_segments(&self, len: u64, segments: u64) -> Cost {
        let segments = segments.min(self.segments.as_ref().map_or(0, |s| s.max_segments).into());
        if segments == 0 {
            return Cost::default();
        }
        let len = len.min(self.max_len.into());
        let tiles = len / u64::from(self.tiler.tile);
        let probes = (segments - 1).min((GUESSES + segments.next_power_of_two().ilog2()).into());
        let per_tile = 4 * probes + 2 * self.reduction.tile_bytes();
        Cost {
            dispatches: 2 + u32::from(tiles > 0),
            data_bytes: len * self.field_bytes + segments * size_of::<R>() as u64,
            // The plan and each segment read two offsets.
            status_bytes: 8 * (segments + 1) + tiles * per_tile,
        }
    }

    /// As [`Reduce::record_segments`], for a custom operator with parameters.
    pub fn record_segments_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<R>,
        params: &P,
        segments: Segments,
        scratch: Bytes,
    ) -> Result<()> {
        let kernels = self.segments.as_ref().ok_or_else(|| {
            Error::InvalidArgument("this reduction was built without max_segments".into())
        })?;
        let source_len = Len::Host(input.len()).check(self.max_len, &[])?.capacity;
        let (length, offsets) = segments.check(kernels.max_segments, output.len())?;
        let scratch = self.scratch.check("reduction", scratch)?;
        let target = output.truncate(length.capacity.into()).bytes();
        check_disjoint(&[
            Operand::Read("input", input.bytes()),
            Operand::Read("offsets", offsets),
            Operand::Written("output", target),
            Operand::Written("scratch", scratch),
            Operand::Read("the number of segments", length.on_device.unwrap_or_default()),
        ])?;
        if length.capacity == 0 {
            return Ok(());
        }

        let (params, partials) = (params_of(params)?, self.partials.of(scratch));
        let source = if input.is_empty() { self.tiler.unused(scratch) } else { input.bytes() };
        let Segmented { most_batch, max_workgroups, .. } = *kernels;
        let (plan, grid) = (kernels.plan.of(scratch), kernels.grids.of(scratch));
        let (per_tile, per_batch, tile) = (grid.cast(), grid.cast().slice(3..)?, self.tiler.tile);
        // Only the device knows how much of the input the offsets cover, even for a host length.
        rec.chain(c"vkprim segmented reduce", |rec| {
            let args = with_len!(
                self.tiler.given(length, scratch),
                reduce_plan { offsets, plan, grid, source_len, tile, most_batch, max_workgroups }
            );
            rec.dispatch(&kernels.planner, args, Grid::Linear(1))?;
            rec.indirect_barrier();
            if source_len >= tile {
                let args = reduce_inner_tiles::Args { plan, source, offsets, partials, params };
                rec.dispatch(&kernels.inner_tiles, &args, Grid::Indirect(per_tile))?;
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
            rec.dispatch(&kernels.segments, &args, Grid::Indirect(per_batch))
        })
    }
}
