//! The length classes of short segments, each sorted by a dispatch of its own.

use super::route::Step;
use super::tile_shape::TileShape;
use super::tuning::Tuning;
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Grid, Kernel, Recorder};
use crate::sort::kernels::{single, tiny};
use crate::sort::problem::Problem;
use crate::sort::radix_kernels::RadixKernels;
use crate::sort::run::Run;
use crate::sort::tiling::Tiling;
use crate::tile::{CheckedExtent, SMALL_WORKGROUP, Shape};

/// Up to these lengths, a merge sort with a key for each invocation beats four radix passes.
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

/// The arguments of `short_segments.glsl`.
#[derive(Clone, Copy)]
pub(super) struct ShortSegments {
    list: Bytes,
    /// Of the list's entries, or of the keys where they are in rows.
    extent: CheckedExtent,
    half_rows_up_to: u32,
}

impl ShortSegments {
    /// The run's keys, with a row for each tile of `rows`.
    pub fn rows(run: &Run, rows: Tiling) -> Self {
        let extent = CheckedExtent { row_len: rows.full_len, ..run.extent };
        Self { list: run.placeholder, extent, half_rows_up_to: rows.half_tiles_up_to }
    }

    pub fn listed(list: Bytes, count: Slice<u32>) -> Result<Self> {
        Ok(Self { list, extent: CheckedExtent::of_counter(count, u32::MAX)?, half_rows_up_to: 0 })
    }
}

/// The classes that the problem can meet and the device has room for, shortest first. Rows meet at
/// most one, since a short last row goes with the others.
pub(super) fn build(device: &Device, problem: &Problem, tuning: Tuning) -> Result<Vec<ShortClass>> {
    let fitting = ONE_WORKGROUP.into_iter().filter_map(|(longest, workgroup)| {
        Some((longest, Some(tuning.for_segments(device.limits(), problem, longest, workgroup)?)))
    });
    let mut shapes: Vec<_> =
        TINY.map(|longest| (longest, None)).into_iter().chain(fitting).collect();
    let holding = shapes.iter().position(|shape| shape.0 >= problem.longest);
    let too_short = holding.unwrap_or(shapes.len());
    shapes.truncate(too_short + 1);
    if matches!(problem.shape, Shape::Rows { .. }) {
        shapes.drain(..too_short);
    }
    let class = |(longest, shape)| match shape {
        Some(shape) => ShortClass::one_workgroup(device, problem, tuning.kernels, shape)
            .map(|class| ShortClass { longest, ..class }),
        None => ShortClass::tiny(device, problem, longest, tuning.kernels.tiny),
    };
    shapes.into_iter().map(class).collect()
}

impl ShortClass {
    pub fn one_workgroup(
        device: &Device,
        problem: &Problem,
        kernels: &RadixKernels,
        shape: TileShape,
    ) -> Result<Self> {
        let TileShape { workgroup, keys, digit_bits, ranking } = shape;
        let spec = single::Spec {
            workgroup,
            keys,
            digit_bits,
            ranking: ranking as u32,
            reverse_atomics: device.faults().reverse_atomics,
            listed: problem.shape.has_offsets(),
        };
        let kernel =
            problem.order.kernel(device, kernels.single.shader(device, spec)?.in_place())?;
        Ok(Self { longest: shape.len(), sorter: Sorter::OneWorkgroup(kernel) })
    }

    fn tiny(
        device: &Device,
        problem: &Problem,
        longest: u32,
        kernel: tiny::Linked,
    ) -> Result<Self> {
        let spec = tiny::Spec {
            workgroup: SMALL_WORKGROUP,
            group: longest,
            rows: TINY_ROWS,
            listed: problem.shape.has_offsets(),
        };
        let kernel = problem.order.kernel(device, kernel.shader(device, spec)?.in_place())?;
        Ok(Self { longest, sorter: Sorter::Tiny(kernel) })
    }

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
        step: &Step,
        ShortSegments { list, extent, half_rows_up_to }: ShortSegments,
        grid: Grid,
    ) -> Result<()> {
        let (order, data, keep) = (step.order.words(), step.data(), problem.keep);
        match &self.sorter {
            Sorter::Tiny(kernel) => {
                let args = tiny::Args { order, data, extent, list, half_rows_up_to, keep };
                rec.dispatch(kernel, &args, grid)
            }
            Sorter::OneWorkgroup(kernel) => {
                let args = single::Args { order, data, extent, list, half_rows_up_to, keep };
                rec.dispatch(kernel, &args, grid)
            }
        }
    }
}
