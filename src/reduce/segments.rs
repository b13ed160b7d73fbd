//! A result for each segment of a buffer.

use bytemuck::Pod;

use super::Reduce;
use super::kernels::{reduce_inner_tiles, reduce_segments};
use crate::device::ensure;
use crate::record::{Operand, check_disjoint, with_len};
use crate::scan::custom::params_of;
use crate::scan::tiler::Tiler;
use crate::{Bytes, Error, Grid, Kernel, Len, Recorder, Result, Slice};

#[derive(Clone, Debug)]
pub(super) struct Segments {
    pub inner_tiles: Kernel<reduce_inner_tiles::Args>,
    pub segments: Kernel<reduce_segments::Args>,
    /// Its tile is the segments of one workgroup.
    pub batches: Tiler,
    pub max_segments: u32,
}

impl<T: Pod, R: Pod> Reduce<T, R> {
    /// Writes the result for elements `offsets[i]..offsets[i + 1]` of `input` to `output[i]`, for
    /// each of `segments`. Indices count from the start of `input`.
    ///
    /// Offsets past the input are clamped. If they decrease, the results are unspecified, but
    /// nothing outside the slices is touched.
    pub fn record_segments(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        offsets: Slice<u32>,
        output: Slice<R>,
        segments: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.record_segments_with(rec, input, offsets, output, &(), segments, scratch)
    }
}

impl<T: Pod, R: Pod, P: Pod> Reduce<T, R, P> {
    /// As [`Reduce::record_segments`], for a custom operator with parameters.
    #[expect(clippy::too_many_arguments)]
    pub fn record_segments_with(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        offsets: Slice<u32>,
        output: Slice<R>,
        params: &P,
        segments: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let kernels = self.segments.as_ref().ok_or_else(|| {
            Error::InvalidArgument("this reduction was built without max_segments".into())
        })?;
        let source_len = Len::Host(input.len()).check(self.max_len, &[])?.capacity;
        if let Len::Host(count) = segments {
            let (most, held) = (kernels.max_segments, offsets.len());
            ensure!(
                count <= most.into(),
                InvalidArgument,
                "there are {count} segments but the reduction was built for {most}; raise max_segments"
            );
            ensure!(
                count == 0 || count < held,
                InvalidArgument,
                "{count} segments need one more offset than that, but offsets holds {held}"
            );
        }
        let room = [("offsets", offsets.len().saturating_sub(1)), ("output", output.len())];
        let length = segments.check(kernels.max_segments, &room)?;
        let scratch = self.scratch.check("reduction", scratch)?;
        let offsets = offsets.truncate(u64::from(length.capacity) + 1).bytes();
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
        let given = kernels.batches.given(length, scratch);
        let source = if input.is_empty() { self.tiler.unused(scratch) } else { input.bytes() };
        let (batch, inner_tiles) = (kernels.batches.tile, source_len / self.tiler.tile);
        rec.chain(c"vkprim segmented reduce", |rec| {
            let per_batch = kernels.batches.prepare(rec, length, scratch)?;
            let args = with_len!(
                given,
                reduce_inner_tiles { source, offsets, partials, source_len, params }
            );
            rec.dispatch(&kernels.inner_tiles, args, Grid::Linear(inner_tiles))?;
            if length.on_device.is_some() {
                rec.indirect_barrier();
            } else if inner_tiles > 0 {
                rec.compute_barrier();
            }
            let args = with_len!(
                given,
                reduce_segments { source, offsets, partials, target, source_len, batch, params }
            );
            rec.dispatch(&kernels.segments, args, per_batch)
        })
    }
}
