//! Enumeration sort: sort the rows of a square of keys, then its columns, and rank each key by one
//! walk along a staircase.

use super::{Items, Tuning};
use crate::device::ensure;
use crate::record::{Region, ScratchLayout, check_workgroups, with_len};
use crate::sort::kernels::constants::state::STATE_WORDS;
use crate::sort::kernels::{square_grids, square_lines, square_ranks};
use crate::sort::method::Method;
use crate::sort::problem::Problem;
use crate::sort::run::Run;
use crate::tile::Grids;
use crate::{Cost, Device, Grid, Kernel, Recorder, Result};

/// The ranks then take 2^31 steps. More would risk the watchdog of a small GPU.
const MAX_LEN: u32 = 1 << 20;

#[derive(Debug)]
pub(in crate::sort) struct Enumeration {
    items: Items,
    prepare: Kernel<square_grids::Args>,
    lines: Kernel<square_lines::Args>,
    ranks: Kernel<square_ranks::Args>,
    state: Region,
    grids: Grids,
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
        let items = Items::new(
            device,
            problem,
            Tuning::of(device, problem, side(len))?,
            side(len),
            layout,
        )?;
        check_workgroups(
            device.limits(),
            side(len).max(len.div_ceil(items.tuning.workgroup)).into(),
        )?;
        let prepare =
            square_grids::shader(device, square_grids::Variant {}, square_grids::Spec {})?;
        let lines = lines.shader(device, item_spec!(square_lines, items, problem))?;
        let ranks = ranks.shader(device, item_spec!(square_ranks, items, problem))?;
        Ok(Self {
            prepare: Kernel::build(device, prepare)?,
            lines: Kernel::build(device, problem.order.fit(device, lines)?.in_place())?,
            ranks: Kernel::build(device, problem.order.fit(device, ranks)?.in_place())?,
            state: layout.region("the sort's state", 4 * STATE_WORDS)?,
            grids: Grids::new(device, layout, 3)?,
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
            dispatches: 4,
            data_bytes: u64::from(len) * (ends + 2 * line + walk),
            status_bytes: 0,
        }
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let (state, workgroup) = (self.state.of(run.scratch), self.items.tuning.workgroup);
        let (grids, max_workgroups) = self.grids.args(run.scratch);
        let args = with_len!(run.given, square_grids { state, grids, workgroup, max_workgroups });
        rec.dispatch(&self.prepare, args, Grid::Linear(1))?;
        rec.indirect_barrier();
        for by_columns in [0, 1] {
            let args = &item_args!(square_lines, self.items, problem, run, state, by_columns);
            rec.dispatch(&self.lines, args, self.grids.at(run.scratch, by_columns as usize)?)?;
            rec.compute_barrier();
        }
        rec.dispatch(
            &self.ranks,
            &item_args!(square_ranks, self.items, problem, run, state, 0),
            self.grids.at(run.scratch, 2)?,
        )
    }
}

/// As `side_of` in `square.glsl`.
fn side(len: u32) -> u32 {
    len.saturating_sub(1).isqrt() + 1
}
