//! Describing a transform.

use std::marker::PhantomData;

use super::custom::{Load, Store};
use super::ends::Ends;
use super::initialize::Uninitialized;
use super::layout::{Array, Layout, extents};
use super::plan::{Domain, End, Held, Place, Target, Transform};
use super::program::{Arrays, Program};
use super::real::{Complex, Real};
use super::transform::Fft;
use crate::device::{Device, Result, Slice, ensure};
use crate::tile::Operator;
use crate::types::TexelFormat;

/// Which direction is scaled, by NumPy's names. `n` is the product of the transformed lengths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Norm {
    /// The inverse transform is divided by `n`.
    #[default]
    Backward,
    /// Both are divided by the square root of `n`.
    Ortho,
    /// The forward transform is divided by `n`.
    Forward,
}

/// Describes an [`Fft`] from `I`s to `O`s, whose operator has the parameters `P`.
#[derive(Clone, Debug)]
#[must_use]
pub struct FftBuilder<I, O, P = ()> {
    domain: Domain,
    ends: Ends,
    shape: Vec<u64>,
    axes: Option<Vec<usize>>,
    inverse: bool,
    norm: Norm,
    max_batch: Option<u64>,
    input: Option<Layout>,
    output: Option<Layout>,
    in_place: bool,
    elements: PhantomData<fn(I, P) -> O>,
}

impl<T> FftBuilder<Complex<T>, Complex<T>> {
    /// Makes it the inverse transform, with `exp(+2 pi i j k / n)`.
    pub fn inverse(mut self) -> Self {
        self.inverse = true;
        self
    }
}

impl<I, O> FftBuilder<I, O> {
    pub(super) fn new<T: Real>(domain: Domain, shape: &[u64]) -> Self {
        Self {
            domain,
            ends: Ends::of::<T>(),
            shape: shape.to_vec(),
            axes: None,
            inverse: domain == Domain::ComplexToReal,
            norm: Norm::default(),
            max_batch: None,
            input: None,
            output: None,
            in_place: false,
            elements: PhantomData,
        }
    }

    /// Fuses a user's operator into the first pass's load, the last pass's store, or both. The
    /// slices then hold its `Input` and its `Output`. Where it has none, that type is `()` and
    /// `record` takes `Slice::default()`. `docs/fft-operators.md` shows how to write one.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn custom<L: Load<I>, S: Store<O>, P>(
        self,
        operator: Operator<L, S, P>,
    ) -> FftBuilder<L::Input, S::Output, P> {
        let Self {
            domain,
            mut ends,
            shape,
            axes,
            inverse,
            norm,
            max_batch,
            input,
            output,
            in_place,
            ..
        } = self;
        ends.add_operator::<I, O, L, S, P>(operator);
        FftBuilder {
            domain,
            ends,
            shape,
            axes,
            inverse,
            norm,
            max_batch,
            input,
            output,
            in_place,
            elements: PhantomData,
        }
    }
}

impl<I, O, P> FftBuilder<I, O, P> {
    /// The format of the storage image that the operator writes.
    pub fn image_format(mut self, format: TexelFormat<f32>) -> Self {
        self.ends.image_format = Some(format);
        self
    }

    /// Multiplies the signal by `weights`: the input of a forward transform as it is loaded, or the
    /// output of an inverse one as it is stored.
    ///
    /// There is one for each point of the transformed axes, in C order. They are `f64` in an `f64`
    /// transform and otherwise `f32`. Every run reads them, so the slice must outlive those.
    pub fn window<T: Real>(mut self, weights: Slice<T>) -> Self {
        self.ends.window = Some((weights.bytes(), size_of::<T>() as u64));
        self
    }

    /// Transforms only these axes, not all. In a real transform the last one listed is halved.
    pub fn axes(mut self, axes: &[usize]) -> Self {
        self.axes = Some(axes.to_vec());
        self
    }

    /// Sets the scaling.
    pub fn norm(mut self, norm: Norm) -> Self {
        self.norm = norm;
        self
    }

    /// The most arrays that one call transforms. Without it that is one, and a
    /// [`Len::Device`](crate::Len::Device) is an error.
    pub fn max_batch(mut self, items: u64) -> Self {
        self.max_batch = Some(items);
        self
    }

