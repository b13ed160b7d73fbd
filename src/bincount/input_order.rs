//! Sums of floats in the input's order: a stable sort by bin, then each run added in turn.

use super::kernels::{bincount_ordered_grids, bincount_pairs, bincount_runs};
use super::problem::{Problem, Run, kernel};
use super::single_runs::SingleRuns;
use super::stretches::Stretches;
use super::wide_runs::{Sorted, WideRuns};
use crate::device::{Bytes, Device, Features, Parameters, Result};
use crate::record::{
    Cost, Grid, Growing, Kernel, Len, Recorder, Region, ScratchLayout, check_workgroups,
};
use crate::sort::Sort;
use crate::tile::Grids;

/// The tile of the kernels that pack the pairs and find the runs.
const WORKGROUP: u32 = 128;
const QUADS: u32 = 2;
const TILE: u32 = 4 * QUADS * WORKGROUP;

#[derive(Debug)]
pub(super) struct InputOrder {
    find_grids: Kernel<bincount_ordered_grids::Args>,
    pairs: Kernel<bincount_pairs::Args>,
    sort: PairSort,
    find_runs: Kernel<bincount_runs::Args>,
    adder: Adder,
    stretches: Stretches,
    /// For a device length: that of the tiles, then that of each stretch.
    grids: Grids,
    keys: Growing,
    terms: Growing,
    total: Region,
    runs: Region,
    sort_scratch: Growing,
    problem: Problem,
}

#[derive(Debug)]
enum Adder {
    Single(SingleRuns),
    Wide(WideRuns),
}

#[derive(Clone, Debug)]
enum PairSort {
    Narrow(Sort<u32, u32>),
    Wide(Sort<u32, u64>),
}

macro_rules! with_sort {
    ($either:expr, $sort:ident => $body:expr) => {
        match $either {
            PairSort::Narrow($sort) => $body,
            PairSort::Wide($sort) => $body,
        }
    };
}

