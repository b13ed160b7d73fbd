//! Short inputs: all passes in shared memory, in one dispatch.

use super::{Move, Tuning, cost};
use crate::record::{Faults, GivenLen, ScratchLayout};
use crate::sort::kernels::single;
use crate::sort::plan::Method;
use crate::sort::problem::{Problem, Run, Shape};
use crate::{Cost, Device, Grid, Kernel, Recorder, Result, Scratch};

#[derive(Debug)]
pub(super) struct OneWorkgroup {
    /// Never touched. It stands in for the bindings that a run does not use.
    scratch: Scratch,
    kernel: Kernel<single::Args>,
}

pub(super) fn kernel(
    device: &Device,
    problem: &Problem,
    tuning: Tuning,
) -> Result<Kernel<single::Args>> {
    let variant =
        single::Variant { key_words: problem.order.key_words, value_words: problem.value_words };
    let spec = single::Spec {
        workgroup: tuning.workgroup,
        keys: tuning.keys,
        by_atomics: tuning.by_atomics,
        reverse_atomics: Faults::of(device).reverse_atomics,
        segmented: problem.shape != Shape::Whole,
    };
    Kernel::build(device, single::shader(device, variant, spec)?.in_place())
}

impl OneWorkgroup {
    pub fn new(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Self> {
        Ok(Self {
            scratch: ScratchLayout::new(device).finish(),
            kernel: kernel(device, problem, tuning)?,
        })
    }
}

impl Method for OneWorkgroup {
    fn scratch(&self) -> Scratch {
        self.scratch
    }

    fn cost(&self, problem: &Problem, len: u32) -> Cost {
        cost::moves(problem, len, 1)
    }

    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()> {
        let step = Move::direct(problem, &run, run.scratch);
        let GivenLen { device_len, len, len_on_device } = run.length.given(run.scratch);
        let args = move_args!(single, problem.order, step, {
            device_len, len, len_on_device, list: run.scratch
        });
        rec.dispatch(&self.kernel, args, Grid::Linear(1))
    }
}