    /// Where the input lies, if not in C order without gaps. Out of place its items may overlap,
    /// as the frames of a spectrogram do.
    pub fn input(mut self, layout: Layout) -> Self {
        self.input = Some(layout);
        self
    }

    /// Where the output lies, if not in C order without gaps. Gaps are left untouched.
    pub fn output(mut self, layout: Layout) -> Self {
        self.output = Some(layout);
        self
    }

    /// Builds for [`Fft::record_in_place`].
    ///
    /// The input and the output must then take the same places, and either layout follows from
    /// the other. In a real transform the halved axis has stride 1, and each line of `n` reals
    /// starts where its `n / 2 + 1` complex numbers do.
    pub fn in_place(mut self) -> Self {
        self.in_place = true;
        self
    }

    /// Checks the description, plans the passes and compiles their pipelines.
    pub fn build(&self, device: &Device) -> Result<Uninitialized<Fft<I, O, P>>> {
        device.or_addressed(&|device| self.build_for(device))
    }

    fn build_for(&self, device: &Device) -> Result<Uninitialized<Fft<I, O, P>>> {
        let (transform, arrays) = self.check(device.max_array_bytes())?;
        let longest = transform.axes.iter().map(|&axis| transform.shape[axis]).max().unwrap_or(1);
        let plan = transform.plan(&Target::of(device, self.ends.real_bytes, longest)?)?;
        Uninitialized::new(Program::new(device, plan, arrays, &self.ends)?, Fft::new)
    }

    /// The arrays of one batch item, for a call that returns its output without gaps.
    #[cfg(feature = "standalone")]
    pub(crate) fn one_dense_item(&self, device: &Device) -> Result<Arrays>
    where
        Self: Clone,
    {
        ensure!(
            self.output.is_none() && !self.in_place,
            InvalidArgument,
            "this call returns a new Vec without gaps; leave out output() and in_place()"
        );
        Ok(self.clone().max_batch(1).check(device.max_slice_bytes())?.1)
    }

    pub(super) fn check(&self, binding_bytes: u64) -> Result<(Transform, Arrays)> {
        let (shape, first_axis) = extents("shape", &self.shape)?;
        let axes = self.checked_axes(first_axis)?;
        let halved = axes.last().copied().filter(|_| self.domain != Domain::Complex);
        let mut spectrum = shape;
        if let Some(axis) = halved {
            spectrum[axis] = shape[axis] / 2 + 1;
        }

        let [input_held, output_held] = self.ends.held()?;
        ensure!(
            !self.in_place || self.ends.operator().is_none(),
            InvalidArgument,
            "a transform with an operator cannot be in place; leave out in_place()"
        );
        ensure!(
            !self.inverse || self.domain != Domain::RealToComplex,
            InvalidArgument,
            "real_to_complex has no inverse(); use complex_to_real"
        );
        let array = |name, place, held: Held, real: bool, layout: &Option<Layout>| {
            let (extents, parts) = if real { (shape, 1) } else { (spectrum, 2) };
            Array::dense(name, place, extents, held.element_bytes(parts, self.ends.real_bytes))
                .laid_out(layout.as_ref(), first_axis)
        };
        let mut input = array(
            "input",
            Place::Input,
            input_held,
            self.domain == Domain::RealToComplex,
            &self.input,
        )?;
        let mut output = array(
            "output",
            Place::Output,
            output_held,
            self.domain == Domain::ComplexToReal,
            &self.output,
        )?;
        let max_batch = self.max_batch.unwrap_or(1);
        if self.in_place {
            let sides = [(&mut input, self.input.is_some()), (&mut output, self.output.is_some())];
            share_places(sides, halved, max_batch)?;
        }
        input.check_size(max_batch, binding_bytes)?;
        output.check_size(max_batch, binding_bytes)?;
        output.check_distinct(max_batch)?;
        if self.in_place {
            input.check_distinct(max_batch)?;
        }

        let points: f64 = axes.iter().map(|&axis| shape[axis] as f64).product();
        let scale = match (self.norm, self.inverse) {
            (Norm::Ortho, _) => 1.0 / points.sqrt(),
            (Norm::Backward, true) | (Norm::Forward, false) => 1.0 / points,
            _ => 1.0,
        };
        let &Self { domain, inverse, in_place, .. } = self;
        let mut ends = [input_held, output_held].map(|held| End { held, window: None });
        ends[usize::from(inverse)].window = self.ends.window_strides(shape, &axes)?;
        let transform = Transform {
            domain,
            shape,
            first_axis,
            axes,
            inverse,
            scale,
            input: input.view,
            output: output.view,
            ends,
            in_place,
            max_batch,
        };
        let has_max_batch = self.max_batch.is_some();
        Ok((transform, Arrays { input, output, kernel: None, in_place, max_batch, has_max_batch }))
    }

