//! Short inputs: all passes in shared memory, in one dispatch.

use super::{DROP_KEYS, MAKE_INDICES, Move, Tuning};
use crate::record::{Faults, Length, ScratchLayout};
use crate::sort::kernels::single;
use crate::sort::problem::{Data, Problem};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result, Scratch};

#[derive(Debug)]
pub(in crate::sort) struct OneWorkgroup {
    pub(super) problem: Problem,
    /// Never touched. It stands in for the bindings that a run does not use.
    pub(super) scratch: Scratch,
    kernel: Kernel<single::Args>,
}

impl OneWorkgroup {
    pub(super) fn new(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Self> {
        let variant = single::Variant {
            key_words: problem.order.key_words,
            value_words: problem.value_words,
        };
        let spec = single::Spec {
            workgroup: tuning.workgroup,
            keys: tuning.keys,
            by_atomics: tuning.by_atomics,
            reverse_atomics: Faults::of(device).reverse_atomics,
        };
        let kernel = Kernel::build(device, single::shader(device, variant, spec)?.in_place())?;
        Ok(Self { problem: problem.clone(), scratch: ScratchLayout::new(device).finish(), kernel })
    }

    pub(super) fn record(
        &self,
        rec: &mut Recorder,
        data: Data,
        length: Length,
        scratch: Bytes,
    ) -> Result<()> {
        let step = match self.problem.is_grade {
            true => Move {
                from: data,
                to: Data { keys: scratch, ..data },
                flags: MAKE_INDICES | DROP_KEYS,
            },
            false => Move { from: data, to: data, flags: 0 },
        };
        let args = move_args!(single, self.problem.order, step, {
            device_len: length.on_device.unwrap_or(scratch),
            len_on_device: length.on_device.is_some().into(),
            capacity: length.capacity,
        });
        rec.dispatch(&self.kernel, args, Grid::Linear(1))
    }
}
