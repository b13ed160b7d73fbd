//! One transform with its layouts, run between guards and compared with the twin.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use vkprim::Len;
use vkprim::fft::{self, Fft, FftBuilder, Layout, Norm};

use super::placement::{Float, Placement, Strides, dense};
use super::support::initialize;
use super::trig::Definition;
use super::twin::{self, Complex64};
use crate::{Guarded, Rig, same};

/// Of one number in f32, relative to the RMS value: six times the bound on their mean.
pub const LARGEST_ERROR: f64 = 3e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Forward,
    Inverse,
    RealToComplex,
    ComplexToReal,
    RealToReal,
    RealToRealInverse,
}

impl Kind {
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Inverse | Self::ComplexToReal | Self::RealToRealInverse)
    }

    /// Whether the input and the output are real.
    pub fn real_sides(self) -> [bool; 2] {
        let both = matches!(self, Self::RealToReal | Self::RealToRealInverse);
        [both || self == Self::RealToComplex, both || self == Self::ComplexToReal]
    }
}

/// Those whose axes may all be Fourier's.
pub const KINDS: [Kind; 4] =
    [Kind::Forward, Kind::Inverse, Kind::RealToComplex, Kind::ComplexToReal];

/// The memory of the weights, if there are any.
type Window = Option<Guarded<f32>>;

#[derive(Clone, Debug)]
pub struct Problem {
    pub kind: Kind,
    pub shape: Vec<u64>,
    pub axes: Vec<usize>,
    /// The axes that have a cosine or sine transform.
    pub trig: Vec<(usize, fft::Kind)>,
    pub norm: Norm,
    pub batch: u64,
    pub input: Option<Strides>,
    pub output: Option<Strides>,
    pub in_place: bool,
    pub windowed: bool,
    /// The slices start this many elements past an aligned address.
    pub offset: usize,
}

impl Problem {
    pub fn new(kind: Kind, shape: &[u64]) -> Self {
        let (shape, axes) = (shape.to_vec(), (0..shape.len()).collect());
        Self {
            kind,
            shape,
            axes,
            trig: Vec::new(),
            norm: Norm::Backward,
            batch: 1,
            input: None,
            output: None,
            in_place: false,
            windowed: false,
            offset: 1,
        }
    }

    /// From reals to reals, with the same `kind` on every axis.
    pub fn all_trig(kind: fft::Kind, shape: &[u64]) -> Self {
        (0..shape.len())
            .fold(Self::new(Kind::RealToReal, shape), |problem, axis| problem.trig(axis, kind))
    }

    pub fn trig(mut self, axis: usize, kind: fft::Kind) -> Self {
        self.trig.push((axis, kind));
        self
    }

    pub fn batch(self, batch: u64) -> Self {
        Self { batch, ..self }
    }

    pub fn axes(self, axes: &[usize]) -> Self {
        Self { axes: axes.to_vec(), ..self }
    }

    pub fn norm(self, norm: Norm) -> Self {
        Self { norm, ..self }
    }

    pub fn input(self, strides: &[u64], distance: u64) -> Self {
        Self { input: Some((strides.to_vec(), distance)), ..self }
    }

    pub fn output(self, strides: &[u64], distance: u64) -> Self {
        Self { output: Some((strides.to_vec(), distance)), ..self }
    }

    pub fn in_place(self) -> Self {
        Self { in_place: true, ..self }
    }

    pub fn windowed(self) -> Self {
        Self { windowed: true, ..self }
    }

    pub fn aligned(self) -> Self {
        Self { offset: 0, ..self }
    }

    fn fourier_axes(&self) -> Vec<usize> {
        let is_fourier = |axis: &usize| self.trig.iter().all(|trig| trig.0 != *axis);
        self.axes.iter().copied().filter(is_fourier).collect()
    }

    pub fn halved_axis(&self) -> Option<usize> {
        let is_halved = matches!(self.kind, Kind::RealToComplex | Kind::ComplexToReal);
        self.fourier_axes().pop().filter(|_| is_halved)
    }

    fn definitions(&self) -> impl Iterator<Item = (usize, Definition)> {
        let (inverse, orthogonal) = (self.kind.is_inverse(), self.norm == Norm::Ortho);
        let define = move |&(axis, kind): &(usize, _)| {
            (axis, Definition::new(kind, self.shape[axis], inverse, orthogonal))
        };
        self.trig.iter().map(define)
    }

