//! Describing and building the reduction of a buffer.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::kernels::constants::plan::WORK_WORDS;
use super::kernels::{reduce_inner_tiles, reduce_plan, reduce_segments, reduce_tiles};
use super::operator::{Op, Reduction, build_kernel};
use super::segments::Segmented;
use super::{Plan, Reduce, Reducible, TextureReduceBuilder};
use crate::device::{Parameters, ensure};
use crate::record::{ScratchLayout, check_loops, check_max_len, check_workgroups};
use crate::tile::{Grids, Shape, Tiler, Workspace};
use crate::{Device, Half, Kernel, Operator, Result, Texel};

/// A bound on the loop rounds in which a workgroup joins its invocations' results for one segment.
const TEAM_ROUNDS: u32 = 160;

/// The description of a [`Reduce`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ReduceBuilder<T, R = T, P = ()> {
    reduction: Reduction,
    /// The bytes of an element that are reduced: the first, and how many.
    field: (usize, usize),
    pub(crate) max_len: Option<u64>,
    pub(crate) shape: Shape,
    absolute: bool,
    types: PhantomData<fn(T, P) -> R>,
}

impl Reduce<()> {
    /// The sum. Integers wrap, and an empty input gives zero.
    pub fn sum<T: Reducible>() -> ReduceBuilder<T> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Sum))
    }

    /// The sum, with 32-bit integers added in 64 bits. It needs no device feature.
    pub fn wide_sum<T: Reducible>() -> ReduceBuilder<T, T::Wide> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::WideSum))
    }

    /// The mean. Integers are added exactly, no sum overflows, and an empty input gives NaN.
    pub fn mean<T: Reducible>() -> ReduceBuilder<T, T::Mean> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Mean))
    }

    /// The minimum. NaN is skipped; with nothing left it is the type's maximum, or infinity.
    pub fn min<T: Reducible>() -> ReduceBuilder<T> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Min))
    }

    /// The maximum. NaN is skipped; with nothing left it is the type's minimum, or minus infinity.
    pub fn max<T: Reducible>() -> ReduceBuilder<T> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Max))
    }

    /// [`min`](Self::min) and [`max`](Self::max), in one read.
    pub fn min_max<T: Reducible>() -> ReduceBuilder<T, [T; 2]> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::MinMax))
    }

    /// The first index of the minimum. NaN is skipped; with nothing left it is `u32::MAX`.
    pub fn argmin<T: Reducible>() -> ReduceBuilder<T, T::Index> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Argmin))
    }

    /// The first index of the maximum. NaN is skipped; with nothing left it is `u32::MAX`.
    pub fn argmax<T: Reducible>() -> ReduceBuilder<T, T::Index> {
        ReduceBuilder::new(Reduction::builtin::<T>(Op::Argmax))
    }

    /// A reduction with a custom buffer operator, which must be associative.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn custom<T: Pod, R: Pod, P: Pod>(
        operator: Operator<T, R, P>,
    ) -> ReduceBuilder<T, R, P> {
        ReduceBuilder::new(Reduction::custom::<R>(operator.kernels))
    }
}

impl<T: Reducible, R: Pod> ReduceBuilder<T, R> {
    /// Reduces the `T` at byte `offset` of each `S` of the input. Both the offset and the size of
    /// `S` must be multiples of 4.
    pub fn field_of<S: Pod>(self, offset: usize) -> ReduceBuilder<S, R> {
        let Self { reduction, field, max_len, shape, absolute, .. } = self;
        let field = (field.0.saturating_add(offset), field.1);
        ReduceBuilder { reduction, field, max_len, shape, absolute, types: PhantomData }
    }

    /// Reduces the first channels of a texture in place of a buffer, as many as `T` has.
    pub fn texture(self) -> TextureReduceBuilder<T::Channel, R>
    where
        T::Channel: Texel,
    {
        let is_plain = self.reduction.custom.is_none() && self.field == (0, size_of::<T>());
        TextureReduceBuilder::new(self.reduction, is_plain && self.shape == Shape::Whole)
    }
}

impl<R: Pod> ReduceBuilder<f32, R> {
    /// Reads the input as 16-bit floats. The result is as for `f32`.
    pub fn stored_as<H: Half>(self) -> ReduceBuilder<H, R> {
        self.in_halves::<H, H>()
    }
}

impl<const N: usize, R: Pod> ReduceBuilder<[f32; N], R> {
    /// Reads each channel as a 16-bit float. The result is as for `f32`.
    pub fn stored_as<H: Half>(self) -> ReduceBuilder<[H; N], R> {
        self.in_halves::<H, [H; N]>()
    }
}

impl<T: Pod, R: Pod, P: Pod> ReduceBuilder<T, R, P> {
    fn in_halves<H: Half, S>(self) -> ReduceBuilder<S, R, P> {
        let Self { mut reduction, field, max_len, shape, absolute, .. } = self;
        reduction.format = reduction.format.stored_as::<H>();
        let field = (field.0 / 2, field.1 / 2);
        ReduceBuilder { reduction, field, max_len, shape, absolute, types: PhantomData }
    }

    fn new(reduction: Reduction) -> Self {
        let field = (0, size_of::<T>());
        let shape = Shape::Whole;
        Self { reduction, field, max_len: None, shape, absolute: false, types: PhantomData }
    }

    /// The most elements that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Reduces each run of `len` elements on its own. The last may be shorter. It cannot go with
    /// [`max_segments`](Self::max_segments).
    pub fn row_len(mut self, len: u64) -> Self {
        self.shape = self.shape.with_rows(len);
        self
    }