impl InputOrder {
    pub fn new(device: &Device, layout: &mut ScratchLayout, problem: Problem) -> Result<Self> {
        let Problem { max_len, rows, kind, wide, values, storage, .. } = problem;
        let (most, bins) = (u64::from(max_len) * u64::from(rows), problem.all_bins());
        let has_adds = !wide || device.features().contains(Features::FLOAT64);
        let (hardware, stretches) = device.tuned("bincount.ordered", most, |entry| {
            let known = ["hardware", "short_run", "span", "stretches"];
            let parameters = Parameters::new(device, entry, &known)?;
            let hardware = parameters.get("hardware", 1, 0, 1)? == 1 && has_adds;
            Ok((hardware, Stretches::new(&parameters)?))
        })?;
        // Rows of weights stay where they are, and their indices are sorted.
        let weighted = problem.columns == 1;
        let wide = wide && weighted;
        let workgroups =
            stretches.workgroups(0, max_len, rows).max(problem.capacity.div_ceil(TILE));
        check_workgroups(device.limits(), workgroups.into())?;

        let sort = Sort::keys::<u32>().bits(0..bins.next_power_of_two().ilog2()).max_len(most);
        let sort = match wide {
            false => PairSort::Narrow(sort.values().build(device)?),
            true => PairSort::Wide(sort.values().build(device)?),
        };
        let (capacity, inner) = (problem.capacity, sort.clone());
        let elements = move |len: u64| u64::from(problem.lens(len as u32).1);
        let key_bytes = move |len| 4 * elements(len).next_multiple_of(4);
        let term_bytes = move |len| if wide { 8 } else { 4 } * elements(len);
        let sorting = move |len| with_sort!(&inner, sort => sort.scratch_for(elements(len)));
        Ok(Self {
            keys: layout.growing("the sorted bins", capacity, key_bytes)?,
            terms: layout.growing("the sorted weights", capacity, term_bytes)?,
            total: layout.region("the length", 4)?,
            runs: layout.region("the bins' runs", 8 * u64::from(bins))?,
            sort_scratch: layout.nested_growing(capacity, sorting)?,
            grids: Grids::new(device, layout, (1 + stretches.count(max_len)).into())?,
            find_grids: kernel!(device, problem, bincount_ordered_grids {}, {
                workgroup: WORKGROUP, width: 1
            }),
            pairs: kernel!(device, problem, bincount_pairs { weighted }, {
                workgroup: WORKGROUP, quads: QUADS, values, kind, wide, width: 1,
                storage: storage as u32, short_row_len: 0, short_row_bins: 0
            }),
            find_runs: kernel!(device, problem, bincount_runs {}, {
                workgroup: WORKGROUP, quads: QUADS
            }),
            adder: match weighted {
                true => Adder::Single(SingleRuns::new(device, problem, hardware, stretches)?),
                false => Adder::Wide(WideRuns::new(device, problem, hardware)?),
            },
            sort,
            stretches,
            problem,
        })
    }

    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let bins = u64::from(self.problem.all_bins());
        // Packing reads each value and writes its bin. Finding the runs reads each quad of keys and
        // the key before it.
        let data_bytes = (self.problem.value_bytes + 4) * elements
            + (20 * elements.div_ceil(4)).saturating_sub(4);
        // Each tile may add to the ignored values. Each bin's run is cleared, and its two ends are
        // written if it has any.
        let status_bytes = 8 * (bins + bins.min(elements)) + 4 * elements.div_ceil(TILE.into());
        Cost::total([
            Cost { dispatches: 3, data_bytes, status_bytes },
            with_sort!(&self.sort, sort => sort.cost(elements)),
            match &self.adder {
                Adder::Single(adder) => adder.cost(len, elements),
                Adder::Wide(adder) => adder.cost(len, elements),
            },
        ])
    }

    /// Each bin's run, which has to be cleared first.
    pub fn runs(&self, run: Run) -> Bytes {
        self.runs.of(run.scratch)
    }

    /// Follows the clearing, with no barrier between.
    pub fn record(&self, rec: &mut Recorder, run: Run) -> Result<()> {
        let Run { binning, extent, longest_row, scratch, .. } = run;
        let [keys, terms] = [self.keys, self.terms].map(|region| region.of(run.scratch));
        let [total, runs] = [self.total, self.runs].map(|region| region.of(scratch));

        self.find_grids(rec, run, self.stretches.count(longest_row))?;
        let per_tile = self.grid(run, 0, run.elements.div_ceil(TILE))?;
        if run.clears_ignored || extent.on_device {
            run.setup_barrier(rec);
        }
        let args = &bincount_pairs::Args { binning, extent, keys, terms, total };
        rec.dispatch(&self.pairs, args, per_tile)?;
        rec.compute_barrier();
        if self.sort_by_bin(rec, run, [keys, terms, total])? {
            rec.compute_barrier();
        }
        rec.dispatch(&self.find_runs, &bincount_runs::Args { keys, total, runs }, per_tile)?;
        rec.compute_barrier();
        let sorted = Sorted { keys, terms, runs, total };
        match &self.adder {
            Adder::Single(adder) => adder.record(rec, run, sorted, |stretch, workgroups| {
                self.grid(run, 1 + stretch, workgroups)
            }),
            Adder::Wide(adder) => adder.record(rec, run, sorted),
        }
    }

    /// Writes all the grids of a device length. Those of the stretches that it does not reach are
    /// empty.
    fn find_grids(&self, rec: &mut Recorder, run: Run, stretches: u32) -> Result<()> {
        if !run.extent.on_device {
            return Ok(());
        }
        let (Run { binning, extent, .. }, tile) = (run, TILE);
        let Stretches { short_run, span, .. } = self.stretches;
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let args = &bincount_ordered_grids::Args {
            binning,
            extent,
            grids,
            tile,
            short_run,
            span,
            stretches,
            max_workgroups,
        };
        rec.dispatch(&self.find_grids, args, Grid::Linear((1 + stretches).div_ceil(WORKGROUP)))
    }

    /// Grid `index` of a device length, or the `workgroups` of a host length.
    fn grid(&self, run: Run, index: u32, workgroups: u32) -> Result<Grid> {
        if !run.extent.on_device {
            return Ok(Grid::Linear(workgroups));
        }
        self.grids.at(run.scratch, index as usize)
    }

    /// Tells whether it recorded anything.
    fn sort_by_bin(&self, rec: &mut Recorder, run: Run, buffers: [Bytes; 3]) -> Result<bool> {
        let [keys, terms, total] = buffers;
        let most = u64::from(run.elements);
        let len = if run.extent.on_device { Len::Device(total.cast()) } else { Len::Host(most) };
        let (keys, scratch) = (keys.cast().truncate(most), self.sort_scratch.of(run.scratch));
        with_sort!(&self.sort, sort => {
            sort.record_pairs(rec, keys, terms.cast(), len, scratch)?;
            Ok(sort.cost(most).dispatches > 0)
        })
    }
}
