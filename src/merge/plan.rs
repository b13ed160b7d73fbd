//! A merge without its types.

use super::kernels::merge_plan;
use super::tiles::{JOB_BYTES, MergeKernel, MergeShape, MergeTiles, Merging};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{
    Cost, Grid, Growing, Kernel, Len, Recorder, Region, ScratchLayout, check_workgroups,
};
use crate::tile::{
    CheckedExtent, Column, Grids, Order, SMALL_WORKGROUP, Shape, Workspace, check_host_len,
    check_max_len,
};
use crate::types::PairSlices;

#[derive(Debug)]
pub(super) struct Plan {
    planner: Kernel<merge_plan::Args>,
    tiles: MergeTiles,
    order: Order,
    shape: MergeShape,
    also_wanted: bool,
    jobs: Growing,
    job_count: Region,
    grids: Grids,
    pub workspace: Workspace,
}

const INPUTS: [[&str; 2]; 2] = [["first keys", "first values"], ["second keys", "second values"]];
const OUTPUT: [&str; 2] = ["merged keys", "merged values"];

impl Plan {
    pub fn new(
        device: &Device,
        order: Order,
        payload: u32,
        max_len: Option<u64>,
        also_wanted: bool,
        (planner, tiles): (merge_plan::Linked, MergeKernel),
    ) -> Result<Self> {
        let order = order.checked(None)?;
        let max_len =
            check_max_len(device, "merge", max_len, order.key_bytes().max(4 * u64::from(payload)))?;
        let shape = MergeShape::new(device, &order, payload, max_len)?;
        check_workgroups(device.limits(), max_len.div_ceil(shape.tile).into())?;
        let planner = planner
            .shader(device, merge_plan::Spec { tile: shape.tile, workgroup: SMALL_WORKGROUP })?;
        let mut layout = ScratchLayout::new(device);
        let job_bytes = move |len: u64| JOB_BYTES * len.div_ceil(shape.tile.into());
        Ok(Self {
            planner: order.kernel(device, planner)?,
            tiles: MergeTiles::new(device, &order, shape, tiles)?,
            jobs: layout.growing("the tiles' jobs", max_len, job_bytes)?,
            job_count: layout.region("the number of jobs", 4)?,
            grids: Grids::new(device, &mut layout, 1)?,
            workspace: Workspace::new("merge", layout, Shape::Whole, max_len)?,
            order,
            shape,
            also_wanted,
        })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let (len, [key, value]) = (len.min(self.workspace.max_len.into()), self.element_bytes());
        // Each step of a search for a cut reads two keys.
        let per_job = 2 * JOB_BYTES + 2 * key * u64::from(len.max(1).ilog2());
        Cost {
            dispatches: if len > 0 { 2 } else { 0 },
            data_bytes: 2 * len * (key + value),
            status_bytes: len.div_ceil(self.shape.tile.into()) * per_job,
        }
    }

    fn element_bytes(&self) -> [u64; 2] {
        [self.order.key_bytes(), 4 * u64::from(self.shape.payload)]
    }

    fn columns(&self, names: [&'static str; 2], slices: PairSlices) -> Result<[Column; 2]> {
        let [key, value] = self.element_bytes();
        let keys = Column::new("merge", names[0], slices.keys, key)?;
        Ok([keys, Column::new("merge", names[1], slices.values, value)?])
    }

    /// The keys that the output takes. What the host knows must fit. What only the device knows may
    /// be cut to fit, if the caller learns of it.
    fn output_len(&self, extents: [CheckedExtent; 2], to: [Column; 2]) -> Result<u32> {
        let (max_len, outputs) = (self.workspace.max_len, to.map(Column::len));
        let known = extents.iter().filter(|extent| !extent.on_device);
        check_host_len(known.map(|extent| u64::from(extent.len)).sum(), max_len, &outputs)?;
        let most: u64 = extents.iter().map(|extent| u64::from(extent.len)).sum();
        let mut output_len = most;
        for (name, holds) in [outputs[0], outputs[1], ("max_len", max_len.into())] {
            ensure!(
                holds >= most || self.also_wanted,
                InvalidArgument,
                "the inputs can have {most} keys, but there is room for {holds} in {name}; give it \
                 room for all, or build with also_wanted to keep what fits and learn how many \
                 there were"
            );
            output_len = output_len.min(holds);
        }
        Ok(output_len as u32)
    }

    /// The numbers that are written to `total`.
    fn check_total(&self, total: Option<Slice<u32>>) -> Result<u32> {
        let Some(total) = total else {
            let why = "a merge with also_wanted writes its counts to a total; call total_to";
            ensure!(!self.also_wanted, InvalidArgument, "{why}");
            return Ok(0);
        };
        let words = 1 + u32::from(self.also_wanted);
        ensure!(!total.is_empty(), InvalidArgument, "total is empty but must hold one element");
        ensure!(
            total.len() >= words.into(),
            InvalidArgument,
            "total holds one element, and also_wanted writes two"
        );
        Ok(words)
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        inputs: [(PairSlices, Len); 2],
        (to, total): (PairSlices, Option<Slice<u32>>),
        scratch: Bytes,
    ) -> Result<()> {
        let check = |which: usize| -> Result<_> {
            let (slices, len) = inputs[which];
            let columns = self.columns(INPUTS[which], slices)?;
            let (max_len, lens) = (self.workspace.max_len, columns.map(Column::len));
            Ok((columns, CheckedExtent::new(len.into(), Shape::Whole, max_len, &lens)?))
        };
        let ((first_columns, first), (second_columns, second)) = (check(0)?, check(1)?);
        let to = self.columns(OUTPUT, to)?;
        let (output_len, total_words) =
            (self.output_len([first, second], to)?, self.check_total(total)?);

        let mut call = self.workspace.call_up_to(scratch, output_len.into())?;
        let (first, second) = (call.reads_extent(first)?, call.reads_extent(second)?);
        let inputs = [
            call.reads_pairs(first_columns, first.len)?,
            call.reads_pairs(second_columns, second.len)?,
        ];
        let to = call.writes_pairs(to, output_len)?;
        let total = call.writes("total", total.unwrap_or_default(), total_words)?;
        if output_len == 0 && total_words == 0 {
            return Ok(());
        }

        let (jobs, job_count) = (self.jobs.of(call.scratch), self.job_count.of(call.scratch));
        let (grids, max_workgroups) = self.grids.args(call.scratch);
        let most_jobs = output_len.div_ceil(self.shape.tile);
        let args = merge_plan::Args {
            order: self.order.words(),
            extent: first,
            second,
            first_keys: inputs[0].keys,
            second_keys: inputs[1].keys,
            jobs,
            job_count,
            total,
            grids,
            max_workgroups,
            output_len,
            total_words,
        };
        rec.chain(c"vkprim merge", |rec| {
            let per_cut = Grid::Linear((most_jobs + 1).div_ceil(SMALL_WORKGROUP));
            rec.dispatch(&self.planner, &args, per_cut)?;
            let per_job = if first.on_device || second.on_device {
                rec.indirect_barrier();
                self.grids.at(call.scratch, 0)?
            } else {
                rec.compute_barrier();
                Grid::Linear(most_jobs)
            };
            let job_count = CheckedExtent::of_counter(job_count.cast(), most_jobs)?;
            let input_lens = [first.len, second.len];
            let merging = Merging { inputs, input_lens, to, writes_keys: true, jobs, job_count };
            self.tiles.record(rec, &self.order, merging, per_job)
        })
    }
}
