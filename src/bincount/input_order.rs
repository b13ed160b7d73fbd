//! Sums of floats in the input's order: a stable sort by bin, then each run added in turn.

use super::clear::Clear;
use super::kernels::{bincount_long_runs, bincount_pairs, bincount_runs, bincount_short_runs};
use super::{PER_BIN_WORKGROUP, Problem, Run};
use crate::device::Parameters;
use crate::record::{Region, ScratchLayout, with_len};
use crate::scan::tiler::Tiler;
use crate::{Bytes, Cost, Device, Features, Grid, Kernel, Len, Recorder, Result, Sort};

/// The tile of the kernels that pack the pairs and find the runs.
const WORKGROUP: u32 = 128;
const QUADS: u32 = 2;
/// Small, since one invocation does the adding. It must divide `CHUNK_QUADS` of `long_runs.comp`.
const LONG_RUN_WORKGROUP: u32 = 64;

#[derive(Debug)]
pub(super) struct InputOrder {
    pairs: Kernel<bincount_pairs::Args>,
    sort: PairSort,
    find_runs: Kernel<bincount_runs::Args>,
    short_runs: Kernel<bincount_short_runs::Args>,
    long_runs: Kernel<bincount_long_runs::Args>,
    tiles: Tiler,
    /// Its tile is the longest short run.
    samples: Tiler,
    /// The terms of a long run that one dispatch adds.
    span: u32,
    keys: Region,
    terms: Region,
    total: Region,
    runs: Region,
    sort_scratch: Region,
    problem: Problem,
}

#[derive(Debug)]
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
        let (hardware, short_run, span) = device.tuned("bincount.ordered", most, |entry| {
            let parameters = Parameters::new(device, entry, &["hardware", "short_run", "span"])?;
            // Adding a term takes one round of a loop, and fetching it a fraction of one.
            let budget = device.limits().loop_budget.map(|rounds| rounds / 2 + 1);
            let longest = budget.unwrap_or(1 << 30);
            Ok((
                parameters.get("hardware", 1, 0, 1)? == 1,
                parameters.get("short_run", budget.map_or(1024, |_| 4096), 8, 4096)?,
                // An f64 add in integers is slow, and one dispatch must not wake the watchdog.
                parameters.get("span", if wide { 1 << 18 } else { 1 << 22 }, 1024, longest)?,
            ))
        })?;
        let float64 = wide && hardware && device.features().contains(Features::FLOAT64);
        let (hardware, float_words) = if wide { (float64, 2) } else { (hardware, 1) };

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
        Ok(Self {
            keys: layout.region("the sorted bins", 4 * most.next_multiple_of(4))?,
            terms: layout.region("the sorted weights", problem.sum_bytes() * most)?,
            total: layout.region("the length", 4)?,
            runs: layout.region("the bins' runs", 8 * u64::from(bins))?,
            sort_scratch: layout.nested(with_sort!(&sort, sort => sort.scratch())),
            tiles: Tiler::new(device, layout, max_len, 4 * QUADS * WORKGROUP, rows, 0)?,
            samples: Tiler::new(device, layout, max_len, short_run, rows, 0)?,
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
            span,
            problem,
        })
    }

    pub fn cost(&self, len: u32) -> Cost {
        let elements = u64::from(len) * u64::from(self.problem.rows);
        let (bins, sum) = (u64::from(self.problem.all_bins()), self.problem.sum_bytes());
        let sort = with_sort!(&self.sort, sort => sort.cost(elements));
        // Packing reads and writes each pair, and adding reads each weight. Finding the runs reads
        // each quad of keys and the key before it.
        let quads = elements.div_ceil(4);
        let own = elements * (8 + 3 * sum) + (20 * quads).saturating_sub(4);
        Cost {
            dispatches: 4 + sort.dispatches + self.stretches(len),
            data_bytes: own + sort.data_bytes,
            status_bytes: bins * (16 + sum) + sort.status_bytes,
        }
    }

    /// The dispatches that the longest possible run needs.
    fn stretches(&self, len: u32) -> u32 {
        // Ignored values of a row stay in its bins, so no run is longer than a row.
        if len > self.samples.tile { len.div_ceil(self.span) } else { 0 }
    }

    pub fn record(&self, rec: &mut Recorder, clear: &Clear, run: Run) -> Result<()> {
        let Run { values, weights, output: target, ignored, row_stride, length, scratch, .. } = run;
        let Problem { range, bins, rows, .. } = self.problem;
        let [keys, terms, total, runs] =
            [self.keys, self.terms, self.total, self.runs].map(|region| region.of(scratch));

        clear.record(rec, runs)?;
        let per_tile = self.tiles.prepare(rec, length, scratch)?;
        let per_sample = self.samples.prepare(rec, length, scratch)?;
        if run.clears_ignored || length.on_device.is_some() {
            run.setup_barrier(rec);
        }
        let args = with_len!(
            self.tiles.given(length, scratch),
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
        for stretch in 0..self.stretches(length.capacity) {
            let (skip, span) = (stretch * self.span, self.span);
            let args =
                bincount_long_runs::Args { keys, terms, runs, total, target, skip, span, zero: 0 };
            rec.compute_barrier();
            rec.dispatch(&self.long_runs, &args, per_sample)?;
        }
        Ok(())
    }

    /// Tells whether it recorded anything.
    fn sort_by_bin(&self, rec: &mut Recorder, run: Run, buffers: [Bytes; 3]) -> Result<bool> {
        let [keys, terms, total] = buffers;
        let most = u64::from(run.length.capacity) * u64::from(self.problem.rows);
        let len = run.length.on_device.map_or(Len::Host(most), |_| Len::Device(total.cast()));
        let (keys, scratch) = (keys.cast().truncate(most), self.sort_scratch.of(run.scratch));
        with_sort!(&self.sort, sort => {
            sort.record_pairs(rec, keys, terms.cast(), len, scratch)?;
            Ok(sort.cost(most).dispatches > 0)
        })
    }
}
