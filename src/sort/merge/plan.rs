//! A merge without its types.

use super::tiles::{JOB_BYTES, Merging, Shape, Tiles, merge_spec};
use crate::device::ensure;
use crate::record::{Growing, Length, Region, ScratchLayout, check_max_len, check_workgroups};
use crate::sort::kernels::{merge_plan, merge_tiles};
use crate::sort::key::Order;
use crate::sort::prepare::SMALL_WORKGROUP;
use crate::sort::run::{Data, Given};
use crate::tile::{Grids, Workspace};
use crate::{Bytes, Cost, Device, Grid, Kernel, Len, Recorder, Result, Slice};

#[derive(Debug)]
pub(super) struct Plan {
    planner: Kernel<merge_plan::Args>,
    tiles: Tiles,
    order: Order,
    shape: Shape,
    max_len: u32,
    also_wanted: bool,
    jobs: Growing,
    job_count: Region,
    grids: Grids,
    pub workspace: Workspace,
}

const INPUTS: [[&str; 2]; 2] =
    [["the first keys", "the first values"], ["the second keys", "the second values"]];
const OUTPUT: [&str; 2] = ["the merged keys", "the merged values"];

impl Plan {
    pub fn new(
        device: &Device,
        order: Order,
        payload: u32,
        max_len: Option<u64>,
        also_wanted: bool,
        (planner, tiles): (merge_plan::Linked, merge_tiles::Linked),
    ) -> Result<Self> {
        let order = order.checked(None)?;
        let max_len =
            check_max_len(device, "merge", max_len, order.key_bytes().max(4 * u64::from(payload)))?;
        let shape = Shape::new(device, &order, payload, max_len)?;
        check_workgroups(device.limits(), max_len.div_ceil(shape.tile).into())?;
        let planner = planner.shader(
            device,
            merge_spec!(merge_plan, order, shape, { workgroup: SMALL_WORKGROUP }),
        )?;
        let mut layout = ScratchLayout::new(device);
        let job_bytes = move |len: u64| JOB_BYTES * len.div_ceil(shape.tile.into());
        Ok(Self {
            planner: Kernel::build(device, order.fit(device, planner)?)?,
            tiles: Tiles::new(device, &order, shape, tiles)?,
            jobs: layout.growing("the tiles' jobs", max_len, job_bytes)?,
            job_count: layout.region("the number of jobs", 4)?,
            grids: Grids::new(device, &mut layout, 1)?,
            workspace: Workspace::new("merge", layout)?,
            order,
            shape,
            max_len,
            also_wanted,
        })
    }

    pub fn cost(&self, len: u64) -> Cost {
        let (len, [key, value]) = (len.min(self.max_len.into()), self.element_bytes());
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

    /// The names of the keys and the values, with the elements that each holds.
    fn held(&self, names: [&'static str; 2], given: Given) -> Result<[(&'static str, u64); 2]> {
        let held = |name, slice: Option<Bytes>, bytes: u64| {
            let why = if bytes > 0 { "needs a slice for" } else { "was built to take none of" };
            ensure!(slice.is_some() == (bytes > 0), InvalidArgument, "this merge {why} {name}");
            Ok((name, slice.map_or(u64::MAX, |slice| slice.len() / bytes)))
        };
        let [key, value] = self.element_bytes();
        Ok([held(names[0], given.keys, key)?, held(names[1], given.values, value)?])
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
        inputs: [(Given, Len); 2],
        (to, total): (Given, Option<Slice<u32>>),
        scratch: Bytes,
    ) -> Result<()> {
        let check = |which: usize| {
            let (given, len) = inputs[which];
            len.check(self.max_len, &self.held(INPUTS[which], given)?)
        };
        let (lengths, outputs) = ([check(0)?, check(1)?], self.held(OUTPUT, to)?);
        let sum = |counts: fn(&&Length) -> bool| -> u64 {
            lengths.iter().filter(counts).map(|length| u64::from(length.capacity)).sum()
        };
        // What the host knows must fit. What only the device knows may be cut to fit, if the
        // caller learns of it.
        Len::Host(sum(|length| length.on_device.is_none())).check(self.max_len, &outputs)?;
        let most = sum(|_| true);
        let mut room = most;
        for (name, holds) in [outputs[0], outputs[1], ("max_len", self.max_len.into())] {
            ensure!(
                holds >= most || self.also_wanted,
                InvalidArgument,
                "the inputs can have {most} keys, but there is room for {holds} in {name}; give it \
                 room for all, or build with also_wanted to keep what fits and learn how many \
                 there were"
            );
            room = room.min(holds);
        }
        let total_words = self.check_total(total)?;

        let ([key, value], mut call) =
            (self.element_bytes(), self.workspace.call_up_to(scratch, room)?);
        let mut read = |which: usize| -> Result<Data> {
            let (Given { keys, values }, len) =
                (inputs[which].0, u64::from(lengths[which].capacity));
            call.reads_length(lengths[which])?;
            Ok(Data {
                keys: call.reads(INPUTS[which][0], keys.unwrap_or_default(), len * key)?,
                values: call.reads(INPUTS[which][1], values.unwrap_or_default(), len * value)?,
            })
        };
        let inputs = [read(0)?, read(1)?];
        let to = Data {
            keys: call.writes(OUTPUT[0], to.keys.unwrap_or_default(), room * key)?,
            values: call.writes(OUTPUT[1], to.values.unwrap_or_default(), room * value)?,
        };
        let total = call.writes("total", total.unwrap_or_default(), total_words)?;
        if room == 0 && total_words == 0 {
            return Ok(());
        }

        let (jobs, job_count) = (self.jobs.of(call.room), self.job_count.of(call.scratch));
        let ((grids, max_workgroups), [first, second]) =
            (self.grids.args(call.scratch), lengths.map(|length| call.given(length)));
        let most_jobs = (room as u32).div_ceil(self.shape.tile);
        let args = order_args!(merge_plan, self.order, given: first, {
            first_keys: inputs[0].keys,
            second_keys: inputs[1].keys,
            device_second_len: second.device_len,
            second_len: second.len,
            second_len_on_device: second.len_on_device,
            jobs, job_count, total, grids, max_workgroups,
            room: room as u32,
            total_words,
        });
        rec.chain(c"vkprim merge", |rec| {
            rec.dispatch(
                &self.planner,
                args,
                Grid::Linear((most_jobs + 1).div_ceil(SMALL_WORKGROUP)),
            )?;
            let per_job = if lengths.iter().any(|length| length.on_device.is_some()) {
                rec.indirect_barrier();
                self.grids.at(call.scratch, 0)?
            } else {
                rec.compute_barrier();
                Grid::Linear(most_jobs)
            };
            let job_count = call.given(Length { capacity: most_jobs, on_device: Some(job_count) });
            let held = lengths.map(|length| length.capacity);
            let merging = Merging { inputs, held, to, writes_keys: true, jobs, job_count };
            self.tiles.record(rec, &self.order, merging, per_job)
        })
    }
}
