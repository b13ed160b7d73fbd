//! Sums of floats in the input's order: a stable sort by bin, then each run added in turn.

use super::clear::Clear;
use super::kernels::{
    bincount_long_runs, bincount_ordered_grids, bincount_pairs, bincount_runs, bincount_short_runs,
};
use super::stretches::Stretches;
use super::{PER_BIN_WORKGROUP, Problem, Run};
use crate::device::Parameters;
use crate::record::{Growing, Region, ScratchLayout, check_workgroups, with_len};
use crate::tile::Grids;
use crate::{Bytes, Cost, Device, Features, Grid, Kernel, Len, Recorder, Result, Sort};

/// The tile of the kernels that pack the pairs and find the runs.
const WORKGROUP: u32 = 128;
const QUADS: u32 = 2;
const TILE: u32 = 4 * QUADS * WORKGROUP;
/// Small, since one invocation does the adding. It must divide `CHUNK_QUADS` of `long_runs.comp`.
const LONG_RUN_WORKGROUP: u32 = 64;

#[derive(Debug)]
pub(super) struct InputOrder {
    find_grids: Kernel<bincount_ordered_grids::Args>,
    pairs: Kernel<bincount_pairs::Args>,
    sort: PairSort,
    find_runs: Kernel<bincount_runs::Args>,
    short_runs: Kernel<bincount_short_runs::Args>,
    long_runs: Kernel<bincount_long_runs::Args>,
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
        let Problem { max_len, rows, kind, wide, values, accumulate, .. } = problem;
        let (most, bins) = (u64::from(max_len) * u64::from(rows), problem.all_bins());
        let has_adds = !wide || device.features().contains(Features::FLOAT64);
        let (hardware, stretches) = device.tuned("bincount.ordered", most, |entry| {
            let known = ["hardware", "short_run", "span", "stretches"];
            let parameters = Parameters::new(device, entry, &known)?;
            let hardware = parameters.get("hardware", 1, 0, 1)? == 1 && has_adds;
            Ok((hardware, Stretches::new(&parameters)?))
        })?;
        let (float64, float_words) = (wide && hardware, 1 + u32::from(wide));
        let short_run = stretches.short_run;
        let workgroups = stretches.workgroups(0, max_len, rows).max(max_len.div_ceil(TILE) * rows);
        check_workgroups(device.limits(), workgroups.into())?;

