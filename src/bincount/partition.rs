//! Order-free sums of more bins than shared memory holds. Sent straight to global memory, each
//! weight would take several atomics. So the weights are first partitioned by the top bits of their
//! bins, into buckets that a private histogram holds.

use super::kernels::{Sharing, bincount_partition, bincount_pieces, bincount_reserve};
use super::pass::{Step, Totals, exponents_fit, limbs};
use super::problem::{Problem, Run};
use super::sharing::SharingGrid;
use crate::device::{Device, Parameters, Result};
use crate::record::{
    Cost, Grid, Growing, Kernel, Recorder, Region, ScratchLayout, check_loops, check_workgroups,
};

/// More would leave a tile too few items for each of its runs.
const MAX_BUCKETS: u32 = 1024;
/// A larger histogram leaves room for too few workgroups. It is the default unless there are too
/// many bins.
const BUCKET_BINS: u32 = 2048;
/// Below this many weights, or two for each bin, the atomics that it saves would not pay for its
/// trips.
const LEAST_WEIGHTS: u64 = 1 << 17;
/// A workgroup takes at least this many items for each word that it sends to global atomics.
const ITEMS_PER_FLUSHED: u32 = 8;
/// Keeps the loops of a workgroup far below any driver's cap.
const MAX_TILES_EACH: u32 = 64;
/// Per invocation of a pass over the pieces, in fours.
const PIECE_QUADS: u32 = 2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    workgroup: u32,
    quads: u32,
    bucket_bins: u32,
    /// Of one row.
    buckets: u32,
    moving: Sharing,
    pieces: Sharing,
    stages_exponents: bool,
}

impl Tuning {
    /// `None` where the weights are better not partitioned, or cannot be.
    pub fn new(device: &Device, problem: Problem) -> Result<Option<Self>> {
        let (limits, Problem { bins, max_len, rows, .. }) = (device.limits(), problem);
        let weights = u64::from(max_len * rows);
        device.tuned("bincount.partition", weights, |entry| {
            let known = ["enabled", "workgroup", "rows", "bucket_bins", "groups", "pieces"];
            let parameters = Parameters::new(device, entry, &known)?;
            let pays = weights >= LEAST_WEIGHTS && max_len / 2 >= bins;
            let fit = 1 << (limits.shared_bytes / (4 * limbs(problem.wide))).ilog2();
            let least = bins.div_ceil(MAX_BUCKETS).next_power_of_two();
            if parameters.get("enabled", pays.into(), 0, 1)? == 0 || least > fit {
                return Ok(None);
            }
            let bucket_bins =
                parameters.power_of_two("bucket_bins", BUCKET_BINS, least.max(2), fit)?;
            let (buckets, workgroup) = (bins.div_ceil(bucket_bins), parameters.workgroup(256, 32)?);
            // Beside the tile: two words for each bucket, and the number of items.
            let others = 4 * (2 * buckets + 1) + limits.subgroup_shared_bytes(workgroup);
            let most_quads = limits.shared_bytes.saturating_sub(others) / (16 * workgroup);
            parameters.require("workgroup", most_quads > 0, "smaller, to fit shared memory")?;
            let quads = parameters.get(
                "rows",
                if problem.wide { 2 } else { 4 },
                1,
                most_quads.clamp(1, 8),
            )?;
            let sharing = |groups, flushed: u32, quads: u32| {
                let least_each = (ITEMS_PER_FLUSHED * flushed).div_ceil(4 * quads * workgroup);
                Sharing {
                    groups,
                    least_each: least_each.min(MAX_TILES_EACH),
                    most_each: MAX_TILES_EACH,
                }
            };
            let moving = sharing(parameters.get("groups", 1024, 1, 1 << 20)?, buckets, quads);
            let pieces =
                sharing(parameters.get("pieces", 512, 1, 1 << 20)?, bucket_bins, PIECE_QUADS);
            let stages_exponents = exponents_fit(limits, problem.wide, bucket_bins);
            Ok(Some(Self {
                workgroup,
                quads,
                bucket_bins,
                buckets,
                moving,
                pieces,
                stages_exponents,
            }))
        })
    }

