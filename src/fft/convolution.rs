//! Linear convolution with a prepared kernel.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::custom::{Load, Resource, Store};
use super::ends::Ends;
use super::initialize::Uninitialized;
use super::layout::{Array, Layout, extents};
use super::plan::{AXES, Convolve, End, Held, Place, Plan, Target};
use super::program::{Arrays, Program};
use super::ready::Ready;
use super::real::{Complex, Real};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Len, Recorder, Scratch};
use crate::tile::Operator;
use crate::types::TexelFormat;

/// Which part of a convolution is kept, by SciPy's names. On an axis of `n` points with a kernel
/// of `k`, the whole has `n + k - 1`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// All of it.
    #[default]
    Full,
    /// The `n` points from `(k - 1) / 2` on.
    Same,
    /// The `n - k + 1` points for which the kernel lies wholly within the input.
    Valid,
}

/// Describes a [`Convolution`] of `E`s. An operator gives it its own `I`, `O` and `P`.
#[derive(Clone, Debug)]
#[must_use]
pub struct ConvolutionBuilder<E, I = E, O = E, P = ()> {
    real: bool,
    ends: Ends,
    shape: Vec<u64>,
    kernel_shape: Vec<u64>,
    mode: Mode,
    max_batch: Option<u64>,
    input: Option<Layout>,
    output: Option<Layout>,
    elements: PhantomData<fn(E, I, P) -> O>,
}

impl<E> ConvolutionBuilder<E> {
    fn new<T: Real>(real: bool, shape: &[u64], kernel_shape: &[u64]) -> Self {
        Self {
            real,
            ends: Ends::of::<T>(),
            shape: shape.to_vec(),
            kernel_shape: kernel_shape.to_vec(),
            mode: Mode::default(),
            max_batch: None,
            input: None,
            output: None,
            elements: PhantomData,
        }
    }

    /// Fuses a user's operator into the load of the input and the store of the output, as
    /// [in a transform](super::FftBuilder::custom). The kernel stays a slice of `E`s.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom).
    pub unsafe fn custom<L: Load<E>, S: Store<E>, P>(
        self,
        operator: Operator<L, S, P>,
    ) -> ConvolutionBuilder<E, L::Input, S::Output, P> {
        let Self { real, mut ends, shape, kernel_shape, mode, max_batch, input, output, .. } = self;
        ends.add_operator::<E, E, L, S, P>(operator);
        ConvolutionBuilder {
            real,
            ends,
            shape,
            kernel_shape,
            mode,
            max_batch,
            input,
            output,
            elements: PhantomData,
        }
    }
}

impl<E, I, O, P> ConvolutionBuilder<E, I, O, P> {
    /// The format of the storage image that the operator writes.
    pub fn image_format(mut self, format: TexelFormat<f32>) -> Self {
        self.ends.image_format = Some(format);
        self
    }

