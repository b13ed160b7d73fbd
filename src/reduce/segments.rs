//! A result for each segment or row of a buffer.

use bytemuck::Pod;

use super::Reduce;
use super::kernels::constants::inner_tiles::GUESSES;
use super::kernels::{reduce_inner_tiles, reduce_plan, reduce_segments};
use crate::device::ensure;
use crate::record::{Length, Region, with_len};
use crate::tile::{Call, Grids};
use crate::{Bytes, Cost, Grid, Kernel, Len, Recorder, Result, Segments, Slice};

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
    /// 0 for segments by offsets.
    pub row_len: u32,
    /// Whether indices count from the start of the input.
    pub absolute: bool,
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
        kernels: &Segmented,
        (input, output): (Slice<T>, Slice<R>),
        segments: Segments,
    ) -> Result<()> {
        let source_len = Len::Host(input.len()).check(self.plan.max_len, &[])?.capacity;
        let mut call = self.plan.workspace.call_up_to(scratch, source_len.into())?;
        let source = call.reads("input", input, source_len)?;
        let (length, offsets) = call.segments(segments, kernels.max_segments)?;
        check_results_fit(length, length.capacity, "segments", output.len())?;
        let target = call.writes("output", output, length.capacity)?;
        self.record_parts(rec, &call, kernels, [source, offsets, target], source_len, length)
    }

    pub(super) fn record_rows(
        &self,
        rec: &mut Recorder,
        scratch: Bytes,
        kernels: &Segmented,
        (input, output): (Slice<T>, Slice<R>),
        len: Len,
    ) -> Result<()> {
        let held = [("input", input.len())];
        let (mut call, length) =
            self.plan.workspace.call_with_length(scratch, len, self.plan.max_len, &held)?;
        let rows = length.capacity.div_ceil(kernels.row_len);
        check_results_fit(length, rows, "rows", output.len())?;
        let source = call.reads("input", input, length.capacity)?;
        let target = call.writes("output", output, rows)?;
        let slices = [source, call.unread, target];
        self.record_parts(rec, &call, kernels, slices, length.capacity, length)
    }

    /// `length` counts the segments, or the elements of the rows.
    fn record_parts(
        &self,
        rec: &mut Recorder,
        call: &Call,
        kernels: &Segmented,
        [source, offsets, target]: [Bytes; 3],
        source_len: u32,
        length: Length,
    ) -> Result<()> {
        if length.capacity == 0 {
            return Ok(());
        }
        let (params, tile) = (self.params, self.plan.tiler.tile);
        let Segmented { most_batch, row_len, .. } = *kernels;
        let (plan, partials) = (kernels.plan.of(call.scratch), self.plan.partials.of(call.room));
        let (grids, max_workgroups) = kernels.grids.args(call.scratch);
        let (per_tile, per_batch) =
            (kernels.grids.at(call.scratch, 0)?, kernels.grids.at(call.scratch, 1)?);
        // Only the device knows how much of the input the offsets cover, even for a host length.
        rec.chain(c"vkprim segmented reduce", |rec| {
            let args = with_len!(
                call.given(length),
                reduce_plan {
                    offsets,
                    plan,
                    grids,
                    source_len,
                    row_len,
                    tile,
                    most_batch,
                    max_workgroups,
                    grouping_shows: self.plan.reduction.grouping_shows().into()
                }
            );
            rec.dispatch(&kernels.planner, args, Grid::Linear(1))?;
            rec.indirect_barrier();
            if source_len >= tile {
                let args =
                    reduce_inner_tiles::Args { plan, source, offsets, partials, row_len, params };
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
                row_len,
                absolute: kernels.absolute.into(),
                params,
            };
            rec.dispatch(&kernels.segments, &args, per_batch)
        })
    }
}

/// For the `count` rows or segments, as `parts` calls them, that `length` can give.
fn check_results_fit(length: Length, count: u32, parts: &str, output_len: u64) -> Result<()> {
    let there_are = if length.on_device.is_some() { "the device may give" } else { "there are" };
    ensure!(
        u64::from(count) <= output_len,
        InvalidArgument,
        "{there_are} {count} {parts} but output holds {output_len} results"
    );
    Ok(())
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// The cost of [`Reduce::record`] for `segments` that cover `len` elements, in an input
    /// of that length. The status depends on where the segments end, and is the most possible.
    pub fn cost_of_segments(&self, len: u64, segments: u64) -> Cost {
        let Some(kernels) = &self.plan.segments else { return Cost::default() };
        let segments = segments.min(kernels.max_segments.into());
        if segments == 0 {
            return Cost::default();
        }
        let offset_bytes = if kernels.row_len == 0 { 4 } else { 0 };
        let len = len.min(self.plan.max_len.into());
        let tiles = len / u64::from(self.plan.tiler.tile);
        let probes = (segments - 1).min((GUESSES + segments.next_power_of_two().ilog2()).into());
        let per_tile = offset_bytes * probes + 2 * self.plan.reduction.tile_bytes();
        Cost {
            dispatches: 2 + u32::from(tiles > 0),
            data_bytes: len * self.plan.field_bytes + segments * size_of::<R>() as u64,
            // The plan and each segment read two offsets.
            status_bytes: 2 * offset_bytes * (segments + 1) + tiles * per_tile,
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
