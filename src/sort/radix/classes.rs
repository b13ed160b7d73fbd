//! The length classes of short segments, each sorted by a dispatch of its own.

use super::{Move, Tuning, one_workgroup};
use crate::sort::kernels::{single, tiny};
use crate::sort::prepare::SMALL_WORKGROUP;
use crate::sort::problem::{Problem, Shape};
use crate::{Bytes, Device, Grid, Kernel, Recorder, Result};

/// Up to these lengths, comparing every pair of keys beats four radix passes.
const TINY: [u32; 3] = [8, 32, 128];
const TINY_ROWS: u32 = 4;
/// Lengths for one workgroup, and the workgroup that suits each.
const ONE_WORKGROUP: [(u32, u32); 3] = [(288, 32), (832, 64), (2304, 256)];
pub(super) const SHORT_CLASSES: usize = TINY.len() + ONE_WORKGROUP.len();

#[derive(Debug)]
pub(super) struct ShortClass {
    pub longest: u32,
    sorter: Sorter,
}

#[derive(Debug)]
enum Sorter {
    Tiny(Kernel<tiny::Args>),
    OneWorkgroup(Kernel<single::Args>),
}

/// The classes that the problem can meet and the device has room for, shortest first.
pub(super) fn build(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Vec<ShortClass>> {
    let fitting = ONE_WORKGROUP.into_iter().filter_map(|(longest, workgroup)| {
        Some((longest, Some(tuning.for_segments(device.limits(), problem, longest, workgroup)?)))
    });
    let mut shapes: Vec<_> =
        TINY.map(|longest| (longest, None)).into_iter().chain(fitting).collect();
    let holding = shapes.iter().position(|shape| shape.0 >= problem.longest());
    let too_short = holding.unwrap_or(shapes.len());
    shapes.truncate(too_short + 1);
    if matches!(problem.shape, Shape::Rows { .. }) {
        // A short last row goes with the others.
        shapes.drain(..too_short);
    }
    let class = |(longest, tuning)| {
        let sorter = match tuning {
            Some(tuning) => Sorter::OneWorkgroup(one_workgroup::kernel(device, problem, tuning)?),
            None => {
                let variant = tiny::Variant {
                    key_words: problem.order.key_words,
                    value_words: problem.value_words,
                };
                let spec =
                    tiny::Spec { workgroup: SMALL_WORKGROUP, group: longest, rows: TINY_ROWS };
                Sorter::Tiny(Kernel::build(
                    device,
                    tiny::shader(device, variant, spec)?.in_place(),
                )?)
            }
        };
        Ok(ShortClass { longest, sorter })
    };
    shapes.into_iter().map(class).collect()
}

impl ShortClass {
    pub fn segments_per_workgroup(&self) -> u32 {
        match self.sorter {
            Sorter::Tiny(_) => TINY_ROWS * SMALL_WORKGROUP / self.longest,
            Sorter::OneWorkgroup(_) => 1,
        }
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        problem: &Problem,
        step: Move,
        (list, list_len): (Bytes, Bytes),
        grid: Grid,
    ) -> Result<()> {
        match &self.sorter {
            Sorter::Tiny(kernel) => rec.dispatch(
                kernel,
                move_args!(tiny, problem.order, step, { list, list_len }),
                grid,
            ),
            Sorter::OneWorkgroup(kernel) => {
                let args = move_args!(single, problem.order, step, {
                    list, device_len: list_len, len_on_device: 1, len: u32::MAX
                });
                rec.dispatch(kernel, args, grid)
            }
        }
    }
}
