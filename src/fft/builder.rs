//! Describing a transform.

use std::marker::PhantomData;

use super::custom::{Load, Store};
use super::description::{Description, Norm};
use super::ends::Ends;
use super::initialize::Uninitialized;
use super::kind::Kind;
use super::layout::Layout;
use super::plan::{Domain, Synthesis, Target};
use super::program::Program;
use super::real::{Complex, Real};
use super::transform::Fft;
use crate::device::{Device, Result, Slice};
use crate::tile::Operator;
use crate::types::TexelFormat;

/// Describes an [`Fft`] from `I`s to `O`s, whose operator has the parameters `P`.
#[derive(Clone, Debug)]
#[must_use]
pub struct FftBuilder<I, O, P = ()> {
    pub(super) described: Description,
    elements: PhantomData<fn(I, P) -> O>,
}

impl<E> FftBuilder<E, E> {
    /// Makes it the inverse transform, with `exp(+2 pi i j k / n)`. A cosine or sine transform
    /// becomes the one that undoes it.
    pub fn inverse(mut self) -> Self {
        self.described.inverse = true;
        self
    }
}

impl<I, O> FftBuilder<I, O> {
    fn new<T: Real>(domain: Domain, shape: &[u64], usual_kind: Kind) -> Self {
        let described = Description {
            domain,
            ends: Ends::of::<T>(),
            shape: shape.to_vec(),
            axes: None,
            usual_kind,
            kinds: Vec::new(),
            inverse: domain == Domain::ComplexToReal,
            norm: Norm::default(),
            max_batch: None,
            input: None,
            output: None,
            synthesis: None,
            in_place: false,
        };
        Self { described, elements: PhantomData }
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
        let mut described = self.described;
        described.ends.add_operator::<I, O, L, S, P>(operator);
        FftBuilder { described, elements: PhantomData }
    }
}

impl<I, O, P> FftBuilder<I, O, P> {
    /// The format of the storage image that the operator writes.
    pub fn image_format(mut self, format: TexelFormat<f32>) -> Self {
        self.described.ends.image_format = Some(format);
        self
    }

    /// Multiplies the signal by `weights`: the input of a forward transform as it is loaded, or the
    /// output of an inverse one as it is stored.
    ///
    /// There is one for each point of the transformed axes, in C order. They are `f64` in an `f64`
    /// transform and otherwise `f32`. Every run reads them, so the slice must outlive those.
    pub fn window<T: Real>(mut self, weights: Slice<T>) -> Self {
        self.described.ends.window = Some((weights.bytes(), size_of::<T>() as u64));
        self
    }

    /// Transforms only these axes, not all. Between real and complex numbers, the last one listed
    /// that has the Fourier [`kind`](Self::kind) is halved.
    pub fn axes(mut self, axes: &[usize]) -> Self {
        self.described.axes = Some(axes.to_vec());
        self
    }

    /// Gives one of the transformed axes its own kind of transform. On complex data, a cosine or sine
    /// transform takes the real and the imaginary parts separately.
    ///
    /// ```
    /// use vkprim::fft::{Fft, Kind};
    ///
    /// // Walls in y, and periodic in x.
    /// let forward = Fft::real_to_complex::<f32>(&[384, 512]).kind(0, Kind::Dct2);
    /// let back = Fft::complex_to_real::<f32>(&[384, 512]).kind(0, Kind::Dct2);
    /// ```
    pub fn kind(mut self, axis: usize, kind: Kind) -> Self {
        self.described.kinds.push((axis, kind));
        self
    }

    /// Makes an inverse transform of one axis an inverse STFT. Its batch items are frames that start
    /// `hop` samples apart, and `n` of them give signals of `(n - 1) * hop + window.len()` samples.
    ///
    /// As in SciPy's `istft`, a sample is the sum of its frames times the window, over the sum of the
    /// squared weights. `build` refuses a window and a hop that leave some sample without weight. The
    /// tables take a copy of the window.
    ///
    /// An [`output`](Self::output) layout is the one that a forward transform reads the frames by.
    /// Without one, the signals of `max_batch` frames lie in C order without gaps.
    pub fn overlap_add<W: Copy + Into<f64>>(mut self, window: &[W], hop: u64) -> Self {
        let window = window.iter().map(|&weight| weight.into()).collect();
        self.described.synthesis = Some(Synthesis { window, hop });
        self
    }

