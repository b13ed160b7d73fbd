//! Adds the sorted runs of an input-order sum with a row of weights for each value. Only indices
//! were sorted, so the scratch does not grow with the width.

use super::kernels::bincount_wide_runs;
use super::problem::{PER_BIN_WORKGROUP, Problem, Run, kernel};
use crate::device::{Bytes, Device, Result};
use crate::record::{Cost, Grid, Kernel, Recorder};

/// From this width, an invocation takes several columns, and looks its run up once for them all.
const MANY_COLUMNS: u32 = 128;
const COLUMNS_EACH: u32 = 4;
/// The fewest terms of a run that get a dispatch of their own, and the most such dispatches.
const SPAN: u32 = 1 << 15;
const MOST_STRETCHES: u32 = 512;
/// A bound on the loop rounds for one term of one column.
const ROUNDS_PER_TERM: u32 = 4;

/// The list of pairs, sorted by bin.
#[derive(Clone, Copy)]
pub(super) struct Sorted {
    pub keys: Bytes,
    pub terms: Bytes,
    /// Where each bin's pairs begin and end.
    pub runs: Bytes,
    /// The number of pairs.
    pub total: Bytes,
}

#[derive(Debug)]
pub(super) struct WideRuns {
    kernel: Kernel<bincount_wide_runs::Args>,
    /// The invocations that share a bin's columns.
    team: u32,
    span: u32,
    most_stretches: u32,
    problem: Problem,
}

impl WideRuns {
    pub fn new(device: &Device, problem: Problem, hardware: bool) -> Result<Self> {
        let Problem { wide, accumulate, columns, storage, .. } = problem;
        let (float64, float_words) = (wide && hardware, 1 + u32::from(wide));
        let each = if columns >= MANY_COLUMNS { COLUMNS_EACH } else { 1 };
        let (span, most_stretches) = match device.limits().loop_budget {
            Some(rounds) => ((rounds + 1) / (ROUNDS_PER_TERM * each), u32::MAX),
            None => (SPAN, MOST_STRETCHES),
        };
        Ok(Self {
            kernel: kernel!(device, problem, bincount_wide_runs { float_words, float64 }, {
                workgroup: PER_BIN_WORKGROUP, accumulate, hardware, storage: storage as u32
            }),
            team: columns.div_ceil(each),
            span,
            most_stretches,
            problem,
        })
    }

    fn stretches(&self, len: u32) -> u32 {
        len.div_ceil(self.span).min(self.most_stretches)
    }

    /// One for each bin at first, and then one for each place where a long run is looked for.
    fn teams(&self, stretch: u32, elements: u32) -> u32 {
        if stretch == 0 { self.problem.all_bins() } else { elements.div_ceil(stretch * self.span) }
    }

    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let (problem, stretches) = (self.problem, self.stretches(len));
        let [columns, team] = [problem.columns, self.team].map(u64::from);
        let looks: u64 = (1..stretches).map(|at| u64::from(self.teams(at, elements as u32))).sum();
        let first = u64::from(problem.all_bins()) * (8 * team + columns * problem.output_bytes());
        let later = looks * (16 * team + 2 * columns * problem.sum_bytes());
        Cost {
            dispatches: stretches,
            // Each index was written when it was packed, and its columns share the read of it.
            data_bytes: elements * (8 + columns * problem.weight_bytes),
            status_bytes: first + later,
        }
    }

    pub fn record(&self, rec: &mut Recorder, run: Run, sorted: Sorted) -> Result<()> {
        let Sorted { keys, terms: order, runs, total } = sorted;
        let stretches = self.stretches(run.longest_row);
        for stretch in 0..stretches {
            if stretch > 0 {
                rec.compute_barrier();
            }
            let args = bincount_wide_runs::Args {
                order,
                keys,
                runs,
                total,
                weights: run.binning.weights,
                target: run.output,
                bins: self.problem.all_bins(),
                zero: 0,
                width: self.problem.columns,
                team: self.team,
                stretch,
                stretches,
                span: self.span,
            };
            let invocations = self.teams(stretch, run.elements) * self.team;
            rec.dispatch(
                &self.kernel,
                &args,
                Grid::Linear(invocations.div_ceil(PER_BIN_WORKGROUP)),
            )?;
        }
        Ok(())
    }
}
