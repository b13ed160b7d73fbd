//! `vkprim export convolve`

use bytemuck::Pod;
use vkprim::Result;
use vkprim::fft::{Convolution, ConvolutionBuilder, Mode, Real};
use vkprim_export::Capture;

use super::arrays::{Arrays, Side, TABLES, extra_of};
use super::custom::{Custom, Glsl};
use super::options::{LENGTH, apply, count, with_type};
use super::target::Describe;

/// The memory that the routine of the same name fills from `kernel`.
const SPECTRUM: &str = "spectrum";

#[derive(clap::Args)]
pub struct ConvolveOptions {
    #[command(flatten)]
    arrays: Arrays,
    /// The kernel's length on each axis
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = count(), required = true)]
    kernel_length: Vec<u64>,
    /// The arrays and the kernel are complex
    #[arg(long)]
    complex: bool,
    /// The part that is kept
    #[arg(long, value_enum, default_value = "full")]
    mode: Part,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// All n + k - 1 points
    Full,
    /// The n points in the middle
    Same,
    /// The n - k + 1 points for which the kernel lies within the array
    Valid,
}

impl Describe for ConvolveOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.arrays.glsl()
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let (shape, kernel) = (&self.arrays.length, &self.kernel_length);
        with_type!(Some(self.arrays.ty), "--type", floats, T => match self.complex {
            true => self.fused::<T, _>(plan, Convolution::complex::<T>(shape, kernel), custom),
            false => self.fused::<T, _>(plan, Convolution::real::<T>(shape, kernel), custom),
        })
    }
}

impl ConvolveOptions {
    fn reals(&self) -> usize {
        1 + usize::from(self.complex)
    }

    fn fused<T: Real, E: Pod>(
        &self,
        plan: &mut Capture,
        builder: ConvolutionBuilder<E>,
        custom: Option<Custom>,
    ) -> Result<()> {
        let Some(given) = custom else { return self.convolve(plan, builder, None, ()) };
        let operator = given.operator.for_fft::<T>([self.reals(); 2])?;
        let params = given.operator.params(&given.params(plan)?)?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        self.convolve(plan, unsafe { builder.custom(operator) }, custom, params)
    }

    fn convolve<E: Pod, I: Pod, O: Pod, P: Pod>(
        &self,
        plan: &mut Capture,
        builder: ConvolutionBuilder<E, I, O, P>,
        custom: Option<Custom>,
        params: P,
    ) -> Result<()> {
        let (mode, kept): (_, fn(u64, u64) -> u64) = match self.mode {
            Part::Full => (Mode::Full, |len, kernel| len + kernel - 1),
            Part::Same => (Mode::Same, |len, _| len),
            Part::Valid => (Mode::Valid, |len, kernel| len - kernel + 1),
        };
        // This refuses a kernel that is too long for the mode.
        let built = builder.mode(mode).max_batch(self.arrays.max_len).build(plan.device())?;
        let (shape, kernel_shape) =
            (self.arrays.length.iter().copied(), self.kernel_length.iter().copied());
        let kept = shape.clone().zip(kernel_shape.clone()).map(|(len, kernel)| kept(len, kernel));
        let sides = [Side::new(shape, self.reals()), Side::new(kept, self.reals())];
        let [input, output] = self.arrays.buffers(plan, sides, custom)?;
        let kernel = plan.buffer("kernel", Side::new(kernel_shape, 1).points)?;
        let (extra, batch) = (extra_of(plan, custom)?, plan.length(LENGTH)?);
        let (scratch, tables) =
            (plan.scratch(built.scratch())?, plan.memory(TABLES, built.tables())?);
        let spectrum = plan.memory(SPECTRUM, built.spectrum())?;

        let convolution = plan.setup(TABLES, |rec| built.initialize(rec, tables))?.with(&params)?;
        let convolution = apply!(convolution; extra => using);
        plan.setup(SPECTRUM, |rec| convolution.record_spectrum(rec, kernel, spectrum, scratch))?;
        plan.record(|rec| {
            convolution.record(rec, input.cast(), spectrum, output.cast(), batch, scratch)
        })
    }
}