    /// Sets the scaling.
    pub fn norm(mut self, norm: Norm) -> Self {
        self.described.norm = norm;
        self
    }

    /// The most arrays that one call transforms. Without it that is one, and a
    /// [`Len::Device`](crate::Len::Device) is an error.
    pub fn max_batch(mut self, items: u64) -> Self {
        self.described.max_batch = Some(items);
        self
    }

    /// Where the input lies, if not in C order without gaps. Out of place its items may overlap,
    /// as the frames of a spectrogram do.
    pub fn input(mut self, layout: Layout) -> Self {
        self.described.input = Some(layout);
        self
    }

    /// Where the output lies, if not in C order without gaps. Gaps are left untouched.
    pub fn output(mut self, layout: Layout) -> Self {
        self.described.output = Some(layout);
        self
    }

    /// Builds for [`Fft::record_in_place`].
    ///
    /// The input and the output must then take the same places, and either layout follows from
    /// the other. Between real and complex numbers the halved axis has stride 1, and each line of `n` reals
    /// starts where its `n / 2 + 1` complex numbers do.
    pub fn in_place(mut self) -> Self {
        self.described.in_place = true;
        self
    }

    /// Checks the description, plans the passes and compiles their pipelines.
    pub fn build(&self, device: &Device) -> Result<Uninitialized<Fft<I, O, P>>> {
        device.or_addressed(&|device| self.build_for(device))
    }

    fn build_for(&self, device: &Device) -> Result<Uninitialized<Fft<I, O, P>>> {
        let ends = &self.described.ends;
        let (transform, arrays) = self.described.check(device.max_array_bytes())?;
        let longest = transform.axes().map(|axis| transform.shape[axis]).max().unwrap_or(1);
        let plan = transform.plan(&Target::of(device, ends.real_bytes, longest)?)?;
        Uninitialized::new(Program::new(device, plan, arrays, ends)?, Fft::new)
    }
}

impl Fft {
    /// Describes a complex transform of arrays of `shape`, forward unless made
    /// [`inverse`](FftBuilder::inverse).
    pub fn complex<T: Real>(shape: &[u64]) -> FftBuilder<Complex<T>, Complex<T>> {
        FftBuilder::new::<T>(Domain::Complex, shape, Kind::Fourier)
    }

    /// Describes the forward transform of real arrays of `shape`. The output keeps `n / 2 + 1` of
    /// the `n` points on the last transformed axis; the rest mirror them.
    pub fn real_to_complex<T: Real>(shape: &[u64]) -> FftBuilder<T, Complex<T>> {
        FftBuilder::new::<T>(Domain::RealToComplex, shape, Kind::Fourier)
    }

    /// Describes the inverse of [`real_to_complex`](Self::real_to_complex); `shape` is the real
    /// output's. As in NumPy, imaginary parts that symmetry would make zero are ignored.
    pub fn complex_to_real<T: Real>(shape: &[u64]) -> FftBuilder<Complex<T>, T> {
        FftBuilder::new::<T>(Domain::ComplexToReal, shape, Kind::Fourier)
    }

    /// Describes a cosine or sine transform of real arrays of `shape`, forward unless made
    /// [`inverse`](FftBuilder::inverse). Every axis has this `kind`, unless it is
    /// [given its own](FftBuilder::kind).
    ///
    /// ```
    /// use vkprim::fft::{Fft, Kind};
    ///
    /// let gpu = vkprim::Gpu::new()?;
    /// let dct = Fft::real_to_real(&[4], Kind::Dct2);
    /// assert_eq!(gpu.transform(dct, &[1.0f32; 4])?, [8.0, 0.0, 0.0, 0.0]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn real_to_real<T: Real>(shape: &[u64], kind: Kind) -> FftBuilder<T, T> {
        FftBuilder::new::<T>(Domain::RealToReal, shape, kind)
    }
}
