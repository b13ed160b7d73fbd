//! `vkprim fft`

mod axes;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use half::f16;
use vkprim::fft::{self, Complex, Fft, FftBuilder, Real};
use vkprim::{Features, Gpu};

use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};
use axes::{Folded, resized};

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
    /// Cut or zero-pad the last of the axes to this length. With --real --inverse it is the
    /// output's length, which is otherwise even
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    length: Option<u32>,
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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Norm {
    Backward,
    Ortho,
    Forward,
}

/// Real or complex numbers of one precision.
enum Numbers<T> {
    Real(Vec<T>),
    Complex(Vec<Complex<T>>),
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let array = npy::read(&args.input)?;
    let result = transform(args, &options.open()?, array)
        .with_context(|| args.input.display().to_string())?;
    output::write_all([Output::new(&args.output, |out| npy::write(out, &result))])
}

/// Chooses the precision as NumPy 2 does.
fn transform(args: &Args, gpu: &Gpu, Array { mut shape, data }: Array) -> Result<Array> {
    fn widen<T: Copy, U>(elements: &[T], convert: impl Fn(T) -> U) -> Numbers<U> {
        Numbers::Real(elements.iter().copied().map(convert).collect())
    }
    let (halves, type_name) = (matches!(data, Data::F16(_)), data.type_name());
    let single = |numbers, shape: &mut _| {
        Ok::<_, anyhow::Error>(match (Job { args, gpu }).run::<f32>(numbers, shape)? {
            Numbers::Real(reals) if halves => {
                Data::F16(reals.into_iter().map(|real| f16::from_f32(real).to_bits()).collect())
            }
            Numbers::Real(reals) => Data::F32(reals),
            Numbers::Complex(points) => Data::C64(points),
        })
    };
    let double = |numbers, shape: &mut _| {
        ensure!(
            gpu.device().features().contains(Features::FLOAT64),
            "{type_name} is transformed in f64, which {} lacks; save the array as float32 or complex64",
            gpu.device().info().name
        );
        Ok(match (Job { args, gpu }).run::<f64>(numbers, shape)? {
            Numbers::Real(reals) => Data::F64(reals),
            Numbers::Complex(points) => Data::C128(points),
        })
    };
    let data = match data {
        Data::F16(bits) => single(widen(&bits, |bits| f16::from_bits(bits).to_f32()), &mut shape),
        Data::F32(reals) => single(Numbers::Real(reals), &mut shape),
        Data::C64(points) => single(Numbers::Complex(points), &mut shape),
        Data::F64(reals) => double(Numbers::Real(reals), &mut shape),
        Data::C128(points) => double(Numbers::Complex(points), &mut shape),
        Data::Bool(values) | Data::U8(values) => double(widen(&values, f64::from), &mut shape),
        Data::I8(values) => double(widen(&values, f64::from), &mut shape),
        Data::U16(values) => double(widen(&values, f64::from), &mut shape),
        Data::I16(values) => double(widen(&values, f64::from), &mut shape),
        Data::U32(values) => double(widen(&values, f64::from), &mut shape),
        Data::I32(values) => double(widen(&values, f64::from), &mut shape),
        Data::U64(values) => double(widen(&values, |value| value as f64), &mut shape),
        Data::I64(values) => double(widen(&values, |value| value as f64), &mut shape),
    }?;
    Ok(Array { shape, data })
}

struct Job<'a> {
    args: &'a Args,
    gpu: &'a Gpu,
}

impl Job<'_> {
    /// Leaves the result's shape in `shape`.
    fn run<T: Real>(&self, numbers: Numbers<T>, shape: &mut Vec<usize>) -> Result<Numbers<T>> {
        let Args { real, inverse, length, .. } = *self.args;
        let axes = axes::resolve(&self.args.axes, shape.len())?;
        let last = axes[axes.len() - 1];
        let given = if real && inverse { 2 * shape[last].saturating_sub(1) } else { shape[last] };
        let len = length.map_or(given, |length| length as usize);
        ensure!(len > 0, "axis {last} gives a transform of length 0; set --length");
        ensure!(
            axes.iter().all(|&axis| axis == last || shape[axis] > 0),
            "an axis of length 0 has no transform"
        );
        let limit = self.gpu.device().limits().max_binding_bytes;
        ensure!(
            (len * size_of::<T>()) as u64 <= limit,
            "{len} points are more than the device's {limit} bytes for one binding hold"
        );

        // The library takes three axes and a batch. An array with more goes one axis at a time.
        let (together, apart) = match Folded::new(shape, &axes).shape.len() {
            ..=3 => (&axes[..], &[][..]),
            _ => (&axes[axes.len() - 1..], &axes[..axes.len() - 1]),
        };
        let mut signal = shape.clone();
        signal[last] = len;
        let mut spectrum = signal.clone();
        spectrum[last] = if real { len / 2 + 1 } else { len };
        let complex = |shape: &[u64]| {
            if inverse { Fft::complex::<T>(shape).inverse() } else { Fft::complex::<T>(shape) }
        };
        let others = |points| {
            apart.iter().try_fold(points, |points: Vec<_>, &axis| {
                self.apply(complex, &spectrum, &[axis], &points)
            })
        };

        let result = match numbers {
            Numbers::Complex(_) if real && !inverse => {
                bail!("--real needs a real array, or --inverse")
            }
            Numbers::Real(reals) if real && !inverse => {
                let reals = resized(reals, shape, last, len)?;
                Numbers::Complex(others(self.apply(
                    Fft::real_to_complex,
                    &signal,
                    together,
                    &reals,
                )?)?)
            }
            numbers => {
                let points = others(resized(numbers.into_complex(), shape, last, spectrum[last])?)?;
                match real {
                    true => Numbers::Real(self.apply(
                        Fft::complex_to_real,
                        &signal,
                        together,
                        &points,
                    )?),
                    false => Numbers::Complex(self.apply(complex, &signal, together, &points)?),
                }
            }
        };
        *shape = if inverse { signal } else { spectrum };
        Ok(result)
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
        let norm = match self.args.norm {
            Norm::Backward => fft::Norm::Backward,
            Norm::Ortho => fft::Norm::Ortho,
            Norm::Forward => fft::Norm::Forward,
        };
        let folded = Folded::new(shape, axes);
        Ok(self.gpu.transform(describe(&folded.shape).axes(&folded.axes).norm(norm), input)?)
    }
}

impl<T: Pod> Numbers<T> {
    fn into_complex(self) -> Vec<Complex<T>> {
        match self {
            Self::Real(reals) => reals.into_iter().map(|real| [real, T::zeroed()]).collect(),
            Self::Complex(points) => points,
        }
    }
}