    /// Sets the part that is kept.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.mode = mode;
        self
    }

    /// The most arrays that one call convolves, all with the same kernel. Without it that is one,
    /// and a [`Len::Device`] is an error.
    pub fn max_batch(mut self, items: u64) -> Self {
        self.max_batch = Some(items);
        self
    }

    /// Where the input lies, if not in C order without gaps. Its items may overlap.
    pub fn input(mut self, layout: Layout) -> Self {
        self.input = Some(layout);
        self
    }

    /// Where the output lies, if not in C order without gaps. Gaps are left untouched.
    pub fn output(mut self, layout: Layout) -> Self {
        self.output = Some(layout);
        self
    }

    /// Checks the description, plans the passes and compiles their pipelines.
    pub fn build(&self, device: &Device) -> Result<Uninitialized<Convolution<E, I, O, P>>> {
        device.or_addressed(&|device| self.build_for(device))
    }

    fn build_for(&self, device: &Device) -> Result<Uninitialized<Convolution<E, I, O, P>>> {
        let (convolve, arrays) = self.check(device.max_array_bytes())?;
        let longest =
            (0..AXES).map(|axis| convolve.shape[axis] + convolve.kernel_shape[axis] - 1).max();
        let plan =
            convolve.plan(&Target::of(device, self.ends.real_bytes, longest.unwrap_or(1))?)?;
        Uninitialized::new(Program::new(device, plan, arrays, &self.ends)?, Convolution::new)
    }

    /// The arrays of one batch item, for a call that returns its output without gaps.
    #[cfg(feature = "standalone")]
    pub(crate) fn one_dense_item(&self, device: &Device) -> Result<Arrays>
    where
        Self: Clone,
    {
        ensure!(
            self.output.is_none(),
            InvalidArgument,
            "this call returns a new Vec without gaps; leave out output()"
        );
        Ok(self.clone().max_batch(1).check(device.max_slice_bytes())?.1)
    }

    pub(super) fn check(&self, binding_bytes: u64) -> Result<(Convolve, Arrays)> {
        let (shape, first_axis) = extents("shape", &self.shape)?;
        let (kernel_shape, kernel_axis) = extents("kernel shape", &self.kernel_shape)?;
        ensure!(
            kernel_axis == first_axis,
            InvalidArgument,
            "the shape {:?} and the kernel shape {:?} need the same number of axes; add axes of length 1",
            self.shape,
            self.kernel_shape
        );
        ensure!(
            self.mode != Mode::Valid || (0..AXES).all(|axis| kernel_shape[axis] <= shape[axis]),
            InvalidArgument,
            "a kernel of {:?} never lies within an input of {:?}; use another mode",
            self.kernel_shape,
            self.shape
        );
        let window: [_; AXES] =
            std::array::from_fn(|axis| match (self.mode, shape[axis], kernel_shape[axis]) {
                (Mode::Full, n, k) => (0, n + k - 1),
                (Mode::Same, n, k) => ((k - 1) / 2, n),
                (Mode::Valid, n, k) => (k - 1, n - k + 1),
            });
        let (output_shape, _) = extents("output shape", &window.map(|axis| axis.1)[first_axis..])?;

        let ([input_held, output_held], kernel_held) = (self.ends.held()?, self.ends.stored());
        let parts = if self.real { 1 } else { 2 };
        let dense = |name, place, extents, held: Held| {
            Array::dense(name, place, extents, held.element_bytes(parts, self.ends.real_bytes))
        };
        let input = dense("input", Place::Input, shape, input_held)
            .laid_out(self.input.as_ref(), first_axis)?;
        let output = dense("output", Place::Output, output_shape, output_held)
            .laid_out(self.output.as_ref(), first_axis)?;
        let kernel = dense("kernel", Place::Input, kernel_shape, kernel_held);
        let (max_batch, has_max_batch) = (self.max_batch.unwrap_or(1), self.max_batch.is_some());
        kernel.check_size(1, binding_bytes)?;
        input.check_size(max_batch, binding_bytes)?;
        output.check_size(max_batch, binding_bytes)?;
        output.check_distinct(max_batch)?;

        let convolve = Convolve {
            real: self.real,
            shape,
            kernel_shape,
            first: window.map(|axis| axis.0),
            output_shape,
            first_axis,
            input: input.view,
            kernel: kernel.view,
            output: output.view,
            ends: [(input_held, shape), (kernel_held, kernel_shape), (output_held, output_shape)]
                .map(|(held, extents)| End::new(held, extents)),
            max_batch,
        };
        Ok((
            convolve,
            Arrays {
                input,
                output,
                kernel: Some(kernel),
                in_place: false,
                max_batch,
                has_max_batch,
            },
        ))
    }
}

