//! `vkprim unique`

use std::path::PathBuf;

use anyhow::{Context, Result};
use vkprim::Unique;

use super::limits::check_fits;
use super::numbers::{Numbers, widen, widened_bytes, with_numbers};
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Integers, floats or booleans. As in NumPy, -0 equals 0 and all NaNs are one value
    keys: PathBuf,
    /// The file to write, of the same type, in ascending order
    #[arg(short, value_name = "VALUES")]
    output: PathBuf,
    /// Also write how often each value occurs, as int64
    #[arg(long, value_name = "FILE")]
    counts_out: Option<PathBuf>,
    /// Also write each key's place among the values, as int64 in the keys' shape
    #[arg(long, value_name = "FILE")]
    inverse_out: Option<PathBuf>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (stored, gpu) = (npy::open(&args.keys)?, &options.open()?);
    let named = || args.keys.display().to_string();
    check_fits(gpu, stored.len(), "keys", widened_bytes(&stored.kind)).with_context(named)?;
    let Array { shape, data } = stored.read()?;
    let numbers = Numbers::new(data.clone()).with_context(named)?;
    let (counts, inverse) = with_numbers!(numbers, keys => {
        let found = gpu.unique_with(Unique::keys().numpy_order(), &keys)?;
        (found.counts, found.numbers)
    });
    // Each value is written as the file first has it.
    let mut firsts = vec![0; counts.len()];
    inverse.iter().enumerate().rev().for_each(|(index, &value)| firsts[value as usize] = index);
    let values = Array { shape: vec![counts.len()], data: data.gather(firsts) };
    let counts = Array { shape: vec![counts.len()], data: Data::I64(widen(counts)?) };
    let inverse = Array { shape, data: Data::I64(widen(inverse)?) };
    let files = [
        (Some(&args.output), &values),
        (args.counts_out.as_ref(), &counts),
        (args.inverse_out.as_ref(), &inverse),
    ];
    let wanted = files.into_iter().filter_map(|(path, array)| Some((path?, array)));
    output::write_all(
        wanted.map(|(path, array)| Output::new(path, move |out| npy::write(out, array))),
    )
}