    fn tile(&self, quads: u32) -> u32 {
        4 * quads * self.workgroup
    }
}

#[derive(Clone, Debug)]
pub(super) struct Partition {
    reserve: Kernel<bincount_reserve::Args>,
    partition: Kernel<bincount_partition::Args>,
    find_exponents: Kernel<bincount_pieces::Args>,
    add: Kernel<bincount_pieces::Args>,
    moving_grid: SharingGrid,
    pieces_grid: SharingGrid,
    /// Of each bucket. They start from zero.
    pub totals: Region,
    reserved: Growing,
    starts: Region,
    parted_bins: Growing,
    parted_weights: Growing,
    tuning: Tuning,
    problem: Problem,
}

impl Partition {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: Problem,
        tuning: Tuning,
    ) -> Result<Self> {
        let Problem { max_len, rows, values, kind, wide, short_row_len, short_row_bins, .. } =
            problem;
        let Tuning { workgroup, quads, bucket_bins, buckets, moving, pieces, .. } = tuning;
        let (tile, piece_tile) = (tuning.tile(quads), tuning.tile(PIECE_QUADS));
        let all_buckets = u64::from(buckets) * u64::from(rows);
        let movers = moving.most_workgroups(max_len.div_ceil(tile), rows);
        let cuts = all_buckets + pieces.most_workgroups(max_len.div_ceil(piece_tile), rows);
        check_workgroups(device.limits(), movers.max(cuts))?;
        check_loops(device, u64::from(MAX_TILES_EACH * 32 * quads.max(PIECE_QUADS)))?;

        let bucket_bits = bucket_bins.ilog2();
        let (width, storage) = (problem.terms_each, problem.storage as u32);
        let spec = bincount_reserve::Spec {
            workgroup,
            quads,
            values,
            bucket_bits,
            buckets,
            kind,
            wide,
            width,
            storage,
            short_row_len,
            short_row_bins,
        };
        let reserve = bincount_reserve::shader(device, Default::default(), spec)?;
        let spec = bincount_partition::Spec {
            workgroup,
            quads,
            values,
            bucket_bits,
            buckets,
            kind,
            wide,
            width,
            storage,
            short_row_len,
            short_row_bins,
        };
        let partition = problem.fit(bincount_partition::shader(device, Default::default(), spec)?);
        let pass = |step: Step| {
            let (quads, slots) = (PIECE_QUADS, bucket_bins);
            let spec = bincount_pieces::Spec {
                width,
                workgroup,
                quads,
                slots,
                stages_exponents: tuning.stages_exponents,
                buckets,
                kind,
                wide,
                ..Default::default()
            };
            let variant = bincount_pieces::Variant { step: step as u32 };
            Kernel::build(device, bincount_pieces::shader(device, variant, spec)?)
        };
        // Every row has the room of the longest.
        let (capacity, longest) = (problem.capacity, move |len: u64| problem.lens(len as u32).0);
        let items = move |bytes: u64| move |len| bytes * u64::from(longest(len) * rows);
        let reservations = move |len| {
            4 * moving.most_workgroups(longest(len).div_ceil(tile), rows) * u64::from(buckets)
        };
        Ok(Self {
            reserve: Kernel::build(device, reserve)?,
            partition: Kernel::build(device, partition)?,
            find_exponents: pass(Step::Exponent)?,
            add: pass(Step::Fixed)?,
            moving_grid: SharingGrid::new(device, layout, problem, moving, tile, 0)?,
            pieces_grid: SharingGrid::new(device, layout, problem, pieces, piece_tile, buckets)?,
            totals: layout.region("the buckets' totals", 4 * all_buckets)?,
            reserved: layout.growing("the reservations", capacity, reservations)?,
            starts: layout.region("the buckets' starts", 4 * (all_buckets + u64::from(rows)))?,
            parted_bins: layout.growing("the partitioned bins", capacity, items(4))?,
            parted_weights: layout.growing(
                "the partitioned weights",
                capacity,
                items(problem.sum_bytes()),
            )?,
            tuning,
            problem,
        })
    }

    /// Of its own dispatches, for the worst values.
    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let Tuning { workgroup, bucket_bins, buckets, .. } = self.tuning;
        let item = 4 + self.problem.sum_bytes();
        let [movers, pieces] =
            [&self.moving_grid, &self.pieces_grid].map(|grid| u64::from(grid.workgroups(len)));
        // A mover adds to each total and reads it, writes and reads a reservation, and may write a
        // start.
        let moving = movers * (5 * u64::from(buckets) + 2) + u64::from(buckets * self.problem.rows);
        // An exponent is loaded before it is raised.
        let atomics = (pieces * u64::from(bucket_bins)).min(elements)
            * u64::from(2 + limbs(self.problem.wide));
        // A piece reads whole tiles, and each invocation searches the starts.
        let padding = 2 * pieces * u64::from(self.tuning.tile(PIECE_QUADS));
        let searches = 2 * pieces * u64::from(workgroup * (buckets.ilog2() + 4));
        let exponents = match self.tuning.stages_exponents {
            true => pieces * u64::from(bucket_bins),
            false => elements + padding,
        };
        Cost {
            dispatches: 4,
            // The values are read twice and the weights once; then items are written, and read
            // twice.
            data_bytes: elements
                * (2 * self.problem.value_bytes + self.problem.weight_bytes + 3 * item),
            status_bytes: 4 * (moving + atomics + searches + exponents) + 2 * item * padding,
        }
    }

    /// Follows the clearing of `totals` and of its own, with no barrier between.
    pub fn record(&self, rec: &mut Recorder, run: Run, totals: Totals) -> Result<()> {
        let (moving, pieces) =
            (self.moving_grid.prepare(rec, run)?, self.pieces_grid.prepare(rec, run)?);
        run.setup_barrier(rec);
        self.record_moves(rec, run, moving)?;
        rec.compute_barrier();
        self.record_pass(rec, &self.find_exponents, run, totals.for_exponents(), pieces)?;
        rec.compute_barrier();
        self.record_pass(rec, &self.add, run, totals, pieces)
    }

    fn record_moves(&self, rec: &mut Recorder, run: Run, grid: Grid) -> Result<()> {
        let (Run { binning, extent, scratch, .. }, sharing) = (run, self.tuning.moving);
        let (totals, reserved) = (self.totals.of(scratch), self.reserved.of(scratch));
        let args = bincount_reserve::Args { binning, extent, sharing, totals, reserved };
        rec.dispatch(&self.reserve, &args, grid)?;
        rec.compute_barrier();
        let args = bincount_partition::Args {
            binning,
            extent,
            sharing,
            totals,
            reserved,
            starts: self.starts.of(scratch),
            parted_bins: self.parted_bins.of(scratch),
            parted_weights: self.parted_weights.of(scratch),
        };
        rec.dispatch(&self.partition, &args, grid)
    }

    fn record_pass(
        &self,
        rec: &mut Recorder,
        kernel: &Kernel<bincount_pieces::Args>,
        run: Run,
        Totals { sums, high_sums, exponents }: Totals,
        grid: Grid,
    ) -> Result<()> {
        let args = &bincount_pieces::Args {
            binning: run.binning,
            extent: run.extent,
            sharing: self.tuning.pieces,
            starts: self.starts.of(run.scratch),
            parted_bins: self.parted_bins.of(run.scratch),
            parted_weights: self.parted_weights.of(run.scratch),
            sums,
            high_sums,
            exponents,
        };
        rec.dispatch(kernel, args, grid)
    }
}
