//! Sums of floats that do not depend on the order: fixed point, scaled per bin.

use super::clear::Clear;
use super::kernels::bincount_round;
use super::pass::{Pass, Step, Totals};
use super::{PER_BIN_WORKGROUP, Problem, Run};
use crate::record::{Region, ScratchLayout};
use crate::{Cost, Device, Grid, Kernel, Recorder, Result};

#[derive(Clone, Debug)]
pub(super) struct OrderFree {
    find_exponents: Pass,
    add: Pass,
    round: Kernel<bincount_round::Args>,
    exponents: Region,
    sums: Region,
    high_sums: Region,
    problem: Problem,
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
            find_exponents: Pass::new(device, layout, problem, Step::Exponent)?,
            add: Pass::new(device, layout, problem, Step::Fixed)?,
            round: Kernel::build(
                device,
                bincount_round::shader(device, Default::default(), spec)?,
            )?,
            problem,
        })
    }

    pub fn cost(&self, len: u32) -> Cost {
        let elements = u64::from(len * self.problem.rows);
        let atomics = self.find_exponents.most_atomic_bytes(len) + self.add.most_atomic_bytes(len);
        let (bins, sum) = (u64::from(self.problem.all_bins()), self.problem.sum_bytes());
        Cost {
            dispatches: 6,
            data_bytes: 2 * elements * (4 + sum),
            // An exponent is read for each place of a tile. Each bin is cleared, read and written.
            status_bytes: 4 * self.add.places(len)
                + bins * (2 * (12 + sum) + self.problem.output_bytes())
                + atomics,
        }
    }

    pub fn record(&self, rec: &mut Recorder, clear: &Clear, run: Run) -> Result<()> {
        let [exponents, sums, high_sums] =
            [self.exponents, self.sums, self.high_sums].map(|region| region.of(run.scratch));
        for region in [exponents, sums, high_sums] {
            clear.record(rec, region)?;
        }
        let first_grid = self.find_exponents.prepare(rec, run)?;
        let second_grid = self.add.prepare(rec, run)?;
        run.setup_barrier(rec);
        let maxima = Totals { sums: exponents, ..Totals::default() };
        self.find_exponents.record(rec, run, maxima, first_grid)?;
        rec.compute_barrier();
        self.add.record(rec, run, Totals { sums, high_sums, exponents }, second_grid)?;
        rec.compute_barrier();
        let bins = self.problem.all_bins();
        let args = bincount_round::Args { exponents, sums, high_sums, target: run.output, bins };
        rec.dispatch(&self.round, &args, Grid::Linear(bins.div_ceil(PER_BIN_WORKGROUP)))
    }
}
