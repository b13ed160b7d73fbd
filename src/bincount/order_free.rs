//! Sums of floats that do not depend on the order: fixed point, scaled per bin.

use super::kernels::bincount_round;
use super::partition::{self, Partition};
use super::pass::{Pass, PassShape, Step, Totals};
use super::problem::{PER_BIN_WORKGROUP, Problem, Run};
use crate::device::{Bytes, Device, Result};
use crate::record::{CarvedScratch, Cost, Grid, Kernel, Recorder, Region, ScratchLayout};

#[derive(Clone, Debug)]
pub(super) struct OrderFree {
    passes: Passes,
    round: Kernel<bincount_round::Args>,
    exponents: Region,
    sums: Region,
    high_sums: Region,
    problem: Problem,
}

/// The two passes over the weights: one finds each bin's exponent, and one adds.
#[derive(Clone, Debug)]
enum Passes {
    Straight { find_exponents: Pass, add: Pass },
    Partitioned(Partition),
}

impl Passes {
    fn new(device: &Device, layout: &mut ScratchLayout, problem: Problem) -> Result<Self> {
        let bins_fit = PassShape::new(device, Step::Fixed, problem.wide, problem.bins)?.direct;
        if !bins_fit && let Some(tuning) = partition::Tuning::new(device, problem)? {
            return Ok(Self::Partitioned(Partition::new(device, layout, problem, tuning)?));
        }
        Ok(Self::Straight {
            find_exponents: Pass::new(device, layout, problem, Step::Exponent)?,
            add: Pass::new(device, layout, problem, Step::Fixed)?,
        })
    }
}

impl OrderFree {
    pub fn new(device: &Device, layout: &mut ScratchLayout, problem: Problem) -> Result<Self> {
        let Problem { kind, wide, accumulate, .. } = problem;
        let bins = u64::from(problem.all_bins());
        let spec = bincount_round::Spec { workgroup: PER_BIN_WORKGROUP, kind, wide, accumulate };
        Ok(Self {
            exponents: layout.region("the bins' exponents", 4 * bins)?,
            sums: layout.region("the bins' sums", 8 * bins)?,
            high_sums: layout.region("the bins' sums", problem.sum_bytes() * bins)?,
            passes: Passes::new(device, layout, problem)?,
            round: Kernel::build(
                device,
                bincount_round::shader(device, Default::default(), spec)?,
            )?,
            problem,
        })
    }

    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let (bins, sum) = (u64::from(self.problem.all_bins()), self.problem.sum_bytes());
        let mut cost = match &self.passes {
            Passes::Partitioned(partition) => partition.cost(len, elements),
            Passes::Straight { find_exponents, add } => Cost {
                dispatches: 2,
                data_bytes: 2 * elements * (self.problem.value_bytes + self.problem.weight_bytes),
                status_bytes: 4 * add.exponents_read(len)
                    + find_exponents.most_atomic_bytes(len)
                    + add.most_atomic_bytes(len),
            },
        };
        // One dispatch clears the bins, and one reads and rounds them.
        cost.dispatches += 2;
        cost.status_bytes += bins * (2 * (12 + sum) + self.problem.output_bytes());
        cost
    }

    /// What has to be cleared before a run.
    pub fn totals(&self, scratch: CarvedScratch) -> [Option<Bytes>; 4] {
        let of_buckets = match &self.passes {
            Passes::Partitioned(partition) => Some(partition.totals),
            Passes::Straight { .. } => None,
        };
        [Some(self.exponents), Some(self.sums), Some(self.high_sums), of_buckets]
            .map(|region| region.map(|region| region.of(scratch)))
    }

    /// Follows the clearing of its totals, with no barrier between.
    pub fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let [exponents, sums, high_sums] =
            [self.exponents, self.sums, self.high_sums].map(|region| region.of(run.scratch));
        let totals = Totals { sums, high_sums, exponents };
        match &self.passes {
            Passes::Partitioned(partition) => partition.record(rec, run, totals)?,
            Passes::Straight { find_exponents, add } => {
                let (first_grid, second_grid) =
                    (find_exponents.prepare(rec, run)?, add.prepare(rec, run)?);
                run.setup_barrier(rec);
                find_exponents.record(rec, run, totals.for_exponents(), first_grid)?;
                rec.compute_barrier();
                add.record(rec, run, totals, second_grid)?;
            }
        }
        rec.compute_barrier();
        let bins = self.problem.all_bins();
        let args = bincount_round::Args { exponents, sums, high_sums, target: run.output, bins };
        rec.dispatch(&self.round, &args, Grid::Linear(bins.div_ceil(PER_BIN_WORKGROUP)))
    }
}
