//! `vkprim fft`, and in its modules the commands that are built on the FFT.

mod axes;
pub mod convolve;
mod floats;
pub mod norm;
pub mod trig;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use half::{bf16, f16};
use vkprim::Gpu;
use vkprim::fft::{Complex, Fft, FftBuilder, Real};

use super::limits::check_fits;
use super::numbers::convert;
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};
use axes::{Folded, MAX_RANK, resized};
use norm::Norm;

#[derive(clap::Args)]
pub struct Args {
    /// Any real or complex array. Half and single precision are transformed in f32, all else in f64
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The array to write
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// The inverse transform
    #[arg(long)]
    inverse: bool,
    /// From real numbers to half a spectrum, or back with --inverse
    #[arg(long)]
    real: bool,
    /// Cut or zero-pad each of the axes to its length, or only the last if one is given. With
    /// --real --inverse they are the output's lengths, whose last is otherwise even
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        value_parser = clap::value_parser!(u32).range(1..)
    )]
    length: Vec<u32>,
    /// The axes to transform; negative ones count from the end
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true,
        default_value = "-1"
    )]
    axes: Vec<i64>,
    /// Which direction is divided by the length
    #[arg(long, value_enum, default_value = "backward")]
    norm: Norm,
}

/// Real or complex numbers of one precision.
enum Numbers<T> {
    Real(Vec<T>),
    Complex(Vec<Complex<T>>),
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (stored, gpu) = (npy::open(&args.input)?, &options.open()?);
    let named = || args.input.display().to_string();
    let shapes = Shapes::new(args, stored.shape()).with_context(named)?;
    shapes.check(gpu, &stored.kind).with_context(named)?;
    let result = Job { args, gpu, shapes }.transform(stored.read()?).with_context(named)?;
    output::write_all([Output::new(&args.output, |out| npy::write(out, &result))])
}

/// The lengths of a transform, which follow from the array's header.
struct Shapes {
    axes: Vec<usize>,
    signal: Vec<usize>,
    spectrum: Vec<usize>,
}

impl Shapes {
    fn new(args: &Args, shape: &[usize]) -> Result<Self> {
        let axes = axes::resolve(&args.axes, shape.len())?;
        let (last, given) = (axes[axes.len() - 1], args.length.len());
        ensure!(
            given <= 1 || given == axes.len(),
            "--length has {given} lengths but --axes names {}; give one for each axis",
            axes.len()
        );
        let mut signal = shape.to_vec();
        if args.real && args.inverse {
            signal[last] = shape[last].saturating_sub(1).saturating_mul(2);
        }
        for (&axis, &len) in axes.iter().rev().zip(args.length.iter().rev()) {
            signal[axis] = len as usize;
        }
        if let Some(axis) = axes.iter().find(|&&axis| signal[axis] == 0) {
            bail!("axis {axis} gives a transform of length 0; set --length");
        }
        let mut spectrum = signal.clone();
        if args.real {
            spectrum[last] = signal[last] / 2 + 1;
        }
        Ok(Self { axes, signal, spectrum })
    }

    fn check(&self, gpu: &Gpu, kind: &Data) -> Result<()> {
        floats::check_precision(gpu, kind)?;
        // The library splits a batch, so only one item of it has to fit.
        let points = Folded::new(&self.spectrum, &self.axes).points();
        check_fits(gpu, points, "points", if floats::is_single(kind) { 8 } else { 16 })
    }
}

struct Job<'a> {
    args: &'a Args,
    gpu: &'a Gpu,
    shapes: Shapes,
}