        let sort = Sort::keys::<u32>().bits(0..bins.next_power_of_two().ilog2()).max_len(most);
        let sort = match wide {
            false => PairSort::Narrow(sort.values().build(device)?),
            true => PairSort::Wide(sort.values().build(device)?),
        };
        macro_rules! kernel {
            ($name:ident { $($variant:tt)* }, { $($spec:tt)* }) => {{
                let (variant, spec) = ($name::Variant { $($variant)* }, $name::Spec { $($spec)* });
                Kernel::build(device, $name::shader(device, variant, spec)?)?
            }};
        }
        let (capacity, inner) = (problem.capacity, sort.clone());
        let elements = move |len: u64| u64::from(problem.lens(len as u32).1);
        let key_bytes = move |len| 4 * elements(len).next_multiple_of(4);
        let term_bytes = move |len| problem.sum_bytes() * elements(len);
        let sorting = move |len| with_sort!(&inner, sort => sort.scratch_for(elements(len)));
        Ok(Self {
            keys: layout.growing("the sorted bins", capacity, key_bytes)?,
            terms: layout.growing("the sorted weights", capacity, term_bytes)?,
            total: layout.region("the length", 4)?,
            runs: layout.region("the bins' runs", 8 * u64::from(bins))?,
            sort_scratch: layout.nested_growing(capacity, sorting)?,
            grids: Grids::new(device, layout, (1 + stretches.count(max_len)).into())?,
            find_grids: kernel!(bincount_ordered_grids {}, { workgroup: WORKGROUP }),
            pairs: kernel!(bincount_pairs {}, {
                workgroup: WORKGROUP, quads: QUADS, values, kind, wide
            }),
            find_runs: kernel!(bincount_runs {}, { workgroup: WORKGROUP, quads: QUADS }),
            short_runs: kernel!(bincount_short_runs { float_words, float64 }, {
                workgroup: PER_BIN_WORKGROUP, accumulate, hardware, short_run
            }),
            long_runs: kernel!(bincount_long_runs { float_words, float64 }, {
                workgroup: LONG_RUN_WORKGROUP, accumulate: true, hardware, short_run
            }),
            sort,
            stretches,
            problem,
        })
    }

    pub fn cost(&self, len: u32, elements: u64) -> Cost {
        let (bins, sum) = (u64::from(self.problem.all_bins()), self.problem.sum_bytes());
        let sort = with_sort!(&self.sort, sort => sort.cost(elements));
        // Packing reads and writes each pair, and adding reads each weight. Finding the runs reads
        // each quad of keys and the key before it.
        let quads = elements.div_ceil(4);
        let own =
            elements * (8 + self.problem.weight_bytes + 2 * sum) + (20 * quads).saturating_sub(4);
        // Each tile may add to the ignored values. Each bin's run is cleared and read, and its two
        // ends are written if it has any.
        let (rows, stretches) = (self.problem.rows, self.stretches.count(len));
        let runs = 16 * bins + 8 * bins.min(elements) + 4 * u64::from(len.div_ceil(TILE) * rows);
        // A workgroup's invocations each read a key and its run, and one may add to the bin.
        let looks = (0..stretches).map(|stretch| self.stretches.workgroups(stretch, len, rows));
        let long =
            looks.map(u64::from).sum::<u64>() * (12 * u64::from(LONG_RUN_WORKGROUP) + 2 * sum);
        Cost {
            dispatches: 4 + sort.dispatches + stretches,
            data_bytes: own + sort.data_bytes,
            status_bytes: runs + long + bins * self.problem.output_bytes() + sort.status_bytes,
        }
    }

    pub fn record(&self, rec: &mut Recorder, clear: &Clear, run: Run) -> Result<()> {
        let Run { values, weights, output: target, ignored, row_stride, length, scratch, .. } = run;
        let Problem { range, bins, rows, row_len, .. } = self.problem;
        let [keys, terms] = [self.keys, self.terms].map(|region| region.of(run.room));
        let [total, runs] = [self.total, self.runs].map(|region| region.of(scratch));

        clear.record(rec, runs)?;
        let (stretches, span) = (self.stretches.count(length.capacity), self.stretches.span);
        self.find_grids(rec, run, stretches)?;
        let per_tile = self.grid(run, 0, length.capacity.div_ceil(TILE) * rows)?;
        if run.clears_ignored || length.on_device.is_some() {
            run.setup_barrier(rec);
        }
        let args = with_len!(
            run.given,
            bincount_pairs {
                values,
                weights,
                keys,
                terms,
                ignored,
                total,
                range,
                bins,
                rows,
                row_len,
                row_stride
            }
        );
        rec.dispatch(&self.pairs, args, per_tile)?;
        rec.compute_barrier();
        if self.sort_by_bin(rec, run, [keys, terms, total])? {
            rec.compute_barrier();
        }
        rec.dispatch(&self.find_runs, &bincount_runs::Args { keys, total, runs }, per_tile)?;
        rec.compute_barrier();

        let bins = self.problem.all_bins();
        let args = bincount_short_runs::Args { terms, runs, target, bins, zero: 0 };
        rec.dispatch(&self.short_runs, &args, Grid::Linear(bins.div_ceil(PER_BIN_WORKGROUP)))?;
        for stretch in 0..stretches {
            let workgroups = self.stretches.workgroups(stretch, length.capacity, rows);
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
            rec.dispatch(&self.long_runs, &args, self.grid(run, 1 + stretch, workgroups)?)?;
        }
        Ok(())
    }

    /// Writes all the grids of a device length. Those of the stretches that it does not reach are
    /// empty.
    fn find_grids(&self, rec: &mut Recorder, run: Run, stretches: u32) -> Result<()> {
        if run.length.on_device.is_none() {
            return Ok(());
        }
        let (Problem { rows, row_len, .. }, tile) = (self.problem, TILE);
        let Stretches { short_run, span, .. } = self.stretches;
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let args = with_len!(
            run.given,
            bincount_ordered_grids {
                grids,
                rows,
                row_len,
                tile,
                short_run,
                span,
                stretches,
                max_workgroups
            }
        );
        rec.dispatch(&self.find_grids, args, Grid::Linear((1 + stretches).div_ceil(WORKGROUP)))
    }

    /// Grid `index` of a device length, or the `workgroups` of a host length.
    fn grid(&self, run: Run, index: u32, workgroups: u32) -> Result<Grid> {
        if run.length.on_device.is_none() {
            return Ok(Grid::Linear(workgroups));
        }
        self.grids.at(run.scratch, index as usize)
    }

    /// Tells whether it recorded anything.
    fn sort_by_bin(&self, rec: &mut Recorder, run: Run, buffers: [Bytes; 3]) -> Result<bool> {
        let [keys, terms, total] = buffers;
        let most = u64::from(run.elements);
        let len = run.length.on_device.map_or(Len::Host(most), |_| Len::Device(total.cast()));
        let (keys, scratch) = (keys.cast().truncate(most), self.sort_scratch.of(run.room));
        with_sort!(&self.sort, sort => {
            sort.record_pairs(rec, keys, terms.cast(), len, scratch)?;
            Ok(sort.cost(most).dispatches > 0)
        })
    }
}
