//! Enumeration sort: sort the rows of a square of keys, then its columns, and rank each key by one
//! walk along a staircase.

use super::items::{ItemSpace, item_spec};
use super::tuning::Tuning;
use crate::device::{Device, Result, ensure};
use crate::record::{Cost, Grid, Kernel, Recorder, ScratchLayout, check_workgroups};
use crate::sort::kernels::{square_lines, square_ranks};
use crate::sort::method::Method;
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::tile::Tiler;

/// The ranks then take 2^31 steps. More would risk the watchdog of a small GPU.
const MAX_LEN: u32 = 1 << 20;

#[derive(Debug)]
pub(crate) struct Enumeration {
    items: ItemSpace,
    lines: Kernel<square_lines::Args>,
    ranks: Kernel<square_ranks::Args>,
    /// For the ranks, with an invocation for each key.
    tiler: Tiler,
}

impl Enumeration {
    pub fn new(
        device: &Device,
        layout: &mut ScratchLayout,
        problem: &Problem,
        (lines, ranks): (square_lines::Linked, square_ranks::Linked),
    ) -> Result<Self> {
        let len = problem.max_len;
        ensure!(
            len <= MAX_LEN,
            LimitExceeded,
            "enumeration sort holds at most {MAX_LEN} keys, not {len}; use radix sort"
        );
        let items = ItemSpace::new(
            device,
            problem,
            Tuning::of(device, problem, side(len))?,
            side(len),
            layout,
        )?;
        check_workgroups(device.limits(), side(len).into())?;
        let lines = lines.shader(device, item_spec!(square_lines, items, problem))?;
        let ranks = ranks.shader(device, item_spec!(square_ranks, items, problem))?;
        Ok(Self {
            lines: problem.order.kernel(device, lines.in_place())?,
            ranks: problem.order.kernel(device, ranks.in_place())?,
            tiler: Tiler::new(device, layout, len, items.tuning.workgroup)?,
            items,
        })
    }
}

impl Method for Enumeration {
    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        let [ends, line] = self.items.bytes_moved(problem, side(len));
        // A walk takes between one and two sides of steps, and on average about four thirds.
        let walk = (problem.key_bytes() + 4) * u64::from(side(len)) * 4 / 3;
        Cost {
            dispatches: 3,
            data_bytes: u64::from(len) * (ends + 2 * line + walk),
            status_bytes: 0,
        }
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let (order, extent) = (problem.order.words(), run.extent);
        let placeholders = [run.placeholder, run.written_placeholder];
        let (items, [first_side, second_side, spare]) =
            self.items.bind(problem, &run, placeholders);
        // A side is short, so for a device length the lines that have nothing to do cost little.
        let per_line = Grid::Linear(side(extent.len));
        let rows = square_lines::Args {
            order,
            extent,
            items,
            first_side,
            second_side,
            spare,
            by_columns: 0,
        };
        rec.dispatch(&self.lines, &rows, per_line)?;
        rec.compute_barrier();
        rec.dispatch(&self.lines, &square_lines::Args { by_columns: 1, ..rows }, per_line)?;
        let per_tile = self.tiler.begin_after(rec, run.scratch, extent)?;
        let args = square_ranks::Args { order, extent, items, first_side, second_side, spare };
        rec.dispatch(&self.ranks, &args, per_tile)
    }
}

/// As `side_of` in `square.glsl`.
fn side(len: u32) -> u32 {
    len.saturating_sub(1).isqrt() + 1
}
