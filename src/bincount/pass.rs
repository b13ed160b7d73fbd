//! One pass over the values, through private histograms in shared memory.

use super::kernels::bincount_accumulate;
use super::{Problem, Run};
use crate::device::Parameters;
use crate::record::{ScratchLayout, check_loops, with_len};
use crate::scan::tiler::Tiler;
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// The slots of the cache for hot bins, where the bins do not all fit.
const CACHE_SLOTS: u32 = 256;
const MAX_TILES_EACH: u32 = 128;

/// What a pass accumulates: `STEP` of `accumulate.comp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Count,
    Integer,
    Exponent,
    Fixed,
}

/// The constants of `histogram.glsl`, and how tiles are shared out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub workgroup: u32,
    pub quads: u32,
    pub slots: u32,
    pub direct: bool,
    pub merge: bool,
    /// The workgroups to aim for.
    groups: u32,
}

impl Shape {
    /// `bins` stands for the length in profile entries, since it decides which tuning is best.
    pub fn new(device: &Device, step: Step, wide: bool, bins: u32) -> Result<Self> {
        let words = 1 + u32::from(wide);
        // Every pass but the fixed-point one also has a counter of ignored values.
        let (class, limbs, counter_bytes) = match step {
            Step::Count => ("bincount.atomic.count", 1, 4),
            Step::Integer => ("bincount.atomic.integer", words, 4),
            Step::Exponent => ("bincount.atomic.exponent", 1, 4),
            Step::Fixed => ("bincount.atomic.fixed", 2 + words, 0),
        };
        let fit = (device.limits().shared_bytes - counter_bytes) / (4 * limbs);
        device.tuned(class, bins.into(), |entry| {
            let known = ["workgroup", "rows", "groups", "merge", "private_bins"];
            let parameters = Parameters::new(device, entry, &known)?;
            let direct = bins <= parameters.get("private_bins", fit, 0, fit)?;
            // A large histogram leaves room for few workgroups, so each must bring more invocations.
            let large = direct && 4 * limbs * bins > 16 << 10;
            Ok(Self {
                workgroup: parameters.workgroup(if large { 512 } else { 256 }, 0)?,
                quads: parameters.get("rows", if step == Step::Count { 4 } else { 2 }, 1, 8)?,
                slots: if direct { bins } else { CACHE_SLOTS },
                direct,
                merge: parameters.get("merge", 1, 0, 1)? == 1,
                groups: parameters.get("groups", 1024, 1, 1 << 20)?,
            })
        })
    }

    pub fn tile(&self) -> u32 {
        4 * self.quads * self.workgroup
    }

    /// The tiles that a workgroup takes, out of this many: enough to pay for clearing and flushing
    /// its histogram, so that the time grows with length plus bins.
    pub fn tiles_each(&self, device: &Device, tiles: u64) -> Result<u32> {
        let share = (tiles / u64::from(self.groups)).min(MAX_TILES_EACH.into()) as u32;
        let each = if self.direct { share.max(self.slots.div_ceil(self.tile())) } else { 1 };
        check_loops(device, u64::from(each) * u64::from(32 * self.quads))?;
        Ok(each)
    }
}

/// The buffers that a pass adds to or reads, besides the run's own.
#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub sums: Bytes,
    pub high_sums: Bytes,
    pub exponents: Bytes,
}

#[derive(Clone, Debug)]
pub(super) struct Pass {
    kernel: Kernel<bincount_accumulate::Args>,
    /// Its tile is all the tiles of one workgroup.
    pub tiler: Tiler,
    tiles_each: u32,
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
        let shape = Shape::new(device, step, wide, problem.bins)?;
        let Shape { workgroup, quads, slots, direct, merge, .. } = shape;
        let tiles = u64::from(max_len.div_ceil(shape.tile())) * u64::from(rows);
        let tiles_each = shape.tiles_each(device, tiles)?;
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
        };
        let variant = bincount_accumulate::Variant { step: step as u32 };
        Ok(Self {
            tiler: Tiler::new(device, layout, max_len, tiles_each * shape.tile(), rows, 0)?,
            kernel: Kernel::build(device, bincount_accumulate::shader(device, variant, spec)?)?,
            tiles_each,
            problem,
        })
    }

    pub fn record(&self, rec: &mut Recorder, run: Run, totals: Totals, grid: Grid) -> Result<()> {
        let Run { values, weights, ignored, row_stride, .. } = run;
        let (Totals { sums, high_sums, exponents }, tiles_each) = (totals, self.tiles_each);
        let Problem { range, bins, rows, .. } = self.problem;
        let args = with_len!(
            self.tiler.given(run.length, run.scratch),
            bincount_accumulate {
                values,
                weights,
                sums,
                high_sums,
                exponents,
                ignored,
                range,
                bins,
                rows,
                row_stride,
                tiles_each
            }
        );
        rec.dispatch(&self.kernel, args, grid)
    }
}
