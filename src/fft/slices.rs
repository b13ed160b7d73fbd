//! Transforms and convolutions from a slice to a `Vec`.

use bytemuck::Pod;

use super::builder::FftBuilder;
use super::convolution::ConvolutionBuilder;
use super::initialize::Uninitialized;
use super::program::Arrays;
use super::real::{Complex, Real};
use super::transform::Fft;
use crate::device::{Device, Error, Result, Slice, ensure};
use crate::gpu::{Buffer, Gpu, Job};
use crate::record::Len;

impl Gpu {
    /// The forward transform of `signal`.
    ///
    /// ```
    /// let gpu = vkprim::Gpu::new()?;
    /// let spectrum = gpu.fft(&[[1.0f32, 0.0], [0.0, 0.0], [-1.0, 0.0], [0.0, 0.0]])?;
    /// assert_eq!(spectrum, [[0.0, 0.0], [2.0, 0.0], [0.0, 0.0], [2.0, 0.0]]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn fft<T: Real>(&self, signal: &[Complex<T>]) -> Result<Vec<Complex<T>>> {
        self.transform(Fft::complex(&[signal.len() as u64]), signal)
    }

    /// Applies `transform` to every batch item of `input`, however many there are. The results
    /// come in C order without gaps, so `transform` must have no output layout and not be in place.
    ///
    /// ```
    /// use vkprim::fft::Fft;
    ///
    /// let gpu = vkprim::Gpu::new()?;
    /// let spectra = gpu.transform(Fft::real_to_complex(&[2]), &[1.0f32, 2.0, 5.0, 3.0])?;
    /// assert_eq!(spectra, [[3.0, 0.0], [-1.0, 0.0], [8.0, 0.0], [2.0, 0.0]]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn transform<I: Pod, O: Pod>(
        &self,
        transform: FftBuilder<I, O>,
        input: &[I],
    ) -> Result<Vec<O>> {
        let described = &transform.described;
        ensure!(
            described.output.is_none() && !described.in_place,
            InvalidArgument,
            "this call returns a new Vec without gaps; leave out output() and in_place()"
        );
        let for_items = |items| transform.clone().max_batch(items);
        let (_, one_item) = for_items(1).described.check(self.device().max_slice_bytes())?;
        let mut batch = Batch::of(one_item, input)?;
        let build = |device: &Device, items| for_items(items).build(device);
        let (built, part) = match described.synthesis {
            // Frames that are added cannot go in parts, and their number gives the signals' length.
            Some(_) => (build(self.device(), batch.items.max(1))?, batch.items.max(1)),
            None => batch.largest_part(self.device(), build)?,
        };
        batch.arrays = built.program.arrays;
        let (fft, _tables) = self.initialize(&built)?;
        let scratch = self.scratch(fft.scratch())?;
        batch.run(self, part, |job, input, output, items| {
            fft.record(job, input, output, items, scratch.slice())
        })
    }

    /// Convolves every batch item of `input` with `kernel`. The results come in C order without
    /// gaps, so `convolution` must have no output layout.
    pub fn convolve<E: Pod>(
        &self,
        convolution: ConvolutionBuilder<E>,
        input: &[E],
        kernel: &[E],
    ) -> Result<Vec<E>> {
        let arrays = convolution.one_dense_item(self.device())?;
        let (given, wanted) =
            (kernel.len() as u64, arrays.kernel.map_or(0, |kernel| kernel.span(1)));
        ensure!(
            given == wanted,
            InvalidArgument,
            "the kernel holds {given} elements but its shape has {wanted}"
        );
        let batch = Batch::of(arrays, input)?;
        let (built, part) = batch.largest_part(self.device(), |device, items| {
            convolution.clone().max_batch(items).build(device)
        })?;
        let (convolution, _tables) = self.initialize(&built)?;
        let (scratch, spectrum) =
            (self.scratch(convolution.scratch())?, self.scratch(convolution.spectrum())?);
        let kernel = self.upload(kernel)?;
        self.run(|job| {
            convolution.record_spectrum(job, kernel.slice(), spectrum.slice(), scratch.slice())
        })?;
        batch.run(self, part, |job, input, output, items| {
            convolution.record(job, input, spectrum.slice(), output, items, scratch.slice())
        })
    }

    /// Makes and fills the tables of a transform or convolution. Keep the buffer as long as the
    /// operation is recorded.
    pub fn initialize<Operation>(
        &self,
        built: &Uninitialized<Operation>,
    ) -> Result<(Operation, Buffer<u8>)> {
        let tables = self.scratch(built.tables())?;
        let mut operation = None;
        self.run(|job| built.initialize(job, tables.slice()).map(|ready| operation = Some(ready)))?;
        let operation = operation
            .ok_or_else(|| Error::InvalidArgument("the tables were not recorded".into()))?;
        Ok((operation, tables))
    }
}

/// A batch on the host, which goes to the device in parts that its bindings hold.
struct Batch<'a, I> {
    arrays: Arrays,
    input: &'a [I],
    items: u64,
}

impl<'a, I: Pod> Batch<'a, I> {
    fn of(arrays: Arrays, input: &'a [I]) -> Result<Self> {
        let (array, len) = (arrays.input, input.len() as u64);
        ensure!(
            !array.is_absent() && !arrays.output.is_absent(),
            InvalidArgument,
            "this call needs an operator with an Input and an Output; use build and record"
        );
        // At a distance of 0 every item would be the first.
        let items = array.items_within(len).min(if array.view.distance == 0 { 1 } else { len });
        ensure!(
            array.span(items) == len
                || (items > 0 && items.checked_mul(array.view.distance) == Some(len)),
            InvalidArgument,
            "the input holds {len} elements, which is not a whole number of batch items that span \
             {} each and start {} apart",
            array.span(1),
            array.view.distance
        );
        Ok(Self { arrays, input, items })
    }

    /// Builds for the whole batch, or else for a half, a quarter and so on. A part is over one
    /// binding only if one item is, which bounds the memory that a long batch takes.
    fn largest_part<T>(
        &self,
        device: &Device,
        build: impl Fn(&Device, u64) -> Result<T>,
    ) -> Result<(T, u64)> {
        let (mut part, bounded) = (self.items.max(1), device.with_no_more_addresses());
        loop {
            match build(if part > 1 { &bounded } else { device }, part) {
                Err(Error::LimitExceeded(_)) if part > 1 => part = part.div_ceil(2),
                built => return Ok((built?, part)),
            }
        }
    }

    fn run<O: Pod>(
        &self,
        gpu: &Gpu,
        part: u64,
        record: impl Fn(&mut Job, Slice<I>, Slice<O>, Len) -> Result<()>,
    ) -> Result<Vec<O>> {
        let Arrays { input, output, .. } = self.arrays;
        let (source, target) = (gpu.buffer(input.span(part))?, gpu.buffer(output.span(part))?);
        let mut results = Vec::new();
        for first in (0..self.items).step_by(part as usize) {
            let items = part.min(self.items - first);
            let data =
                &self.input[(first * input.view.distance) as usize..][..input.span(items) as usize];
            gpu.write(source.slice().truncate(data.len() as u64), data)?;
            gpu.run(|job| record(job, source.slice(), target.slice(), Len::Host(items)))?;
            let done = gpu.read(target.slice().truncate(output.span(items)))?;
            results.try_reserve(done.len()).map_err(|_| Error::OutOfHostMemory)?;
            results.extend(done);
        }
        Ok(results)
    }
}