    fn checked_axes(&self, first_axis: usize) -> Result<Vec<usize>> {
        let rank = self.shape.len();
        let axes = self.axes.clone().unwrap_or_else(|| (0..rank).collect());
        ensure!(!axes.is_empty(), InvalidArgument, "the list of axes is empty; name at least one");
        for (index, axis) in axes.iter().enumerate() {
            ensure!(
                *axis < rank,
                InvalidArgument,
                "there is no axis {axis} in the shape {:?}",
                self.shape
            );
            ensure!(!axes[..index].contains(axis), InvalidArgument, "axis {axis} is listed twice");
        }
        Ok(axes.iter().map(|axis| axis + first_axis).collect())
    }
}

/// Makes each line start at the same byte in both arrays, so that the workgroup that reads it is
/// the only one that overwrites it. Each array comes with whether the caller gave its layout.
fn share_places(
    mut sides: [(&mut Array, bool); 2],
    halved: Option<usize>,
    items: u64,
) -> Result<()> {
    // The model is the layout that was given, or else the complex one.
    sides.sort_by_key(|(array, given)| (*given, array.element_bytes));
    let [(other, given), (model, _)] = sides;
    let (from, to) = (model.element_bytes, other.element_bytes);
    if !given {
        let convert = |stride: u64| stride.saturating_mul(from) / to;
        other.view.distance = convert(model.view.distance);
        for axis in 0..3 {
            other.view.strides[axis] =
                if Some(axis) == halved { 1 } else { convert(model.view.strides[axis]) };
        }
    }

    let same = |a: u64, b: u64| a.checked_mul(from) == b.checked_mul(to);
    let axes_agree = (0..3).all(|axis| {
        let strides = (model.view.strides[axis], other.view.strides[axis]);
        let single = model.extents[axis].max(other.extents[axis]) == 1;
        single || if Some(axis) == halved { strides == (1, 1) } else { same(strides.0, strides.1) }
    });
    let rule = match halved {
        None => "the same layout",
        Some(_) => {
            "stride 1 on the halved axis, and elsewhere twice as many reals as complex numbers between elements"
        }
    };
    ensure!(
        axes_agree && (items <= 1 || same(model.view.distance, other.view.distance)),
        InvalidArgument,
        "in place, the input and the output need {rule}; change the layouts or transform out of place"
    );
    Ok(())
}

impl Fft {
    /// Describes a complex transform of arrays of `shape`, forward unless made
    /// [`inverse`](FftBuilder::inverse).
    pub fn complex<T: Real>(shape: &[u64]) -> FftBuilder<Complex<T>, Complex<T>> {
        FftBuilder::new::<T>(Domain::Complex, shape)
    }

    /// Describes the forward transform of real arrays of `shape`. The output keeps `n / 2 + 1` of
    /// the `n` points on the last transformed axis; the rest mirror them.
    pub fn real_to_complex<T: Real>(shape: &[u64]) -> FftBuilder<T, Complex<T>> {
        FftBuilder::new::<T>(Domain::RealToComplex, shape)
    }

    /// Describes the inverse of [`real_to_complex`](Self::real_to_complex); `shape` is the real
    /// output's. As in NumPy, imaginary parts that symmetry would make zero are ignored.
    pub fn complex_to_real<T: Real>(shape: &[u64]) -> FftBuilder<Complex<T>, T> {
        FftBuilder::new::<T>(Domain::ComplexToReal, shape)
    }
}