/// The linear convolution of arrays of `E`s with a kernel, in one to four dimensions. Beyond its
/// edges the input counts as zero.
///
/// [`record_spectrum`](Self::record_spectrum) prepares a kernel once, and
/// [`record`](Self::record) applies it. The error is relative to the largest values of an item, and
/// one infinity or NaN may spread over all of it.
///
/// ```
/// use vkprim::fft::{Convolution, Mode};
///
/// let gpu = vkprim::Gpu::new()?;
/// let smooth = Convolution::real(&[4], &[3]).mode(Mode::Same);
/// let output = gpu.convolve(smooth, &[0.0f32, 4.0, 0.0, 0.0], &[0.25, 0.5, 0.25])?;
/// assert!(output.iter().zip([1.0, 2.0, 1.0, 0.0]).all(|(got, want)| (got - want).abs() < 1e-6));
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Convolution<E = (), I = E, O = E, P = ()> {
    ready: Ready,
    elements: PhantomData<fn(E, I, P) -> O>,
}

impl Convolution {
    /// Describes the convolution of real arrays of `shape` with a real kernel.
    pub fn real<T: Real>(shape: &[u64], kernel_shape: &[u64]) -> ConvolutionBuilder<T> {
        ConvolutionBuilder::new::<T>(true, shape, kernel_shape)
    }

    /// Describes the convolution of complex arrays of `shape` with a complex kernel.
    pub fn complex<T: Real>(shape: &[u64], kernel_shape: &[u64]) -> ConvolutionBuilder<Complex<T>> {
        ConvolutionBuilder::new::<T>(false, shape, kernel_shape)
    }
}

impl<E, I, O, P> Convolution<E, I, O, P> {
    fn new(ready: Ready) -> Self {
        Self { ready, elements: PhantomData }
    }

    /// The same, with a texture, a slice or a storage image for its operator. Call it once for each
    /// kind. It shares the pipelines, and allocates nothing.
    #[must_use]
    pub fn using(&self, resource: impl Resource) -> Self {
        Self::new(self.ready.using(resource))
    }

    /// The same, with these parameters for its operator, ready to record. It shares the pipelines,
    /// and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Convolution<E, I, O>>
    where
        P: Pod,
    {
        Ok(Convolution::new(self.ready.with(params)?))
    }

    /// The working memory that each call in flight needs.
    pub fn scratch(&self) -> Scratch {
        self.ready.program.workspace.scratch()
    }

    /// The memory that one kernel's spectrum needs. Its contents suit only this convolution.
    pub fn spectrum(&self) -> Scratch {
        self.ready.program.spectrum
    }

    /// The passes of [`record`](Self::record).
    pub fn plan(&self) -> &Plan {
        &self.ready.program.plan
    }

    /// What a batch of `items` costs when the host knows its size. Reads of tables and of the
    /// spectrum count as status.
    pub fn cost(&self, items: u64) -> Cost {
        self.plan().cost(items)
    }
}

impl<E: Pod, I, O, P> Convolution<E, I, O, P> {
    /// Turns `kernel`, in C order without gaps, into `spectrum`.
    pub fn record_spectrum(
        &self,
        rec: &mut Recorder<'_>,
        kernel: Slice<E>,
        spectrum: Bytes,
        scratch: Bytes,
    ) -> Result<()> {
        self.ready.record_spectrum(rec, kernel.bytes(), spectrum, scratch)
    }
}

impl<E, I: Pod, O: Pod> Convolution<E, I, O> {
    /// Convolves `batch` items of `input` into `output`. The input is left as it is.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        input: Slice<I>,
        spectrum: Bytes,
        output: Slice<O>,
        batch: Len,
        scratch: Bytes,
    ) -> Result<()> {
        self.ready.record(rec, input.bytes(), output.bytes(), Some(spectrum), batch, scratch)
    }
}

impl<E, I, O, P> Uninitialized<Convolution<E, I, O, P>> {
    /// The memory that one kernel's spectrum needs.
    pub fn spectrum(&self) -> Scratch {
        self.program.spectrum
    }
}
