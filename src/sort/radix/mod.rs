//! Radix sort: least significant digit first, 8 bits a pass.

/// The `Args` of `$kernel`, whose push constants start with `DATA_MEMBERS`, for one [`Move`].
macro_rules! move_args {
    ($kernel:ident, $order:expr, $step:expr, { $($rest:tt)* }) => {
        &$kernel::Args {
            source_keys: $step.from.keys,
            source_values: $step.from.values,
            target_keys: $step.to.keys,
            target_values: $step.to.values,
            flags: $step.flags,
            encoding: $order.encoding(),
            bit_range: $order.bit_range(),
            $($rest)*
        }
    };
}

mod cost;
mod layout;
mod one_workgroup;
mod tiled;
mod tuning;

use one_workgroup::OneWorkgroup;
use tiled::Tiled;
use tuning::{Strategy, Tuning};

use super::problem::{Data, Problem};
use crate::record::Length;
use crate::{Bytes, Cost, Device, Recorder, Result, Scratch};

const DIGIT_BITS: u32 = 8;
const RADIX: u32 = 1 << DIGIT_BITS;
/// The flags of `data.glsl`.
const MAKE_INDICES: u32 = 1;
const DROP_KEYS: u32 = 2;

/// What one dispatch reads and writes.
#[derive(Clone, Copy)]
struct Move {
    from: Data,
    to: Data,
    flags: u32,
}

#[derive(Debug)]
pub(super) enum Radix {
    OneWorkgroup(OneWorkgroup),
    Tiled(Box<Tiled>),
}

impl Radix {
    pub fn new(device: &Device, problem: &Problem) -> Result<Self> {
        let tune = |entry: Option<&_>| Tuning::new(device.limits(), problem, entry);
        let tuning = device.tuned(&problem.class("sort"), problem.max_len.into(), tune)?;
        Ok(match tuning.strategy {
            Strategy::OneWorkgroup => {
                Self::OneWorkgroup(OneWorkgroup::new(device, problem, tuning)?)
            }
            _ => Self::Tiled(Box::new(Tiled::new(device, problem, tuning)?)),
        })
    }

    pub fn scratch(&self) -> Scratch {
        match self {
            Self::OneWorkgroup(sort) => sort.scratch,
            Self::Tiled(sort) => sort.layout.scratch,
        }
    }

    pub fn cost(&self, len: u32) -> Cost {
        match self {
            Self::OneWorkgroup(sort) => cost::one_workgroup(&sort.problem, len),
            Self::Tiled(sort) => cost::tiled(sort, len),
        }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        data: Data,
        length: Length,
        scratch: Bytes,
    ) -> Result<()> {
        match self {
            Self::OneWorkgroup(sort) => sort.record(rec, data, length, scratch),
            Self::Tiled(sort) => sort.record(rec, data, length, scratch),
        }
    }
}

fn passes(problem: &Problem) -> u32 {
    (problem.order.bits.len() as u32).div_ceil(DIGIT_BITS)
}
