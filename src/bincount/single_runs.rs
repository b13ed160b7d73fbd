//! Adds the sorted runs of an input-order sum with one weight for each value.

use super::kernels::{bincount_long_runs, bincount_short_runs};
use super::problem::{PER_BIN_WORKGROUP, Problem, Run, kernel};
use super::stretches::Stretches;
use super::wide_runs::Sorted;
use crate::device::{Device, Result};
use crate::record::{Cost, Grid, Kernel, Recorder};

/// Small, since one invocation does the adding. It must divide `CHUNK_QUADS` of `long_runs.comp`.
const LONG_RUN_WORKGROUP: u32 = 64;

#[derive(Debug)]
pub(super) struct SingleRuns {
    short_runs: Kernel<bincount_short_runs::Args>,
    long_runs: Kernel<bincount_long_runs::Args>,
    stretches: Stretches,
    problem: Problem,
}

impl SingleRuns {
    pub fn new(
        device: &Device,
        problem: Problem,
        hardware: bool,
        stretches: Stretches,
    ) -> Result<Self> {
        let (Problem { wide, accumulate, .. }, short_run) = (problem, stretches.short_run);
        let (float64, float_words) = (wide && hardware, 1 + u32::from(wide));
        Ok(Self {
            short_runs: kernel!(device, problem, bincount_short_runs { float_words, float64 }, {
                workgroup: PER_BIN_WORKGROUP, accumulate, hardware, short_run
            }),
            long_runs: kernel!(device, problem, bincount_long_runs { float_words, float64 }, {
                workgroup: LONG_RUN_WORKGROUP, accumulate: true, hardware, short_run
            }),
            stretches,
            problem,
        })
    }

    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let (problem, stretches) = (self.problem, self.stretches.count(len));
        let (bins, sum) = (u64::from(problem.all_bins()), problem.sum_bytes());
        // A workgroup's invocations each read a key and its run, and one may add to the bin.
        let looks = (0..stretches).map(|at| self.stretches.workgroups(at, len, problem.rows));
        let long =
            looks.map(u64::from).sum::<u64>() * (12 * u64::from(LONG_RUN_WORKGROUP) + 2 * sum);
        Cost {
            dispatches: 1 + stretches,
            // Each weight was read and written when it was packed, and is read here.
            data_bytes: elements * (problem.weight_bytes + 2 * sum),
            status_bytes: long + bins * (8 + problem.output_bytes()),
        }
    }

    /// `grid` takes a stretch, and its workgroups for a host length.
    pub fn record(
        &self,
        rec: &mut Recorder,
        run: Run,
        Sorted { keys, terms, runs, total }: Sorted,
        grid: impl Fn(u32, u32) -> Result<Grid>,
    ) -> Result<()> {
        let (bins, target, len) = (self.problem.all_bins(), run.output, run.longest_row);
        let args = bincount_short_runs::Args { terms, runs, target, bins, zero: 0 };
        rec.dispatch(&self.short_runs, &args, Grid::Linear(bins.div_ceil(PER_BIN_WORKGROUP)))?;
        let (stretches, span) = (self.stretches.count(len), self.stretches.span);
        for stretch in 0..stretches {
            let workgroups = self.stretches.workgroups(stretch, len, self.problem.rows);
            let args = bincount_long_runs::Args {
                keys,
                terms,
                runs,
                total,
                target,
                stretch,
                stretches,
                span,
                zero: 0,
            };
            rec.compute_barrier();
            rec.dispatch(&self.long_runs, &args, grid(stretch, workgroups)?)?;
        }
        Ok(())
    }
}
