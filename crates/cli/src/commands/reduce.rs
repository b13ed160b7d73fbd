//! `vkprim reduce`

mod each;
mod exr;
mod json;
mod picture;
mod texture;

use std::io::{BufRead, Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use bytemuck::Pod;
use serde_json::Value;
use vkprim::{Gpu, Reduce, Reducible};

use super::limits::{check_adds_float64, check_fits};
use super::numbers::{Numbers, widened_bytes};
use super::parts;
use crate::device::Options;
use crate::input;
use crate::npy::{self, Array, Stored};
use crate::output::{self, Output};
use json::Json;
use picture::Picture;

/// What the library gives where there is nothing to compare.
const NO_INDEX: u32 = u32::MAX;
const NO_EXTREME: &str = "it is empty or all NaN, and so has no minimum or maximum";
const FORMATS: &str = "reduce reads .npy arrays, and .exr, .hdr and .png images";

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// An array, or an .exr, .hdr or .png image, which gives a result for each channel
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Integer sums have 64 bits. Extremes skip NaN; an index is the first, counted row by row, or
    /// -1 for a line or segment that has none
    #[arg(long, value_enum)]
    op: Op,
    #[command(flatten)]
    parts: parts::Args,
    /// Write the results as an array, in place of printing them
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Op {
    Sum,
    Min,
    Max,
    Mean,
    Argmin,
    Argmax,
}

enum Input {
    Array(Stored),
    Picture(Picture),
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (path, op) = (&args.input, args.op);
    let input = read(path).with_context(|| input::cannot_read(path))?;
    let gpu = &options.open()?;
    let named = || path.display().to_string();
    let gives_array = args.parts.is_given() || args.output.is_some();
    let result = match input {
        Input::Picture(_) if gives_array => {
            Err(anyhow!("--axis, --segments and -o take an array, not an image"))
        }
        Input::Picture(picture) => picture::reduce(gpu, picture, op),
        Input::Array(stored) => {
            let bytes_each = widened_bytes(&stored.kind);
            check_fits(gpu, stored.len(), "elements", bytes_each).with_context(named)?;
            if gives_array {
                return reduce_each(gpu, stored, args);
            }
            Numbers::new(stored.read()?.data).and_then(|numbers| reduce_array(gpu, &numbers, op))
        }
    };
    Ok(writeln!(stdout(), "{}", result.with_context(named)?)?)
}

/// Gives an array of results.
fn reduce_each(gpu: &Gpu, stored: Stored, args: &Args) -> Result<()> {
    let named = || args.input.display().to_string();
    let parts = args.parts.of_first_axis(gpu, stored.shape()).with_context(named)?;
    let shape = each::result_shape(stored.shape(), &parts);
    let results = match args.output {
        Some(_) => shape.iter().product(),
        None => json::items(&shape),
    };
    check_fits(gpu, results as u64, "results", each::result_bytes(&stored.kind, args.op))
        .with_context(named)?;
    let data = each::reduce(gpu, stored.read()?, &parts, args.op).with_context(named)?;
    let results = Array { shape, data };
    match &args.output {
        Some(path) => output::write_all([Output::new(path, |out| npy::write(out, &results))]),
        None => json::print(results),
    }
}

fn read(path: &Path) -> Result<Input> {
    let mut file = input::open(path)?;
    let start = file.fill_buf()?;
    match (start.starts_with(npy::MAGIC), picture::format_of(start, path)) {
        (true, _) => Stored::new(path, file).map(Input::Array),
        (false, Some(format)) => picture::read(file, format).map(Input::Picture),
        (false, None) => Stored::new(path, file).map(Input::Array).context(FORMATS),
    }
}

fn reduce_array(gpu: &Gpu, numbers: &Numbers, op: Op) -> Result<Value> {
    // The exact sum gives a better mean than the library's f32, and needs no f64 on the device.
    let mean = |sum: f64, len: usize| (sum / len as f64).json();
    match (numbers, op) {
        (Numbers::U32(all), Op::Mean) => {
            Ok(mean(gpu.reduce(Reduce::wide_sum(), all)? as f64, all.len()))
        }
        (Numbers::I32(all), Op::Mean) => {
            Ok(mean(gpu.reduce(Reduce::wide_sum(), all)? as f64, all.len()))
        }
        (Numbers::U64(all), Op::Mean) => Ok(mean(exact_sum::<u32, _>(gpu, all)? as f64, all.len())),
        (Numbers::I64(all), Op::Mean) => Ok(mean(exact_sum::<i32, _>(gpu, all)? as f64, all.len())),
        (Numbers::F64(all), Op::Sum | Op::Mean) => {
            check_adds_float64(gpu)?;
            reduce(gpu, all, op)
        }
        (Numbers::U32(all), _) => reduce(gpu, all, op),
        (Numbers::I32(all), _) => reduce(gpu, all, op),
        (Numbers::F32(all), _) => reduce(gpu, all, op),
        (Numbers::U64(all), _) => reduce(gpu, all, op),
        (Numbers::I64(all), _) => reduce(gpu, all, op),
        (Numbers::F64(all), _) => reduce(gpu, all, op),
    }
}

/// Adds the halves of 64-bit integers apart. `High` is the type of the upper one, with the sign.
fn exact_sum<High: Reducible<Wide: Into<i128>>, T: Pod>(gpu: &Gpu, input: &[T]) -> Result<i128> {
    let low = gpu.reduce(Reduce::wide_sum::<u32>().field_of(0), input)?;
    let high = gpu.reduce(Reduce::wide_sum::<High>().field_of(4), input)?;
    Ok((high.into() << 32) + i128::from(low))
}

fn reduce<T>(gpu: &Gpu, input: &[T], op: Op) -> Result<Value>
where
    T: Json + Reducible<Wide: Json, Mean: Json, Index = u32>,
{
    let index = match op {
        Op::Sum => return Ok(gpu.reduce(Reduce::wide_sum(), input)?.json()),
        Op::Mean => return Ok(gpu.reduce(Reduce::mean(), input)?.json()),
        Op::Min | Op::Argmin => gpu.reduce(Reduce::argmin(), input)?,
        Op::Max | Op::Argmax => gpu.reduce(Reduce::argmax(), input)?,
    };
    extreme(op, index, |index| input[index].json())
}

/// The index tells a true infinity from an input with nothing to compare.
fn extreme(op: Op, index: u32, value_at: impl Fn(usize) -> Value) -> Result<Value> {
    ensure!(index != NO_INDEX, NO_EXTREME);
    Ok(if matches!(op, Op::Min | Op::Max) { value_at(index as usize) } else { index.into() })
}
