//! `vkprim merge`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim::{Gpu, Key, Merge};

use super::limits::check_fits;
use super::numbers::{Numbers, convert, widened_bytes, with_numbers};
use crate::device::Options;
use crate::npy::{self, Array};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A list in ascending order, with any NaN last. On a tie, its keys go first
    first: PathBuf,
    /// Another, of the same type
    second: PathBuf,
    /// The file to write
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (first, second) = (npy::open(&args.first)?, npy::open(&args.second)?);
    for (stored, path) in [(&first, &args.first), (&second, &args.second)] {
        let (name, shape) = (path.display(), stored.shape());
        ensure!(shape.len() == 1, "{name}: the sorted keys must be a list, not {shape:?}");
    }
    let kinds = [&first, &second].map(|stored| stored.kind.type_name());
    ensure!(kinds[0] == kinds[1], "the keys must have one type, not {}", kinds.join(" and "));
    let gpu = &options.open()?;
    check_fits(gpu, first.len().saturating_add(second.len()), "keys", widened_bytes(&first.kind))?;
    let (first, second) = (first.read()?.data, second.read()?.data);
    // The keys are compared widened, and written as they were stored.
    let both = first.with_bytes(&[first.as_bytes(), second.as_bytes()].concat());
    let numbers = Numbers::new(both.clone()).with_context(|| args.first.display().to_string())?;
    let order = with_numbers!(numbers, keys => merged_order(gpu, &keys, first.len())?);
    let data = both.gather(order.into_iter().map(|index| index as usize));
    let array = Array { shape: vec![data.len()], data };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

/// The indices of `keys` in the order that merges the first `first_len` with the rest.
fn merged_order<K: Key>(gpu: &Gpu, keys: &[K], first_len: usize) -> Result<Vec<u32>> {
    let indices = convert(0..keys.len(), |index| index as u32)?;
    let (keys, indices) = (keys.split_at(first_len), indices.split_at(first_len));
    let merge = Merge::keys().values().numpy_order();
    Ok(gpu.merge_pairs(merge, (keys.0, indices.0), (keys.1, indices.1))?.1)
}
