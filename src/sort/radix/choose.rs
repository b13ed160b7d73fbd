//! Which of the radix sort's methods a problem gets.

use super::classes;
use super::classes::ShortClass;
use super::rank_merge::RankMerge;
use super::route::Spare;
use super::segmented::Segmented;
use super::short_rows::ShortRows;
use super::tile_shape::Strategy;
use super::tiled::Tiled;
use super::tuning::Tuning;
use crate::device::{Device, Result};
use crate::record::ScratchLayout;
use crate::sort::method::Method;
use crate::sort::problem::Problem;
use crate::sort::radix_kernels::RadixKernels;
use crate::tile::Shape;

pub(crate) fn radix_sort(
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
    Ok(match classes.pop_if(|_| !problem.shape.has_offsets()) {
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
pub(crate) fn sort_of_short_rows(
    device: &Device,
    layout: &mut ScratchLayout,
    problem: &Problem,
    kernels: &'static RadixKernels,
) -> Result<Option<Box<dyn Method>>> {
    let tuning = Tuning::of(device, problem, kernels)?;
    let Some(class) = classes::build(device, problem, tuning)?.pop() else { return Ok(None) };
    Ok(Some(Box::new(ShortRows::new(device, layout, problem, class)?)))
}
