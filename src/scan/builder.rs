//! Describing and building a scan.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::operation::Scan;
use super::plan::Plan;
use super::problem::{BuildMethod, Op, Problem};
use super::{parts, plain, tree};
use crate::device::{Device, Result};
use crate::tile::{CustomKernels, Operator, Shape};
use crate::types::{Format, Half, Number, Sealed};

/// The description of a [`Scan`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ScanBuilder<T, R = T, P = ()> {
    op: Op,
    format: Format,
    custom: Option<CustomKernels>,
    exclusive: bool,
    has_initial: bool,
    pub(crate) shape: Shape,
    pub(crate) max_len: Option<u64>,
    build: BuildMethod,
    types: PhantomData<fn(T, P) -> R>,
}

impl Scan<()> {
    /// Running sums. Integers wrap. Sums of non-negative floats never fall, and no tuning changes
    /// their bits.
    pub fn sum<T: Number>() -> ScanBuilder<T> {
        let build: BuildMethod =
            if const { T::FORMAT.is_float() } { tree::build } else { plain::build::<true> };
        ScanBuilder { build, ..ScanBuilder::new(Op::Sum, T::FORMAT, None) }
    }

    /// Running minima. NaN is skipped, and the identity is the type's maximum or infinity.
    pub fn min<T: Number>() -> ScanBuilder<T> {
        ScanBuilder::new(Op::Min, T::FORMAT, None)
    }

    /// Running maxima. NaN is skipped, and the identity is the type's minimum or minus infinity.
    pub fn max<T: Number>() -> ScanBuilder<T> {
        ScanBuilder::new(Op::Max, T::FORMAT, None)
    }

    /// A scan with a custom buffer operator, which must be associative.
    ///
    /// # Safety
    /// The operator's GLSL ends for all inputs, indexes its own arrays within bounds, and uses
    /// only features that the device has enabled.
    pub unsafe fn custom<T: Pod, R: Pod, P: Pod>(
        operator: Operator<T, R, P>,
    ) -> ScanBuilder<T, R, P> {
        ScanBuilder::new(Op::Sum, Format::UNUSED, Some(operator.kernels))
    }
}

impl ScanBuilder<u32> {
    /// A sum that will only be recorded in place, where a scan never takes one pass.
    pub(crate) fn sum_in_place() -> Self {
        Self::by(plain::build::<false>, Op::Sum, u32::FORMAT, None)
    }
}

impl<R: Pod, P: Pod> ScanBuilder<f32, R, P> {
    /// Reads the input as 16-bit floats. The results are as for `f32`.
    pub fn stored_as<H: Half>(self) -> ScanBuilder<H, R, P> {
        self.in_halves::<H, H>()
    }
}

impl<const N: usize, R: Pod, P: Pod> ScanBuilder<[f32; N], R, P> {
    /// Reads each float of a custom operator's `Element` as a 16-bit one.
    pub fn stored_as<H: Half>(self) -> ScanBuilder<[H; N], R, P> {
        self.in_halves::<H, [H; N]>()
    }
}

impl<T, R, P> ScanBuilder<T, R, P> {
    fn in_halves<H: Half, S>(self) -> ScanBuilder<S, R, P> {
        let Self { op, format, custom, exclusive, has_initial, shape, max_len, build, .. } = self;
        let format = format.stored_as::<H>();
        let build = if shape == Shape::Whole && custom.is_none() { tree::build } else { build };
        ScanBuilder {
            op,
            format,
            custom,
            exclusive,
            has_initial,
            shape,
            max_len,
            build,
            types: PhantomData,
        }
    }
}

impl<T: Pod, R: Pod, P: Pod> ScanBuilder<T, R, P> {
    fn new(op: Op, format: Format, custom: Option<CustomKernels>) -> Self {
        Self::by(plain::build::<true>, op, format, custom)
    }

    fn by(build: BuildMethod, op: Op, format: Format, custom: Option<CustomKernels>) -> Self {
        let shape = Shape::Whole;
        Self {
            op,
            format,
            custom,
            exclusive: false,
            has_initial: false,
            shape,
            max_len: None,
            build,
            types: PhantomData,
        }
    }

    /// Leaves each element out of its own result, so that the first result is the identity.
    pub fn exclusive(mut self) -> Self {
        self.exclusive = true;
        self
    }

    /// Starts from a value that each call gives, by [`Scan::starting_at`] or [`Scan::starting_from`].
    pub fn with_initial(mut self) -> Self {
        self.has_initial = true;
        self
    }

    /// The most elements that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.max_len = Some(len);
        self
    }

    /// Scans each run of `len` elements on its own. The last may be shorter. It cannot go with
    /// [`max_segments`](Self::max_segments).
    pub fn row_len(self, len: u64) -> Self {
        Self { shape: self.shape.with_rows(len), build: parts::build, ..self }
    }

    /// Scans up to `count` [`Segments`](crate::Segments) at a time, each on its own. It cannot go
    /// with [`row_len`](Self::row_len).
    pub fn max_segments(self, count: u64) -> Self {
        Self { shape: self.shape.with_segments(count), build: parts::build, ..self }
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Scan<T, R, P>> {
        let Self { op, format, custom, exclusive, has_initial, shape, .. } = self;
        let [input_bytes, output_bytes] =
            CustomKernels::element_bytes::<T, R>(custom).map(|size| size as u32);
        let problem = Problem {
            op,
            format,
            custom,
            exclusive,
            has_initial,
            shape,
            max_len: 0,
            input_bytes,
            output_bytes,
        };
        let plan = Plan::new(device, problem, self.max_len, self.build)?.into();
        Ok(Scan {
            plan,
            inputs: Default::default(),
            total: None,
            initial: None,
            types: PhantomData,
        })
    }
}
