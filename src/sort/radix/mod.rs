//! Radix sort: least significant digit first, 8 or 9 bits at a time.
//!
//! A *pass* takes the data through global memory once: to order them by one digit, or only to copy
//! them. What fits one workgroup is ordered by all its digits in shared memory.

/// The `Args` of `$kernel`, whose push constants start with `DATA_MEMBERS`, for one `Move`.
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
mod passes;
mod rank_merge;
mod route;
mod segmented;
mod short_rows;
mod three_step;
mod tile_shape;
mod tiled;
mod tuning;

use classes::ShortClass;
use rank_merge::RankMerge;
use route::Spare;
use segmented::Segmented;
use short_rows::ShortRows;
use tile_shape::Strategy;
use tiled::Tiled;
pub(super) use tuning::PARAMETERS;
use tuning::Tuning;

use super::method::Method;
use super::problem::{Problem, Shape};
use super::radix_kernels::RadixKernels;
use crate::record::ScratchLayout;
use crate::{Device, Result};

pub(super) fn build(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    kernels: &'static RadixKernels,
) -> Result<Box<dyn Method>> {
    let tuning = Tuning::of(device, problem, kernels)?;
    if problem.shape == Shape::Whole {
        return whole_input(device, layout, problem, tuning);
    }
    let mut classes = classes::build(device, problem, tuning)?;
    // Rows have one class if they are short, and otherwise none.
    Ok(match classes.pop_if(|_| !matches!(problem.shape, Shape::Segments { .. })) {
        Some(class) => Box::new(ShortRows::new(device, layout, problem, class)?),
        None => Box::new(Segmented::new(device, layout, problem, tuning, classes)?),
    })
}

fn whole_input(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    tuning: Tuning,
) -> Result<Box<dyn Method>> {
    if tuning.strategy == Strategy::OneWorkgroup {
        let class = ShortClass::one_workgroup(device, problem, tuning.kernels, tuning.shape)?;
        return Ok(Box::new(ShortRows::new(device, layout, problem, class)?));
    }
    Ok(match tuning.short.filter(|short| problem.max_len <= short.up_to) {
        Some(short) => {
            let spare = Spare::new(layout, problem, None, Some(short))?;
            Box::new(RankMerge::new(device, problem, tuning.kernels, short, spare)?)
        }
        None => Box::new(Tiled::new(device, layout, problem, tuning)?),
    })
}

/// The same for rows, if they are short enough to be sorted in shared memory.
pub(super) fn short_rows(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    kernels: &'static RadixKernels,
) -> Result<Option<Box<dyn Method>>> {
    let tuning = Tuning::of(device, problem, kernels)?;
    let Some(class) = classes::build(device, problem, tuning)?.pop() else { return Ok(None) };
    Ok(Some(Box::new(ShortRows::new(device, layout, problem, class)?)))
}
