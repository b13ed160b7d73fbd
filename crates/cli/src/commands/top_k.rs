//! `vkprim top-k`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim::{Bf16, F16, Gpu, Key, TopK};

use super::limits::check_fits;
use super::numbers::{Numbers, widened_bytes, with_numbers};
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Integers, floats or booleans, which order as in a sort: a NaN is the last choice
    keys: PathBuf,
    /// How many to take from each row
    #[arg(short, value_name = "K")]
    k: usize,
    /// The file to write: uint32, best first, and ties in index order
    #[arg(short, value_name = "INDICES")]
    output: PathBuf,
    /// Take the smallest in place of the largest
    #[arg(long)]
    smallest: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (stored, k, name) = (npy::open(&args.keys)?, args.k, args.keys.display());
    let mut shape = stored.shape().to_vec();
    let row_len = shape
        .pop()
        .with_context(|| format!("{name}: holds one number and no axis to take from"))?;
    ensure!(k <= row_len, "{name}: k is {k}, but a row has only {row_len} keys");
    let (gpu, named) = (&options.open()?, || name.to_string());
    let key_bytes = match stored.kind {
        Data::F16(_) | Data::Bf16(_) => size_of::<F16>(),
        _ => widened_bytes(&stored.kind),
    };
    check_fits(gpu, stored.len(), "keys", key_bytes).with_context(named)?;
    let results = stored.len() / row_len.max(1) as u64 * k as u64;
    check_fits(gpu, results, "indices", size_of::<u32>()).with_context(named)?;
    let indices = match stored.read()?.data {
        Data::F16(bits) => args.indices::<F16>(gpu, bytemuck::cast_slice(&bits), row_len)?,
        Data::Bf16(bits) => args.indices::<Bf16>(gpu, bytemuck::cast_slice(&bits), row_len)?,
        data => {
            let numbers = Numbers::new(data).with_context(named)?;
            with_numbers!(numbers, keys => args.indices(gpu, &keys, row_len)?)
        }
    };
    shape.push(k);
    let array = Array { shape, data: Data::U32(indices) };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

impl Args {
    fn indices<K: Key>(&self, gpu: &Gpu, keys: &[K], row_len: usize) -> Result<Vec<u32>> {
        let describe = if self.smallest { TopK::smallest } else { TopK::largest };
        let top = describe(self.k as u64).numpy_order().row_len(row_len.max(1) as u64);
        Ok(gpu.top_k(top, keys)?.1)
    }
}
