//! `vkprim dct` and `vkprim dst`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim::Gpu;
use vkprim::fft::{Fft, Kind};

use super::axes::{self, Folded, MAX_RANK};
use super::floats::{self, Float};
use super::norm::Norm;
use crate::commands::limits::check_fits;
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

/// The types 1 to 4.
pub const COSINES: [Kind; 4] = [Kind::Dct1, Kind::Dct2, Kind::Dct3, Kind::Dct4];
pub const SINES: [Kind; 4] = [Kind::Dst1, Kind::Dst2, Kind::Dst3, Kind::Dst4];

#[derive(clap::Args)]
pub struct Args {
    /// Any real or complex array. Half and single precision are transformed in f32, all else in f64
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The array to write
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// The type of the transform, as SciPy defines them
    #[arg(long = "type", value_name = "1|2|3|4", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=4))]
    number: u8,
    /// The inverse of that type
    #[arg(long)]
    inverse: bool,
    /// The axes to transform; negative ones count from the end
    #[arg(
        long,
        value_name = "A,B",
        value_delimiter = ',',
        allow_hyphen_values = true,
        default_value = "-1"
    )]
    axes: Vec<i64>,
    /// Which direction is scaled
    #[arg(long, value_enum, default_value = "backward")]
    norm: Norm,
}

pub fn dct(args: &Args, options: &Options) -> Result<()> {
    run(args, options, COSINES)
}

pub fn dst(args: &Args, options: &Options) -> Result<()> {
    run(args, options, SINES)
}

fn run(args: &Args, options: &Options, types: [Kind; 4]) -> Result<()> {
    let (stored, gpu) = (npy::open(&args.input)?, &options.open()?);
    let named = || args.input.display().to_string();
    let kind = types[usize::from(args.number) - 1];
    let job = Job::new(args, gpu, kind, stored.shape(), &stored.kind).with_context(named)?;
    let result = job.transform(stored.read()?).with_context(named)?;
    output::write_all([Output::new(&args.output, |out| npy::write(out, &result))])
}

struct Job<'a> {
    args: &'a Args,
    gpu: &'a Gpu,
    kind: Kind,
    /// One transform after the other, each of some of the axes.
    steps: Vec<Folded>,
}

impl<'a> Job<'a> {
    /// Checks what the array's header tells.
    fn new(
        args: &'a Args,
        gpu: &'a Gpu,
        kind: Kind,
        shape: &[usize],
        elements: &Data,
    ) -> Result<Self> {
        let axes = axes::resolve(&args.axes, shape.len())?;
        let (least, name) =
            if kind == Kind::Dct1 { (2, "a DCT of type 1") } else { (1, "a transform") };
        for &axis in &axes {
            let len = shape[axis];
            ensure!(
                len >= least,
                "axis {axis} has length {len}, but {name} needs at least {least}"
            );
        }
        floats::check_precision(gpu, elements)?;

        // The two parts of complex numbers are one more axis, which is not transformed.
        let shape = [shape, if floats::is_complex(elements) { &[2] } else { &[] }].concat();
        let steps = match Folded::new(&shape, &axes) {
            together if together.shape.len() <= MAX_RANK => vec![together],
            _ => axes.iter().map(|&axis| Folded::new(&shape, &[axis])).collect(),
        };
        // The library splits a batch, so only one item of it has to fit.
        let reals = steps.iter().map(Folded::points).max().unwrap_or(0);
        check_fits(gpu, reals, "reals", if floats::is_single(elements) { 4 } else { 8 })?;
        Ok(Self { args, gpu, kind, steps })
    }

    fn transform(&self, Array { shape, data }: Array) -> Result<Array> {
        let data = match data {
            Data::Bf16(_) => floats::as_bfloat16(self.in_precision::<f32>(data)?)?,
            _ if floats::is_single(&data) => self.in_precision::<f32>(data)?,
            _ => self.in_precision::<f64>(data)?,
        };
        Ok(Array { shape, data })
    }

    fn in_precision<T: Float>(&self, data: Data) -> Result<Data> {
        let is_complex = floats::is_complex(&data);
        let mut reals = floats::reals::<T>(data)?;
        if !reals.is_empty() {
            for Folded { shape, axes } in &self.steps {
                let forward =
                    Fft::real_to_real(shape, self.kind).axes(axes).norm(self.args.norm.into());
                let transform = if self.args.inverse { forward.inverse() } else { forward };
                reals = self.gpu.transform(transform, &reals)?;
            }
        }
        T::array(reals, is_complex)
    }
}
