//! The built transform.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::custom::Resource;
use super::plan::Plan;
use super::ready::Ready;
use crate::device::{Bytes, Result, Slice, ensure};
use crate::record::{Cost, Len, Recorder, Scratch};

/// A discrete Fourier, cosine or sine transform from `I`s to `O`s, with the conventions of NumPy and
/// SciPy. `P` is the parameters of a [custom](super::FftBuilder::custom) operator.
///
/// The same input, device and tuning give the same bits, whatever the offsets, the capacity or the
/// kind of [`Len`]. Batch items never mix, unless they are frames that are
/// [added](super::FftBuilder::overlap_add).
///
/// ```
/// use vkprim::{Gpu, Len, fft::Fft};
///
/// let gpu = Gpu::new()?;
/// let built = Fft::real_to_complex::<f32>(&[4]).max_batch(2).build(gpu.device())?;
/// let (tables, scratch) = (gpu.scratch(built.tables())?, gpu.scratch(built.scratch())?);
/// let signals = gpu.upload(&[1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 1.0, -1.0])?;
/// let spectra = gpu.buffer(2 * 3)?;
/// gpu.run(|rec| {
///     let fft = built.initialize(rec, tables.slice())?;
///     rec.compute_barrier();
///     fft.record(rec, signals.slice(), spectra.slice(), Len::Host(2), scratch.slice())
/// })?;
/// let real_parts: Vec<f32> = gpu.read(spectra.slice())?.iter().map(|point| point[0]).collect();
/// assert_eq!(real_parts, [4.0, 0.0, 0.0, 0.0, 0.0, 4.0]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Fft<I = (), O = (), P = ()> {
    ready: Ready,
    elements: PhantomData<fn(I, P) -> O>,
}

impl<I, O, P> Fft<I, O, P> {
    pub(super) fn new(ready: Ready) -> Self {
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
    pub fn with(&self, params: &P) -> Result<Fft<I, O>>
    where
        P: Pod,
    {
        Ok(Fft::new(self.ready.with(params)?))
    }

    /// The working memory that each call in flight needs.
    pub fn scratch(&self) -> Scratch {
        self.ready.program.workspace.scratch()
    }

    /// The passes.
    pub fn plan(&self) -> &Plan {
        &self.ready.program.plan
    }

    /// What a batch of `items` costs when the host knows its size. Reads of tables and of a window
    /// count as status. What an operator reads and writes besides the two slices is not counted.
    pub fn cost(&self, items: u64) -> Cost {
        self.plan().cost(items)
    }
}

impl<I: Pod, O: Pod> Fft<I, O> {
    /// Transforms `batch` items of `input` into `output`. The input is left as it is.
    pub fn record(
        &self,
        rec: &mut Recorder<'_>,
        input: Slice<I>,
        output: Slice<O>,
        batch: Len,
        scratch: Bytes,
    ) -> Result<()> {
        ensure!(
            !self.ready.program.arrays.in_place,
            InvalidArgument,
            "this transform was built in place; use record_in_place, or build it without in_place()"
        );
        self.ready.record(rec, input.bytes(), output.bytes(), None, batch, scratch)
    }

    /// Replaces `batch` items of `data` by their transforms. Between real and complex numbers `data` must also
    /// hold the complex side, so each line of reals is padded; see
    /// [`FftBuilder::in_place`](super::FftBuilder::in_place).
    pub fn record_in_place(
        &self,
        rec: &mut Recorder<'_>,
        data: Slice<I>,
        batch: Len,
        scratch: Bytes,
    ) -> Result<()> {
        ensure!(
            self.ready.program.arrays.in_place,
            InvalidArgument,
            "this transform was built out of place; use record, or build it with in_place()"
        );
        self.ready.record(rec, data.bytes(), data.bytes(), None, batch, scratch)
    }
}