impl Job<'_> {
    fn transform(&self, Array { shape, data }: Array) -> Result<Array> {
        let (is_f16, is_bf16) = (matches!(data, Data::F16(_)), matches!(data, Data::Bf16(_)));
        let single = |numbers| {
            Ok::<_, anyhow::Error>(match self.run::<f32>(numbers)? {
                Numbers::Real(reals) if is_f16 => {
                    Data::F16(convert(reals, |real| f16::from_f32(real).to_bits())?)
                }
                Numbers::Real(reals) if is_bf16 => {
                    Data::Bf16(convert(reals, |real| bf16::from_f32(real).to_bits())?)
                }
                Numbers::Real(reals) => Data::F32(reals),
                Numbers::Complex(points) => Data::C64(points),
            })
        };
        let double = |numbers| {
            Ok(match self.run::<f64>(numbers)? {
                Numbers::Real(reals) => Data::F64(reals),
                Numbers::Complex(points) => Data::C128(points),
            })
        };
        let Shapes { signal, spectrum, .. } = &self.shapes;
        let (from, to) = if self.args.inverse { (spectrum, signal) } else { (signal, spectrum) };
        // The axes get their lengths first, so that what is cut off is never widened.
        macro_rules! cut {
            ($all:expr) => {
                resized($all, &shape, from)?
            };
            ($all:expr, $widen:expr) => {
                Numbers::Real(convert(cut!($all), $widen)?)
            };
        }
        let data = match data {
            Data::F16(bits) => single(cut!(bits, |bits| f16::from_bits(bits).to_f32())),
            Data::Bf16(bits) => single(cut!(bits, |bits| bf16::from_bits(bits).to_f32())),
            Data::F32(reals) => single(Numbers::Real(cut!(reals))),
            Data::C64(points) => single(Numbers::Complex(cut!(points))),
            Data::F64(reals) => double(Numbers::Real(cut!(reals))),
            Data::C128(points) => double(Numbers::Complex(cut!(points))),
            Data::Bool(values) | Data::U8(values) => double(cut!(values, f64::from)),
            Data::I8(values) => double(cut!(values, f64::from)),
            Data::U16(values) => double(cut!(values, f64::from)),
            Data::I16(values) => double(cut!(values, f64::from)),
            Data::U32(values) => double(cut!(values, f64::from)),
            Data::I32(values) => double(cut!(values, f64::from)),
            Data::U64(values) => double(cut!(values, |value| value as f64)),
            Data::I64(values) => double(cut!(values, |value| value as f64)),
        }?;
        Ok(Array { shape: to.clone(), data })
    }

    fn run<T: Real>(&self, numbers: Numbers<T>) -> Result<Numbers<T>> {
        let Args { real, inverse, .. } = *self.args;
        let Shapes { axes, signal, spectrum, .. } = &self.shapes;
        // The library takes four axes and a batch. An array with more goes one axis at a time.
        let (together, apart) = match Folded::new(signal, axes).shape.len() {
            ..=MAX_RANK => (&axes[..], &[][..]),
            _ => (&axes[axes.len() - 1..], &axes[..axes.len() - 1]),
        };
        let complex = |shape: &[u64]| {
            if inverse { Fft::complex::<T>(shape).inverse() } else { Fft::complex::<T>(shape) }
        };
        let others = |points| {
            apart.iter().try_fold(points, |points: Vec<_>, &axis| {
                self.apply(complex, spectrum, &[axis], &points)
            })
        };

        Ok(match numbers {
            Numbers::Complex(_) if real && !inverse => {
                bail!("--real needs a real array, or --inverse")
            }
            Numbers::Real(reals) if real && !inverse => Numbers::Complex(others(self.apply(
                Fft::real_to_complex,
                signal,
                together,
                &reals,
            )?)?),
            numbers => {
                let points = others(numbers.into_complex()?)?;
                match real {
                    true => Numbers::Real(self.apply(
                        Fft::complex_to_real,
                        signal,
                        together,
                        &points,
                    )?),
                    false => Numbers::Complex(self.apply(complex, signal, together, &points)?),
                }
            }
        })
    }

    fn apply<I: Pod, O: Pod>(
        &self,
        describe: impl Fn(&[u64]) -> FftBuilder<I, O>,
        shape: &[usize],
        axes: &[usize],
        input: &[I],
    ) -> Result<Vec<O>> {
        if input.is_empty() {
            return Ok(Vec::new());
        }
        let (folded, norm) = (Folded::new(shape, axes), self.args.norm.into());
        Ok(self.gpu.transform(describe(&folded.shape).axes(&folded.axes).norm(norm), input)?)
    }
}

impl<T: Pod> Numbers<T> {
    fn into_complex(self) -> Result<Vec<Complex<T>>> {
        match self {
            Self::Real(reals) => convert(reals, |real| [real, T::zeroed()]),
            Self::Complex(points) => Ok(points),
        }
    }
}
