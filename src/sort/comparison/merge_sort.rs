//! Merge sort: each tile in shared memory, and then rounds that each double the runs' length.

use crate::device::{Bytes, Device, Result};
use crate::merge::{JOB_BYTES, MergeKernel, MergeShape, MergeTiles, Merging};
use crate::record::{Cost, Grid, Growing, Kernel, Recorder, ScratchLayout, check_loops};
use crate::sort::kernels::constants::state::STATE_LONG_TILES_AT;
use crate::sort::kernels::{merge_blocks, merge_cuts, merge_table};
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::tile::{CheckedExtent, SMALL_WORKGROUP, Tiler};
use crate::types::Data;

/// The kernels for one size of key.
#[derive(Clone, Copy)]
pub(crate) struct SortKernels(merge_blocks::Linked, merge_cuts::Linked, MergeKernel);

impl SortKernels {
    pub const fn new(key_words: u32) -> Self {
        Self(
            merge_blocks::link(merge_blocks::Variant { key_words }),
            merge_cuts::link(merge_cuts::Variant { key_words }),
            MergeKernel::new(key_words),
        )
    }
}

#[derive(Debug)]
pub(in crate::sort) struct MergeSort {
    table: Kernel<merge_table::Args>,
    blocks: Kernel<merge_blocks::Args>,
    cuts: Kernel<merge_cuts::Args>,
    tiles: MergeTiles,
    /// A workgroup for each job.
    tiler: Tiler,
    sizes: Sizes,
    jobs: Growing,
    /// The data alternate between these and the result. The last takes the result's turn for keys
    /// that are no part of it.
    spare: [Growing; 3],
}

#[derive(Clone, Copy, Debug)]
struct Sizes {
    tile: u32,
    /// `None` for segments by offsets.
    row_len: Option<u32>,
    /// Segments up to this long are not its own.
    longest_skipped: u32,
}

impl Sizes {
    /// The most jobs in `len` keys.
    fn jobs(self, len: u32) -> u32 {
        let tiles = |len: u32| len.div_ceil(self.tile);
        match self.row_len {
            None => len / self.tile + len / (self.longest_skipped + 1),
            Some(row) => len / row * tiles(row) + tiles(len % row),
        }
    }

    /// For segments of up to `longest`.
    fn rounds(self, longest: u32) -> u32 {
        longest.div_ceil(self.tile).next_power_of_two().ilog2()
    }
}

impl MergeSort {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        longest_skipped: u32,
        SortKernels(blocks, cuts, tiles): SortKernels,
    ) -> Result<Self> {
        let (order, max_len) = (&problem.order, problem.max_len);
        let shape @ MergeShape { workgroup, tile, payload } =
            MergeShape::new(device, order, problem.value_words, max_len)?;
        let row_len = (!problem.shape.has_offsets()).then(|| problem.row_len());
        let sizes = Sizes { tile, row_len, longest_skipped };
        check_loops(device, (sizes.jobs(max_len) / SMALL_WORKGROUP + 2 * SMALL_WORKGROUP).into())?;
        let table = merge_table::Spec { workgroup: SMALL_WORKGROUP };
        let blocks =
            blocks.shader(device, merge_blocks::Spec { tile: shape.tile, workgroup, payload })?;
        let cuts =
            cuts.shader(device, merge_cuts::Spec { tile: shape.tile, workgroup: SMALL_WORKGROUP })?;
        let job_bytes = move |len| JOB_BYTES * u64::from(sizes.jobs(len as u32));
        Ok(Self {
            table: Kernel::build(device, merge_table::shader(device, Default::default(), table)?)?,
            blocks: order.kernel(device, blocks.in_place())?,
            cuts: order.kernel(device, cuts)?,
            tiles: MergeTiles::new(device, order, shape, tiles)?,
            tiler: Tiler::new(device, layout, sizes.jobs(max_len), 1)?,
            jobs: layout.growing("the tiles' jobs", max_len, job_bytes)?,
            spare: [
                problem.per_key(layout, "the keys", true, problem.key_bytes())?,
                problem.per_key(layout, "the values", true, problem.value_bytes())?,
                problem.per_key(layout, "the keys", !problem.writes_keys(), problem.key_bytes())?,
            ],
            sizes,
        })
    }

    /// If all of `len` keys are in segments of the greatest length.
    pub fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let (longest, jobs) = (problem.longest.min(len), self.sizes.jobs(len));
        let (rounds, element) =
            (self.sizes.rounds(longest), problem.key_bytes() + problem.value_bytes());
        let bytes =
            problem.input_bytes() + 2 * u64::from(rounds) * element + problem.result_bytes();
        // Each step of a search for a cut reads two keys.
        let per_job = 2 * JOB_BYTES + 2 * problem.key_bytes() * u64::from(longest.ilog2());
        Cost {
            dispatches: 2 + u32::from(jobs > 1) + 2 * rounds,
            data_bytes: u64::from(len) * bytes,
            status_bytes: u64::from(jobs) * u64::from(rounds + 1) * per_job,
        }
    }

    /// `state` was prepared, with its barrier.
    pub fn record(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        run: &Run,
        state: Bytes,
    ) -> Result<()> {
        let (Sizes { tile, longest_skipped, .. }, extent) = (self.sizes, run.extent);
        let capacity = extent.capacity;
        let (jobs, most_jobs) = (self.jobs.of(run.scratch), self.sizes.jobs(capacity));
        let args = merge_table::Args { extent, state, jobs, tile, longest_skipped, most_jobs };
        rec.dispatch(&self.table, &args, Grid::Linear(extent.parts().div_ceil(SMALL_WORKGROUP)))?;
        rec.compute_barrier();
        let counter = state.cast().slice(STATE_LONG_TILES_AT..)?;
        let job_count = CheckedExtent::of_counter(counter, most_jobs)?;
        let per_job = self.tiler.begin(rec, run.scratch, job_count)?;

        let [keys, values, unwanted_keys] = self.spare.map(|region| region.of(run.scratch));
        let spare = Data { keys, values };
        let result =
            if problem.writes_keys() { run.to } else { Data { keys: unwanted_keys, ..run.to } };
        let args = &merge_blocks::Args {
            order: problem.order.words(),
            extent: job_count,
            source_keys: run.from.keys,
            source_values: run.from.values,
            target_keys: result.keys,
            target_values: result.values,
            spare_keys: spare.keys,
            spare_values: spare.values,
            jobs,
            makes_indices: problem.makes_indices.into(),
            absolute: problem.absolute.into(),
        };
        rec.dispatch(&self.blocks, args, per_job)?;
        for rounds_left in (1..=self.sizes.rounds(problem.longest.min(capacity))).rev() {
            let (from, to) = if rounds_left % 2 == 1 { (spare, result) } else { (result, spare) };
            rec.compute_barrier();
            let args = &merge_cuts::Args {
                order: problem.order.words(),
                extent: job_count,
                source_keys: from.keys,
                jobs,
                rounds_left,
            };
            rec.dispatch(&self.cuts, args, Grid::Linear(most_jobs.div_ceil(SMALL_WORKGROUP)))?;
            rec.compute_barrier();
            let writes_keys = rounds_left > 1 || problem.writes_keys();
            let merging = Merging {
                inputs: [from; 2],
                input_lens: [capacity; 2],
                to,
                writes_keys,
                jobs,
                job_count,
            };
            self.tiles.record(rec, &problem.order, merging, per_job)?;
        }
        Ok(())
    }
}
