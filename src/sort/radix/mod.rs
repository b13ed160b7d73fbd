//! Radix sort: least significant digit first, 8 or 9 bits a pass.
//!
//! A *pass* orders the keys by one digit. A *trip* takes the data through global memory once: for a
//! pass, or only to copy them.

/// The `Args` of `$kernel`, whose push constants start with `DATA_MEMBERS`, for one [`Move`].
macro_rules! move_args {
    ($kernel:ident, $step:expr, { $($rest:tt)* }) => {
        order_args!($kernel, $step.order, {
            source_keys: $step.from.keys,
            source_values: $step.from.values,
            target_keys: $step.to.keys,
            target_values: $step.to.values,
            flags: $step.flags,
            index_bits: $step.index_bits,
            $($rest)*
        })
    };
}

mod classes;
mod cost;
mod one_sweep;
mod route;
mod segmented;
mod short_rows;
mod three_step;
mod tiled;
mod trips;
mod tuning;

use classes::ShortClass;
use route::Move;
use segmented::Segmented;
use short_rows::ShortRows;
use tiled::Tiled;
pub(super) use tuning::PARAMETERS;
use tuning::{Strategy, Tuning};

use super::linked::RadixKernels;
use super::method::Method;
use super::problem::{Problem, Shape};
use crate::record::ScratchLayout;
use crate::{Device, Result};

pub(super) fn build(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    kernels: &'static RadixKernels,
) -> Result<Box<dyn Method>> {
    let tune = |entry: Option<&_>| Tuning::new(device, problem, kernels, entry);
    let tuning = device.tuned(&problem.main_class(), problem.max_len.into(), tune)?;
    let mut short = match (problem.shape, tuning.strategy) {
        (Shape::Whole, Strategy::OneWorkgroup) => {
            vec![ShortClass::one_workgroup(device, problem, problem.max_len, tuning)?]
        }
        (Shape::Whole, _) => return Ok(Box::new(Tiled::new(device, layout, problem, tuning)?)),
        _ => classes::build(device, problem, tuning)?,
    };
    Ok(match short.pop_if(|_| !matches!(problem.shape, Shape::Segments { .. })) {
        Some(class) => Box::new(ShortRows::new(device, layout, problem, class)?),
        None => Box::new(Segmented::new(device, layout, problem, tuning, short)?),
    })
}

/// The same for rows, if they are short enough to be sorted in shared memory.
pub(super) fn short_rows(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    kernels: &'static RadixKernels,
) -> Result<Option<Box<dyn Method>>> {
    let tune = |entry: Option<&_>| Tuning::new(device, problem, kernels, entry);
    let tuning = device.tuned(&problem.main_class(), problem.max_len.into(), tune)?;
    let Some(class) = classes::build(device, problem, tuning)?.pop() else { return Ok(None) };
    Ok(Some(Box::new(ShortRows::new(device, layout, problem, class)?)))
}
