//! The reduction of wide elements, with an invocation for each column. `columns.comp` explains it.

use super::kernels::constants::columns::FAN_BITS;
use super::kernels::reduce_columns;
use super::operator::build_kernel;
use super::request::{Request, Run};
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_workgroups};
use crate::tile::{SMALL_WORKGROUP, Shape, check_max_len, workgroups_taking_turns};

const WORKGROUP: u32 = SMALL_WORKGROUP;
/// A bound on the loop rounds for one result: a search, and the blocks of each level.
const ROUNDS: u32 = 1500;

#[derive(Debug)]
pub(super) struct Columns {
    kernel: Kernel<reduce_columns::Args>,
    request: Request,
    max_len: u32,
    width: u32,
    /// The totals of the blocks of all levels.
    partials: Growing,
    /// For the work that only the device knows.
    most_workgroups: u32,
}

/// The levels whose blocks can lie within a part of this length.
fn levels(longest: u32) -> std::ops::RangeInclusive<u32> {
    1..=longest.max(1).ilog2() / FAN_BITS
}

/// The most blocks of a level in `len` elements.
fn blocks(len: u32, level: u32) -> u32 {
    len >> (FAN_BITS * level)
}

fn all_blocks(len: u32, longest: u32) -> u64 {
    levels(longest).map(|level| u64::from(blocks(len, level))).sum()
}

impl Columns {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        request: Request,
        max_len: u32,
    ) -> Result<Self> {
        let Request { reduction, shape, .. } = request;
        // Each number has an index of its own.
        check_max_len(
            device,
            "reduction",
            Some(u64::from(max_len).saturating_mul(request.width)),
            1,
        )?;
        let (width, [stride, field]) = (request.width as u32, request.stride_and_field());
        let most_items = shape.most_parts(max_len).max(blocks(max_len, 1)).max(1) * width;
        check_workgroups(device.limits(), most_items.div_ceil(WORKGROUP).into())?;
        let (float64, storage) = (reduction.float64(device)?, reduction.format.storage as u32);
        let (block_bytes, longest) =
            (reduction.tile_bytes() * request.width, longest(shape, max_len));
        let partial_bytes =
            move |len| block_bytes * all_blocks(len as u32, longest.min(len as u32));
        Ok(Self {
            kernel: build_kernel!(
                device,
                reduction,
                reduce_columns {
                    workgroup: WORKGROUP,
                    items: 1,
                    stride,
                    field,
                    packed: false,
                    storage,
                    bands: 1,
                    width
                },
                float64
            ),
            partials: layout.growing("the blocks' results", max_len, partial_bytes)?,
            most_workgroups: workgroups_taking_turns(
                device,
                most_items.div_ceil(WORKGROUP),
                ROUNDS,
            )?,
            request,
            max_len,
            width,
        })
    }

    /// For `segments`, or else for the rows or the whole of `len` elements. The status is the most
    /// possible, but for the searches of the offsets.
    pub fn cost(&self, len: u64, segments: Option<u64>) -> Cost {
        let Request { reduction, field, result_bytes, shape, width, .. } = self.request;
        let len = len.min(self.max_len.into()) as u32;
        let parts = match segments {
            Some(segments) => segments.min(shape.most_parts(self.max_len).into()),
            None if shape == Shape::Whole => 1,
            None => len.div_ceil(shape.row_len(self.max_len)).into(),
        };
        let longest = longest(shape, len);
        Cost {
            dispatches: if parts > 0 { 1 + levels(longest).count() as u32 } else { 0 },
            data_bytes: width * (u64::from(len) * field.1 as u64 + parts * result_bytes),
            status_bytes: 2 * width * reduction.tile_bytes() * all_blocks(len, longest),
        }
    }

    pub fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { extent, source, target, scratch, .. } = run;
        let Request { shape, absolute, .. } = self.request;
        let is_whole = shape == Shape::Whole;
        let dispatch = |rec: &mut Recorder, level, count: u32| {
            let args = reduce_columns::Args {
                extent,
                source,
                partials: self.partials.of(scratch),
                target,
                level,
                is_whole: is_whole.into(),
                absolute: absolute.into(),
            };
            let most = if extent.on_device { self.most_workgroups } else { u32::MAX };
            let workgroups = (count * self.width).div_ceil(WORKGROUP).min(most);
            rec.dispatch(&self.kernel, &args, Grid::Linear(workgroups))
        };
        for level in levels(longest(shape, extent.capacity)) {
            dispatch(rec, level, blocks(extent.capacity, level))?;
            rec.compute_barrier();
        }
        dispatch(rec, 0, if is_whole { 1 } else { extent.parts() })
    }
}

/// The longest part that `len` elements can have.
fn longest(shape: Shape, len: u32) -> u32 {
    if shape.has_offsets() { len } else { shape.row_len(len) }
}
