//! `vkprim scan`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use half::f16;
use vkprim::{Gpu, Number, Scan};

use super::limits::{check_adds_float64, check_fits};
use super::numbers::{widen, widened_bytes};
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Integers or floats. Several axes are flattened, as by NumPy's cumsum
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, of the same type; a sum of booleans is int64
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Integer sums wrap; min and max skip NaN
    #[arg(long, value_enum, default_value_t = Op::Sum)]
    op: Op,
    /// Leave each element out of its own result
    #[arg(long)]
    exclusive: bool,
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
    check_fits(gpu, stored.len(), "elements", widened_bytes(&stored.kind)).with_context(named)?;
    if matches!(stored.kind, Data::F64(_)) && args.op == Op::Sum {
        check_adds_float64(gpu).with_context(named)?;
    }
    let input = stored.read()?.data;
    // Scans in 32 bits. A sum then wraps, and the identity of min or max saturates.
    macro_rules! narrow {
        ($all:expr, $narrow:ty, $range:expr) => {{
            let (low, high) = if args.op == Op::Sum { (i32::MIN, i32::MAX) } else { $range };
            let wide: Vec<i32> = args.scan(gpu, &widen($all)?)?;
            wide.into_iter().map(|result| result.clamp(low, high) as $narrow).collect()
        }};
        ($all:expr, $narrow:ty) => {
            narrow!($all, $narrow, (<$narrow>::MIN.into(), <$narrow>::MAX.into()))
        };
    }
    let data = match input {
        Data::U32(all) => Data::U32(args.scan(gpu, &all)?),
        Data::I32(all) => Data::I32(args.scan(gpu, &all)?),
        Data::F32(all) => Data::F32(args.scan(gpu, &all)?),
        Data::U64(all) => Data::U64(args.scan(gpu, &all)?),
        Data::I64(all) => Data::I64(args.scan(gpu, &all)?),
        Data::F64(all) => Data::F64(args.scan(gpu, &all)?),
        Data::U8(all) => Data::U8(narrow!(all, u8)),
        Data::I8(all) => Data::I8(narrow!(all, i8)),
        Data::U16(all) => Data::U16(narrow!(all, u16)),
        Data::I16(all) => Data::I16(narrow!(all, i16)),
        // One binding holds too few elements for a count to pass 32 bits.
        Data::Bool(all) if args.op == Op::Sum => {
            Data::I64(widen(args.scan::<u32>(gpu, &widen(all)?)?)?)
        }
        Data::Bool(all) => Data::Bool(narrow!(all, u8, (0, 1))),
        Data::F16(all) => {
            let wide: Vec<f32> = args.scan(gpu, &widen(all.into_iter().map(f16::from_bits))?)?;
            Data::F16(wide.into_iter().map(|result| f16::from_f32(result).to_bits()).collect())
        }
        Data::C64(_) | Data::C128(_) => {
            let (path, name) = (args.input.display(), input.type_name());
            bail!("{path}: the array is {name}; give integers or real floats")
        }
    };
    let array = Array { shape: vec![data.len()], data };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

impl Args {
    fn scan<T: Number>(&self, gpu: &Gpu, input: &[T]) -> Result<Vec<T>> {
        let scan = match self.op {
            Op::Sum => Scan::sum(),
            Op::Min => Scan::min(),
            Op::Max => Scan::max(),
        };
        Ok(gpu.scan(if self.exclusive { scan.exclusive() } else { scan }, input)?)
    }
}
