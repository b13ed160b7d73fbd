//! `vkprim convolve`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim::Gpu;
use vkprim::fft::{self, Complex, Convolution};

use super::axes::{Folded, MAX_RANK};
use super::floats::{self, Float};
use crate::commands::limits::check_fits;
use crate::commands::numbers::convert;
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Any real or complex array. If both have half or single precision they are convolved in f32,
    /// and otherwise in f64
    signal: PathBuf,
    /// Another. If it has fewer axes, it applies to the signal's last ones
    kernel: PathBuf,
    /// The array to write
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// The part of the result that is kept
    #[arg(long, value_enum, default_value = "full")]
    mode: Mode,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Mode {
    /// All of it
    Full,
    /// Its middle, in the signal's shape
    Same,
    /// Where one array lies wholly within the other
    Valid,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (signal, kernel) = (npy::open(&args.signal)?, npy::open(&args.kernel)?);
    let gpu = &options.open()?;
    for (path, stored) in [(&args.signal, &signal), (&args.kernel, &kernel)] {
        floats::check_precision(gpu, &stored.kind).with_context(|| path.display().to_string())?;
    }
    let kinds = [&signal.kind, &kernel.kind];
    let is_single = kinds.into_iter().all(floats::is_single);
    let is_complex = kinds.into_iter().any(floats::is_complex);
    let is_bfloat16 = kinds.iter().all(|kind| matches!(kind, Data::Bf16(_)));

    let shapes = Shapes::new(signal.shape(), kernel.shape(), args.mode)?;
    shapes.check_fit(gpu, if is_single { 4 } else { 8 } * if is_complex { 2 } else { 1 })?;
    let mut arrays = [signal.read()?.data, kernel.read()?.data];
    if shapes.is_swapped {
        arrays.reverse();
    }
    let job = Job { gpu, shapes: &shapes, mode: args.mode, is_complex };
    let data = if is_single { job.convolve::<f32>(arrays)? } else { job.convolve::<f64>(arrays)? };
    let data = if is_bfloat16 { floats::as_bfloat16(data)? } else { data };
    let result = Array { shape: shapes.output, data };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &result))])
}

/// The lengths of a convolution, which follow from the arrays' headers.
struct Shapes {
    /// The two arrays change roles, which leaves their convolution as it is.
    is_swapped: bool,
    output: Vec<usize>,
    /// One batch item of the signal, the kernel and the output.
    items: [Folded; 3],
}

impl Shapes {
    fn new(signal: &[usize], kernel: &[usize], mode: Mode) -> Result<Self> {
        ensure!(
            (1..=signal.len()).contains(&kernel.len()),
            "the signal has {} axes and the kernel {}; the kernel needs at least one, and no more \
             than the signal",
            signal.len(),
            kernel.len()
        );
        let rows = signal.len() - kernel.len();
        for (name, shape) in [("signal", &signal[rows..]), ("kernel", kernel)] {
            ensure!(
                !shape.contains(&0),
                "the {name} has an axis of length 0, which has no convolution"
            );
        }
        let covers =
            |outer: &[usize], inner: &[usize]| outer.iter().zip(inner).all(|(a, b)| a >= b);
        let (given, kernel) = (kernel, &[&vec![1; rows], kernel].concat()[..]);
        let kernel_fits = covers(&signal[rows..], given);
        let is_swapped =
            mode != Mode::Same && !kernel_fits && covers(kernel, signal) && !signal.contains(&0);
        ensure!(
            mode != Mode::Valid || kernel_fits || is_swapped,
            "with --mode valid, one of the signal {signal:?} and the kernel {given:?} must be at \
             least as long as the other on every axis"
        );
        let (signal, kernel) = if is_swapped { (kernel, signal) } else { (signal, kernel) };

        let output_len = |(&len, &taps): (&usize, &usize)| match mode {
            Mode::Full => len.saturating_add(taps - 1),
            Mode::Same => len,
            Mode::Valid => len - (taps - 1),
        };
        let output = Vec::from_iter(signal.iter().zip(kernel).map(output_len));
        // An axis with one tap is not convolved, so it can join its neighbours or the batch.
        let mut axes = Vec::from_iter((0..kernel.len()).filter(|&axis| kernel[axis] > 1));
        if axes.is_empty() {
            axes.push(kernel.len() - 1);
        }
        let items = [signal, kernel, &output].map(|shape| Folded::new(shape, &axes));
        ensure!(
            items[0].shape.len() <= MAX_RANK,
            "the kernel {given:?} spans {} axes, and {MAX_RANK} is the most",
            items[0].shape.len()
        );
        Ok(Self { is_swapped, output, items })
    }

    /// The library splits a batch, so only one item of it has to fit.
    fn check_fit(&self, gpu: &Gpu, element_bytes: usize) -> Result<()> {
        self.items
            .iter()
            .try_for_each(|item| check_fits(gpu, item.points(), "points", element_bytes))
    }
}

struct Job<'a> {
    gpu: &'a Gpu,
    shapes: &'a Shapes,
    mode: Mode,
    is_complex: bool,
}

impl Job<'_> {
    fn convolve<T: Float>(&self, [signal, kernel]: [Data; 2]) -> Result<Data> {
        let mode = match self.mode {
            Mode::Full => fft::Mode::Full,
            Mode::Same => fft::Mode::Same,
            Mode::Valid => fft::Mode::Valid,
        };
        let [shape, kernel_shape, _] = self.shapes.items.each_ref().map(|item| &item.shape);
        let reals = if self.is_complex {
            let convolution = Convolution::complex::<T>(shape, kernel_shape).mode(mode);
            self.gpu.convolve(convolution, &points(signal)?, &points(kernel)?)?.into_flattened()
        } else {
            let convolution = Convolution::real::<T>(shape, kernel_shape).mode(mode);
            self.gpu.convolve(convolution, &floats::reals(signal)?, &floats::reals(kernel)?)?
        };
        T::array(reals, self.is_complex)
    }
}

/// The elements of a real or a complex array, as complex numbers.
fn points<T: Float>(data: Data) -> Result<Vec<Complex<T>>> {
    match floats::is_complex(&data) {
        true => convert(floats::reals(data)?.as_chunks().0, |&point| point),
        false => convert(floats::reals(data)?, |real| [real, T::zeroed()]),
    }
}
