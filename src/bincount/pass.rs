//! One pass over the values, through private histograms in shared memory.

use super::kernels::constants::steps;
use super::kernels::{Sharing, bincount_accumulate};
use super::problem::{Problem, Run};
use super::sharing::SharingGrid;
use crate::device::{Bytes, Device, Limits, Parameters, Result};
use crate::record::{Grid, Kernel, Recorder, ScratchLayout, check_loops, check_workgroups};

/// The slots of the cache for hot bins, where the bins do not all fit.
const CACHE_SLOTS: u32 = 256;
const MAX_TILES_EACH: u32 = 128;

/// What a pass accumulates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(super) enum Step {
    Count = steps::COUNT_STEP,
    Integer = steps::INTEGER_STEP,
    Exponent = steps::EXPONENT_STEP,
    Fixed = steps::FIXED_STEP,
}

/// The words of an order-free sum.
pub(super) fn limbs(wide: bool) -> u32 {
    3 + u32::from(wide)
}

/// Whether shared memory has room for half a word of exponent beside each of so many bins' sums.
pub(super) fn exponents_fit(limits: &Limits, wide: bool, bins: u32) -> bool {
    4 * (limbs(wide) * bins + bins.div_ceil(2)) <= limits.shared_bytes
}

/// The constants of `histogram.glsl`, and how tiles are shared out.
#[derive(Clone, Copy, Debug)]
pub(super) struct PassShape {
    pub workgroup: u32,
    pub quads: u32,
    pub slots: u32,
    pub direct: bool,
    pub merge: bool,
    stages_exponents: bool,
    pub sharing: Sharing,
    /// The most global atomics that adding to one bin takes.
    atomics_each: u32,
}

impl PassShape {
    /// `bins` stands for the length in profile entries, since it decides which tuning is best.
    pub fn new(device: &Device, step: Step, wide: bool, bins: u32) -> Result<Self> {
        let words = 1 + u32::from(wide);
        // Every pass but the fixed-point one also has a counter of ignored values.
        let (class, bin_words, counter_bytes) = match step {
            Step::Count => ("bincount.atomic.count", 1, 4),
            Step::Integer => ("bincount.atomic.integer", words, 4),
            Step::Exponent => ("bincount.atomic.exponent", 1, 4),
            Step::Fixed => ("bincount.atomic.fixed", limbs(wide), 0),
        };
        let fit = (device.limits().shared_bytes - counter_bytes) / (4 * bin_words);
        device.tuned(class, bins.into(), |entry| {
            let known = ["workgroup", "rows", "groups", "merge", "private_bins"];
            let parameters = Parameters::new(device, entry, &known)?;
            let direct = bins <= parameters.get("private_bins", fit, 0, fit)?;
            // A large histogram leaves room for few workgroups, so each must bring more
            // invocations.
            let large = direct && 4 * bin_words * bins > 16 << 10;
            let workgroup = parameters.workgroup(if large { 512 } else { 256 }, 0)?;
            let quads = parameters.get("rows", if step == Step::Count { 4 } else { 2 }, 1, 8)?;
            // A cache serves one tile.
            let least_each = if direct { bins.div_ceil(4 * quads * workgroup) } else { 1 };
            let most_each = if direct { least_each.max(MAX_TILES_EACH) } else { 1 };
            let groups = parameters.get("groups", 1024, 1, 1 << 20)?;
            Ok(Self {
                workgroup,
                quads,
                slots: if direct { bins } else { CACHE_SLOTS },
                direct,
                stages_exponents: direct
                    && step == Step::Fixed
                    && exponents_fit(device.limits(), wide, bins),
                merge: parameters.get("merge", 1, 0, 1)? == 1,
                sharing: Sharing { groups, least_each, most_each },
                // An exponent is loaded before it is raised.
                atomics_each: if step == Step::Exponent { 2 } else { bin_words },
            })
        })
    }

    pub fn tile(&self) -> u32 {
        4 * self.quads * self.workgroup
    }