    /// The length that each transformed axis has for the norms, and for the bound on the error.
    fn periods(&self) -> Vec<u64> {
        let fourier = self.fourier_axes().into_iter().map(|axis| self.shape[axis]);
        fourier.chain(self.definitions().map(|(_, definition)| definition.period)).collect()
    }

    pub fn spectrum_shape(&self) -> Vec<u64> {
        let mut shape = self.shape.clone();
        if let Some(halved) = self.halved_axis() {
            shape[halved] = shape[halved] / 2 + 1;
        }
        shape
    }

    /// The input's and the output's.
    pub fn placements(&self) -> [Placement; 2] {
        let spectrum = self.spectrum_shape();
        let mut padded = spectrum.clone();
        padded[self.shape.len() - 1] *= 2;
        let place = |real: bool, given: &Option<Strides>| match (
            real,
            self.in_place && self.halved_axis().is_some(),
        ) {
            (true, true) => Placement::new(
                &self.shape,
                Some(&given.clone().unwrap_or(dense(&padded))),
                self.batch,
                1,
            ),
            (true, false) => Placement::new(&self.shape, given.as_ref(), self.batch, 1),
            (false, _) => Placement::new(&spectrum, given.as_ref(), self.batch, 2),
        };
        let [real_input, real_output] = self.kind.real_sides();
        [place(real_input, &self.input), place(real_output, &self.output)]
    }