    /// Reduces up to this many [`Segments`](crate::Segments) at a time, each on its own.
    /// [`Reduce::record`] then takes those, and no length. It cannot go with
    /// [`row_len`](Self::row_len).
    pub fn max_segments(mut self, segments: u64) -> Self {
        self.shape = self.shape.with_segments(segments);
        self
    }

    /// Counts the indices of [`argmin`](Reduce::argmin) and [`argmax`](Reduce::argmax) from the
    /// start of the input. Without it they count from the start of their row, segment or run.
    pub fn absolute(mut self) -> Self {
        self.absolute = true;
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Reduce<T, R, P>> {
        let (reduction, element_bytes) = (self.reduction, size_of::<T>());
        self.check_field()?;
        let max_len = check_max_len(device, "reduction", self.max_len, element_bytes as u64)?;
        self.shape.check(device, "element")?;
        let float64 = reduction.float64(device)?;
        let class = if reduction.custom.is_some() { "reduce.custom" } else { "reduce.buffer" };
        let (workgroup, rows) =
            device.tuned(class, reduction.size_class(max_len.into()), |entry| {
                let parameters = Parameters::new(device, entry, &["workgroup", "rows", "columns"])?;
                Ok((reduction.workgroup(&parameters)?, parameters.get("rows", 16, 1, 64)?))
            })?;
        // A row is a 16-byte load where elements pack into that, and otherwise one element.
        let whole = reduction.custom.is_none() && self.field.1 == element_bytes;
        let packed = whole && 16usize.is_multiple_of(element_bytes);
        let items = rows * if packed { 16 / element_bytes as u32 } else { 1 };
        let unit = reduction.unit_bytes();
        let (stride, field) = ((element_bytes / unit) as u32, (self.field.0 / unit) as u32);
        let storage = reduction.format.storage as u32;
        let bands = reduction.bands(device.limits(), workgroup, rows);

        let mut layout = ScratchLayout::new(device);
        let tiler = Tiler::new(device, &mut layout, max_len, workgroup * items, 1, 0)?;
        let tiles = tiler.tiles(max_len.into());
        let partials = tiler.per_tile(&mut layout, "the tiles' results", reduction.tile_bytes())?;
        macro_rules! kernel {
            ($name:ident, bands: $bands:expr) => {
                build_kernel!(
                    device,
                    reduction,
                    $name { workgroup, items, stride, field, packed, storage, bands: $bands },
                    float64
                )
            };
        }
        let mut segments = None;
        let row_len = self.shape.row_len(max_len);
        let most_segments = match self.shape {
            Shape::Whole | Shape::RowsAndSegments => None,
            Shape::Rows { .. } => Some(max_len.div_ceil(row_len).into()),
            Shape::Segments { most } => Some(most),
        };
        if let Some(most) = most_segments {
            let results = size_of::<R>() as u64;
            let most = check_max_len(device, "reduction's output", Some(most), results)?;
            // At worst each segment of a batch has a round of the workgroup to itself.
            let rounds = reduction.channels * (2 * items + TEAM_ROUNDS);
            let affordable = device.limits().loop_budget.map_or(u32::MAX, |all| all / 2 / rounds);
            let most_batch = affordable.clamp(1, workgroup);
            check_loops(device, u64::from(most_batch * rounds) + tiles / u64::from(workgroup))?;
            // A batch that is not full covers over half a tile.
            let batches = u64::from(most.div_ceil(most_batch)).max(2 * tiles + 1);
            check_workgroups(device.limits(), batches.min(most.into()))?;
            let planner = reduce_plan::shader(device, Default::default(), Default::default())?;
            segments = Some(Segmented {
                planner: Kernel::build(device, planner)?,
                inner_tiles: kernel!(reduce_inner_tiles, bands: bands),
                segments: kernel!(reduce_segments, bands: 1),
                plan: layout.region("the plan", 4 * WORK_WORDS)?,
                grids: Grids::new(device, &mut layout, 2)?,
                most_batch,
                max_segments: most,
                row_len,
                absolute: self.absolute,
            });
        }
        let plan = Plan {
            tiles: kernel!(reduce_tiles, bands: bands),
            finish: reduction.finish(device, workgroup, items, tiles)?,
            segments,
            reduction,
            field_bytes: self.field.1 as u64,
            tiler,
            partials,
            max_len,
            workspace: Workspace::new("reduction", layout)?,
        };
        Ok(Reduce { plan: plan.into(), params: Default::default(), types: PhantomData })
    }

    fn check_field(&self) -> Result<()> {
        let ((offset, size), element) = (self.field, size_of::<T>());
        ensure!(
            offset.saturating_add(size) <= element,
            InvalidArgument,
            "a field of {size} bytes at byte {offset} does not fit an element of {element}"
        );
        ensure!(
            self.reduction.custom.is_none() || !self.reduction.format.in_halves(),
            InvalidArgument,
            "a custom operator reads its own Element; unpack the halves in its `load`"
        );
        let unit = self.reduction.unit_bytes();
        ensure!(
            offset.is_multiple_of(unit) && element.is_multiple_of(unit),
            InvalidArgument,
            "the field's offset ({offset}) and the element's size ({element}) must be multiples \
             of {unit}"
        );
        ensure!(
            self.reduction.custom.is_none() || size == element,
            InvalidArgument,
            "a custom operator takes whole elements; declare the struct as its Element"
        );
        Ok(())
    }
}
