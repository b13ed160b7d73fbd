//! Describing and building the reduction of a buffer.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::element::Reducible;
use super::operation::Reduce;
use super::operator::{Op, Reduction};
use super::plan::Plan;
use super::request::Request;
use super::texels::TextureReduceBuilder;
use crate::device::{Device, Result};
use crate::tile::{CustomKernels, Operator, Shape};
use crate::types::{Half, Texel};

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
    pub(super) width: u64,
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
        let Self { reduction, field, max_len, shape, absolute, width, .. } = self;
        let field = (field.0.saturating_add(offset), field.1);
        ReduceBuilder { reduction, field, max_len, shape, absolute, width, types: PhantomData }
    }

    /// Reduces the first channels of a texture in place of a buffer, as many as `T` has.
    pub fn texture(self) -> TextureReduceBuilder<T::Channel, R>
    where
        T::Channel: Texel,
    {
        let is_plain = self.reduction.custom.is_none() && self.field == (0, size_of::<T>());
        TextureReduceBuilder::new(
            self.reduction,
            is_plain && self.shape == Shape::Whole && self.width == 1,
        )
    }
}

impl<R: Pod, P: Pod> ReduceBuilder<f32, R, P> {
    /// Reads the input as 16-bit floats. The result is as for `f32`.
    pub fn stored_as<H: Half>(self) -> ReduceBuilder<H, R, P> {
        self.in_halves::<H, H>()
    }
}

impl<const N: usize, R: Pod, P: Pod> ReduceBuilder<[f32; N], R, P> {
    /// Reads each channel as a 16-bit float. The result is as for `f32`.
    pub fn stored_as<H: Half>(self) -> ReduceBuilder<[H; N], R, P> {
        self.in_halves::<H, [H; N]>()
    }
}

impl<T: Pod, R: Pod, P: Pod> ReduceBuilder<T, R, P> {
    fn in_halves<H: Half, S>(self) -> ReduceBuilder<S, R, P> {
        let Self { mut reduction, field, max_len, shape, absolute, width, .. } = self;
        reduction.format = reduction.format.stored_as::<H>();
        let field = (field.0 / 2, field.1 / 2);
        ReduceBuilder { reduction, field, max_len, shape, absolute, width, types: PhantomData }
    }

    fn new(reduction: Reduction) -> Self {
        let field = (0, CustomKernels::element_bytes::<T, R>(reduction.custom)[0]);
        let shape = Shape::Whole;
        Self {
            reduction,
            field,
            max_len: None,
            shape,
            absolute: false,
            width: 1,
            types: PhantomData,
        }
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

    /// Makes each element a run of this many numbers, whose columns are reduced each on its own, as a
    /// graph network sums its edges' features. Each result is as many. Lengths, `row_len` and offsets
    /// count whole elements.
    pub fn width(mut self, width: u64) -> Self {
        self.width = width;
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
        let Self { reduction, field, max_len, shape, absolute, width, .. } = self;
        let [element_bytes, result_bytes] = CustomKernels::element_bytes::<T, R>(reduction.custom);
        let result_bytes = result_bytes as u64;
        let request = Request {
            reduction,
            element_bytes,
            field,
            result_bytes,
            width,
            max_len,
            shape,
            absolute,
        };
        let plan = Plan::new(device, request)?.into();
        Ok(Reduce { plan, inputs: Default::default(), types: PhantomData })
    }
}