    fn weights(&self) -> Vec<f32> {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..self.axes.iter().map(|&axis| self.shape[axis]).product())
            .map(|_: u64| 0.25 + rng.f32())
            .collect()
    }

    /// The signal times the window, if there is one.
    fn weighed(&self, signal: &[Complex64]) -> Vec<Complex64> {
        if !self.windowed {
            return signal.to_vec();
        }
        let (weights, strides) = (self.weights(), dense(&self.shape).0);
        let weight = |index: u64| {
            let axes = (0..self.shape.len()).filter(|axis| self.axes.contains(axis));
            let fold =
                |at, axis: usize| at * self.shape[axis] + index / strides[axis] % self.shape[axis];
            f64::from(weights[axes.fold(0, fold) as usize])
        };
        (0..).zip(signal).map(|(index, point)| point * weight(index)).collect()
    }

    /// The builder with the window, if there is one, and the memory of that.
    pub fn with_window<T: Float, I, O, P>(
        &self,
        rig: &Rig,
        builder: FftBuilder<I, O, P>,
    ) -> Result<(FftBuilder<I, O, P>, Window)> {
        if !self.windowed {
            return Ok((builder, None));
        }
        if size_of::<T>() == 8 {
            let weights = Vec::from_iter(self.weights().into_iter().map(f64::from));
            let window = rig.guarded(bytemuck::cast_slice(&weights), 2 * self.offset)?;
            return Ok((builder.window(window.slice.cast::<f64>()), Some(window)));
        }
        let window = rig.guarded(&self.weights(), self.offset)?;
        Ok((builder.window(window.slice), Some(window)))
    }

    pub fn expected(&self, input: &[Complex64]) -> Vec<Complex64> {
        let (shape, axes, inverse) = (&self.shape, &self.fourier_axes(), self.kind.is_inverse());
        let trig = |data: Vec<Complex64>| {
            self.definitions()
                .fold(data, |data, (axis, definition)| definition.along(&data, shape, axis))
        };
        let result = match self.kind {
            Kind::RealToComplex => twin::real_to_complex(&trig(self.weighed(input)), shape, axes),
            Kind::ComplexToReal => self.weighed(&trig(twin::complex_to_real(input, shape, axes))),
            _ if inverse => self.weighed(&trig(twin::complex(input, shape, axes, true))),
            _ => twin::complex(&trig(self.weighed(input)), shape, axes, false),
        };
        let points: f64 = self.periods().into_iter().map(|period| period as f64).product();
        let divisor = match self.norm {
            Norm::Ortho => points.sqrt(),
            norm if (norm == Norm::Backward) == inverse => points,
            _ => 1.0,
        };
        result.iter().map(|point| point / divisor).collect()
    }

    /// The relative error that the manual promises in f32 or f64.
    pub fn bound<T: Float>(&self) -> f64 {
        match (size_of::<T>(), self.periods().into_iter().all(is_smooth)) {
            (8, _) => 2e-15,
            (_, true) => 3e-7,
            (_, false) => 5e-7,
        }
    }

    /// Fails unless `got` is within the promised relative error of the twin's result for `input`.
    pub fn compare<T: Float>(&self, got: &[Complex64], input: &[Complex64]) -> Result<()> {
        if size_of::<T>() == 2 {
            return twin::check_rounded::<T>(got, &self.expected(input), LARGEST_ERROR);
        }
        let (error, bound) = (twin::relative_error(got, &self.expected(input)), self.bound::<T>());
        ensure!(error <= bound, "the relative error is {error:.2e}, over {bound:.0e}");
        Ok(())
    }

    pub fn describe<I, O, P>(&self, builder: FftBuilder<I, O, P>) -> FftBuilder<I, O, P> {
        let mut builder = builder.axes(&self.axes).norm(self.norm).max_batch(self.batch);
        for &(axis, kind) in &self.trig {
            builder = builder.kind(axis, kind);
        }
        if let Some((strides, distance)) = &self.input {
            builder = builder.input(Layout::new(strides, *distance));
        }
        if let Some((strides, distance)) = &self.output {
            builder = builder.output(Layout::new(strides, *distance));
        }
        if self.in_place { builder.in_place() } else { builder }
    }

    /// Runs it in slices of exactly the size needed. Checks the result, and that nothing else changed.
    pub fn check<T: Float>(&self, rig: &Rig) -> Result<()> {
        // Each axis gets its own kind later.
        let real_to_real = || Fft::real_to_real::<T>(&self.shape, fft::Kind::Dct2);
        match self.kind {
            Kind::RealToReal => self.run::<T, _, _>(rig, real_to_real()),
            Kind::RealToRealInverse => self.run::<T, _, _>(rig, real_to_real().inverse()),
            Kind::Forward => self.run::<T, _, _>(rig, Fft::complex::<T>(&self.shape)),
            Kind::Inverse => self.run::<T, _, _>(rig, Fft::complex::<T>(&self.shape).inverse()),
            Kind::RealToComplex => self.run::<T, _, _>(rig, Fft::real_to_complex::<T>(&self.shape)),
            Kind::ComplexToReal => self.run::<T, _, _>(rig, Fft::complex_to_real::<T>(&self.shape)),
        }
    }

    fn run<T: Float, I: Pod, O: Pod>(&self, rig: &Rig, builder: FftBuilder<I, O>) -> Result<()> {
        let (builder, _window) = self.with_window::<T, _, _, _>(rig, builder)?;
        let (fft, tables) = initialize(rig, &self.describe(builder).build(rig.device())?)?;
        let (scratch, batch) = (rig.scratch(fft.scratch())?, Len::Host(self.batch));
        let [from, to] = self.placements();
        let seed = self.shape.iter().product();
        let (input, output): (Vec<T>, Vec<T>);
        if self.in_place {
            input = from.random(from.len().max(to.len()), seed);
            let data = rig.guarded(&input, 2 * self.offset)?;
            rig.run(|rec| fft.record_in_place(rec, data.slice.cast(), batch, scratch.slice))?;
            output = data.read()?;
            same(
                "the gaps",
                &to.gaps(from.gaps(output.clone())),
                &to.gaps(from.gaps(input.clone())),
            )?;
        } else {
            input = from.random(from.len(), seed);
            let before = to.random(to.len(), 0);
            let source = rig.guarded(&input, from.parts * self.offset)?;
            let target = rig.guarded(&before, to.parts * self.offset)?;
            rig.run(|rec| {
                fft.record(rec, source.slice.cast(), target.slice.cast(), batch, scratch.slice)
            })?;
            output = target.read()?;
            same("the input", &source.read()?, &input)?;
            same("the gaps", &to.gaps(output.clone()), &to.gaps(before))?;
        }
        scratch.read()?;
        tables.read()?;
        self.compare::<T>(&to.gather(&output), &from.gather(&input))
            .with_context(|| fft.plan().to_string())
    }
}

/// Whether `len` has no prime factor above 31.
pub fn is_smooth(len: u64) -> bool {
    let divide = |len: u64, prime: u64| {
        std::iter::successors(Some(len), |len| (len % prime == 0).then_some(len / prime)).last()
    };
    [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31].into_iter().try_fold(len, divide) == Some(1)
}