    /// Refuses `rows` of up to this many tiles if the device cannot take them.
    pub fn check(&self, device: &Device, tiles: u32, rows: u32) -> Result<()> {
        check_workgroups(device.limits(), self.sharing.most_workgroups(tiles, rows))?;
        check_loops(device, u64::from(self.sharing.tiles_each(tiles, rows) * 32 * self.quads))
    }

    /// The most global atomics that any values cause, in `rows` of this many tiles.
    pub fn most_atomics(&self, elements: u64, tiles: u32, rows: u32) -> u64 {
        let workgroups = u64::from(self.sharing.workgroups(tiles, rows));
        let flushed = if self.direct { workgroups * u64::from(self.slots) } else { elements };
        // Each workgroup may also add to the ignored values.
        flushed.min(elements) * u64::from(self.atomics_each) + workgroups
    }
}

/// The buffers that a pass adds to or reads, besides the run's own.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub sums: Bytes,
    pub high_sums: Bytes,
    pub exponents: Bytes,
}

impl Totals {
    /// Those of the pass that finds the exponents which these read.
    pub fn for_exponents(self) -> Self {
        Self { sums: self.exponents, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pass {
    kernel: Kernel<bincount_accumulate::Args>,
    grid: SharingGrid,
    shape: PassShape,
    problem: Problem,
}

impl Pass {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: Problem,
        step: Step,
    ) -> Result<Self> {
        let Problem { max_len, rows, wide, values, .. } = problem;
        let shape = PassShape::new(device, step, wide, problem.bins)?;
        let PassShape { workgroup, quads, slots, direct, merge, .. } = shape;
        shape.check(device, max_len.div_ceil(shape.tile()), rows)?;
        let kind = problem.kind;
        let spec = bincount_accumulate::Spec {
            workgroup,
            quads,
            values,
            slots,
            direct,
            merge,
            kind,
            wide,
            stages_exponents: shape.stages_exponents,
            short_row_len: problem.short_row_len,
            short_row_bins: problem.short_row_bins,
            width: problem.terms_each,
            storage: problem.storage as u32,
        };
        let variant = bincount_accumulate::Variant { step: step as u32 };
        Ok(Self {
            kernel: Kernel::build(
                device,
                problem.fit(bincount_accumulate::shader(device, variant, spec)?),
            )?,
            grid: SharingGrid::new(device, layout, problem, shape.sharing, shape.tile(), 0)?,
            shape,
            problem,
        })
    }

    /// By the pass that adds rows of `len`: each workgroup's bins once, or else one for each place
    /// of its tiles.
    pub fn exponents_read(&self, len: u32) -> u64 {
        match self.shape.stages_exponents {
            true => {
                u64::from(self.grid.workgroups(len))
                    * u64::from(self.shape.slots.next_multiple_of(2))
            }
            false => {
                u64::from(len.next_multiple_of(self.shape.tile())) * u64::from(self.problem.rows)
            }
        }
    }

    /// The most bytes of global atomics that rows of `len` cause.
    pub fn most_atomic_bytes(&self, len: u32) -> u64 {
        let (rows, tiles) = (self.problem.rows, len.div_ceil(self.shape.tile()));
        4 * self.shape.most_atomics((len * rows).into(), tiles, rows)
    }

    /// Gives the grid. That of a device length is ready after the setup barrier.
    pub fn prepare(&self, rec: &mut Recorder, run: Run) -> Result<Grid> {
        self.grid.prepare(rec, run)
    }

    pub fn record(&self, rec: &mut Recorder, run: Run, totals: Totals, grid: Grid) -> Result<()> {
        let (Run { binning, extent, .. }, sharing) = (run, self.shape.sharing);
        let Totals { sums, high_sums, exponents } = totals;
        let args =
            &bincount_accumulate::Args { binning, extent, sharing, sums, high_sums, exponents };
        rec.dispatch(&self.kernel, args, grid)
    }
}
