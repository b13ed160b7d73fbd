//! `vkprim reduce`

mod picture;

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use serde_json::Value;
use vkprim::{Gpu, Reduce, Reducible};

use super::numbers::Numbers;
use crate::device::Options;
use crate::npy;

#[derive(clap::Args)]
pub struct Args {
    /// An array, or an image named .hdr, .exr or .png, which gives a result for each channel
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Integer sums have 64 bits. Extremes skip NaN; an index is the first, counted row by row
    #[arg(long, value_enum)]
    op: Op,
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

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (path, op) = (&args.input, args.op);
    let named = || path.display().to_string();
    let result = if picture::is_picture(path) {
        let picture = picture::read(path).with_context(named)?;
        picture::reduce(&options.open()?, &picture, op)
    } else {
        let numbers = Numbers::new(npy::read(path)?.data).with_context(named)?;
        reduce_array(&options.open()?, &numbers, op)
    };
    Ok(writeln!(stdout(), "{}", result.with_context(named)?)?)
}

fn reduce_array(gpu: &Gpu, numbers: &Numbers, op: Op) -> Result<Value> {
    // The exact sum gives a better mean than the f32 that the library would.
    let mean = |sum: f64, len: usize| (sum / len as f64).json();
    match (numbers, op) {
        (Numbers::U32(all), Op::Mean) => {
            Ok(mean(gpu.reduce(Reduce::wide_sum(), all)? as f64, all.len()))
        }
        (Numbers::I32(all), Op::Mean) => {
            Ok(mean(gpu.reduce(Reduce::wide_sum(), all)? as f64, all.len()))
        }
        (Numbers::U32(all), _) => reduce(gpu, all, op),
        (Numbers::I32(all), _) => reduce(gpu, all, op),
        (Numbers::F32(all), _) => reduce(gpu, all, op),
        (Numbers::U64(all), _) => reduce(gpu, all, op),
        (Numbers::I64(all), _) => reduce(gpu, all, op),
        (Numbers::F64(all), _) => reduce(gpu, all, op),
    }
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
    ensure!(index != u32::MAX, "it is empty or all NaN, and so has no minimum or maximum");
    Ok(if matches!(op, Op::Min | Op::Max) { value_at(index as usize) } else { index.into() })
}

trait Json: Pod {
    fn json(self) -> Value;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Json for $integer {
            fn json(self) -> Value {
                self.into()
            }
        }
    )*};
}

integers!(u32 i32 u64 i64);

impl Json for f32 {
    fn json(self) -> Value {
        f64::from(self).json()
    }
}

impl Json for f64 {
    /// JSON has no numbers for "inf", "-inf" and "nan", so they are strings.
    fn json(self) -> Value {
        if self.is_finite() { self.into() } else { self.to_string().to_lowercase().into() }
    }
}
