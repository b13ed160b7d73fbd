//! `vkprim scan`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use half::{bf16, f16};
use vkprim::{Gpu, Number, Scan};

use super::limits::{check_adds_float64, check_fits};
use super::numbers::{widen, widened_bytes};
use super::parts::{self, Parts};
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Integers or floats. Without --axis, several axes are flattened, as by NumPy's cumsum
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, of the same type. Sums of integers have 64 bits, as in NumPy
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Min and max skip NaN
    #[arg(long, value_enum, default_value_t = Op::Sum)]
    op: Op,
    /// Leave each element out of its own result
    #[arg(long)]
    exclusive: bool,
    /// Write the results of float16 and bfloat16 as float32
    #[arg(long)]
    wide: bool,
    #[command(flatten)]
    parts: parts::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Op {
    Sum,
    Min,
    Max,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (stored, gpu) = (npy::open(&args.input)?, &options.open()?);
    let named = || args.input.display().to_string();
    let kind = args.widened(stored.kind.clone()).with_context(named)?;
    check_fits(gpu, stored.len(), "elements", widened_bytes(&kind)).with_context(named)?;
    let parts = &args.parts.of(gpu, stored.shape()).with_context(named)?;
    if matches!(stored.kind, Data::F64(_)) && args.op == Op::Sum {
        check_adds_float64(gpu).with_context(named)?;
    }
    let Array { shape, data } = stored.read()?;
    let input =
        args.widened(if let Parts::Axis(axis) = parts { axis.to_rows(data) } else { data })?;
    // A minimum or maximum in 32 bits, whose identity then saturates.
    macro_rules! narrow {
        ($all:expr, $narrow:ty, $range:expr) => {{
            let (low, high) = $range;
            let wide: Vec<i32> = args.scan((gpu, parts), &widen($all)?)?;
            wide.into_iter().map(|result| result.clamp(low, high) as $narrow).collect()
        }};
        ($all:expr, $narrow:ty) => {
            narrow!($all, $narrow, (<$narrow>::MIN.into(), <$narrow>::MAX.into()))
        };
    }
    // In f32, with each result rounded once.
    macro_rules! halves {
        ($all:expr, $half:ty) => {{
            let wide: Vec<f32> =
                args.scan((gpu, parts), &widen($all.into_iter().map(<$half>::from_bits))?)?;
            wide.into_iter().map(|result| <$half>::from_f32(result).to_bits()).collect()
        }};
    }
    let data = match input {
        Data::U32(all) => Data::U32(args.scan((gpu, parts), &all)?),
        Data::I32(all) => Data::I32(args.scan((gpu, parts), &all)?),
        Data::F32(all) => Data::F32(args.scan((gpu, parts), &all)?),
        Data::U64(all) => Data::U64(args.scan((gpu, parts), &all)?),
        Data::I64(all) => Data::I64(args.scan((gpu, parts), &all)?),
        Data::F64(all) => Data::F64(args.scan((gpu, parts), &all)?),
        Data::U8(all) => Data::U8(narrow!(all, u8)),
        Data::I8(all) => Data::I8(narrow!(all, i8)),
        Data::U16(all) => Data::U16(narrow!(all, u16)),
        Data::I16(all) => Data::I16(narrow!(all, i16)),
        // One binding holds too few elements for a count to pass 32 bits.
        Data::Bool(all) if args.op == Op::Sum => {
            Data::I64(widen(args.scan::<u32>((gpu, parts), &widen(all)?)?)?)
        }
        Data::Bool(all) => Data::Bool(narrow!(all, u8, (0, 1))),
        Data::F16(all) => Data::F16(halves!(all, f16)),
        Data::Bf16(all) => Data::Bf16(halves!(all, bf16)),
        Data::C64(_) | Data::C128(_) => {
            let (path, name) = (args.input.display(), input.type_name());
            bail!("{path}: the array is {name}; give integers or real floats")
        }
    };
    let array = match parts {
        Parts::Axis(axis) => Array { shape, data: axis.back_from_rows(data) },
        _ => Array { shape: vec![data.len()], data },
    };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

impl Args {
    /// In the type of the results, where that is wider. Booleans stay, since they are counted in
    /// 32 bits.
    fn widened(&self, data: Data) -> Result<Data> {
        let is_sum = self.op == Op::Sum;
        Ok(match data {
            Data::U8(all) if is_sum => Data::U64(widen(all)?),
            Data::U16(all) if is_sum => Data::U64(widen(all)?),
            Data::U32(all) if is_sum => Data::U64(widen(all)?),
            Data::I8(all) if is_sum => Data::I64(widen(all)?),
            Data::I16(all) if is_sum => Data::I64(widen(all)?),
            Data::I32(all) if is_sum => Data::I64(widen(all)?),
            Data::F16(all) if self.wide => Data::F32(widen(all.into_iter().map(f16::from_bits))?),
            Data::Bf16(all) if self.wide => Data::F32(widen(all.into_iter().map(bf16::from_bits))?),
            data => data,
        })
    }

    fn scan<T: Number>(&self, (gpu, parts): (&Gpu, &Parts), input: &[T]) -> Result<Vec<T>> {
        let scan = match self.op {
            Op::Sum => Scan::sum(),
            Op::Min => Scan::min(),
            Op::Max => Scan::max(),
        };
        let scan = if self.exclusive { scan.exclusive() } else { scan };
        Ok(match parts {
            Parts::Whole => gpu.scan(scan, input),
            Parts::Axis(axis) => gpu.scan(scan.row_len(axis.len.max(1) as u64), input),
            Parts::Segments(offsets) => gpu.scan_segments(scan, input, offsets),
        }?)
    }
}
