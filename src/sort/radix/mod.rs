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

mod classes;
mod cost;
mod one_sweep;
mod one_workgroup;
mod route;
mod segmented;
mod three_step;
mod tiled;
mod tuning;

use one_workgroup::OneWorkgroup;
use segmented::Segmented;
use tiled::Tiled;
pub(super) use tuning::PARAMETERS;
use tuning::{Strategy, Tuning};

use super::plan::Method;
use super::problem::{Data, Problem, Run, Shape};
use crate::{Bytes, Device, Result};

const DIGIT_BITS: u32 = 8;
pub(super) const RADIX: u32 = 1 << DIGIT_BITS;
/// The flags of `data.glsl`.
const MAKE_INDICES: u32 = 1;
const DROP_KEYS: u32 = 2;
const ABSOLUTE: u32 = 4;

/// What one dispatch reads and writes.
#[derive(Clone, Copy)]
struct Move {
    from: Data,
    to: Data,
    flags: u32,
}

impl Move {
    /// From the caller's input straight to the caller's result.
    fn direct(problem: &Problem, run: &Run, unused: Bytes) -> Self {
        let Run { data, .. } = *run;
        match problem.is_grade {
            true => Self {
                from: data,
                to: Data { keys: unused, ..data },
                flags: make_indices(problem) | DROP_KEYS,
            },
            false => Self { from: data, to: data, flags: 0 },
        }
    }
}

pub(super) fn build(device: &Device, problem: &Problem) -> Result<Box<dyn Method>> {
    let tune = |entry: Option<&_>| Tuning::new(device, problem, entry);
    let tuning = device.tuned(&problem.main_class(), problem.max_len.into(), tune)?;
    Ok(match (problem.shape, tuning.strategy) {
        (Shape::Whole, Strategy::OneWorkgroup) => {
            Box::new(OneWorkgroup::new(device, problem, tuning)?)
        }
        (Shape::Whole, _) => Box::new(Tiled::new(device, problem, tuning)?),
        _ => Box::new(Segmented::new(device, problem, tuning)?),
    })
}

fn passes(problem: &Problem) -> u32 {
    (problem.order.bits.len() as u32).div_ceil(DIGIT_BITS)
}

/// The flags of the dispatch that makes a grade's indices.
fn make_indices(problem: &Problem) -> u32 {
    if problem.absolute { MAKE_INDICES | ABSOLUTE } else { MAKE_INDICES }
}
