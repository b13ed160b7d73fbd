//! `vkprim top-k`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use vkprim::{Bf16, F16, Gpu, Key, TopK};

use super::limits::check_fits;
use super::numbers::{Numbers, widened_bytes, with_numbers};
use super::parts::read_offsets;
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
    /// Integers, one more than there are segments: take K from each range between two, counted
    /// from its start
    #[arg(long, value_name = "OFFSETS")]
    segments: Option<PathBuf>,
    /// The keys are this field of a structured array
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let stored = npy::open_field(&args.keys, args.field.as_deref())?;
    let (k, name) = (args.k, args.keys.display());
    let mut shape = stored.shape().to_vec();
    let row_len = shape
        .pop()
        .with_context(|| format!("{name}: holds one number and no axis to take from"))?;
    let fits = k <= row_len || args.segments.is_some();
    ensure!(fits, "{name}: k is {k}, but a row has only {row_len} keys");
    let (gpu, named) = (&options.open()?, || name.to_string());
    let key_bytes = match stored.kind {
        Data::F16(_) | Data::Bf16(_) => size_of::<F16>(),
        _ => widened_bytes(&stored.kind),
    };
    check_fits(gpu, stored.len(), "keys", key_bytes).with_context(named)?;
    let offsets = args.segments.as_deref().map(|path| read_offsets(gpu, path, stored.shape()));
    let offsets = offsets.transpose()?;
    shape.extend(offsets.as_ref().map(|offsets| offsets.len() - 1));
    let parts = (row_len, offsets.as_deref());
    let results = (shape.iter().product::<usize>() as u64).saturating_mul(k as u64);
    check_fits(gpu, results, "indices", size_of::<u32>()).with_context(named)?;
    let indices = match stored.read()?.data {
        Data::F16(bits) => args.indices::<F16>(gpu, bytemuck::cast_slice(&bits), parts)?,
        Data::Bf16(bits) => args.indices::<Bf16>(gpu, bytemuck::cast_slice(&bits), parts)?,
        data => {
            let numbers = Numbers::new(data).with_context(named)?;
            with_numbers!(numbers, keys => args.indices(gpu, &keys, parts)?)
        }
    };
    shape.push(k);
    let array = Array { shape, data: Data::U32(indices) };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

impl Args {
    fn indices<K: Key>(
        &self,
        gpu: &Gpu,
        keys: &[K],
        (row_len, offsets): (usize, Option<&[u32]>),
    ) -> Result<Vec<u32>> {
        let describe = if self.smallest { TopK::smallest } else { TopK::largest };
        let top = describe(self.k as u64).numpy_order();
        Ok(match offsets {
            Some(offsets) => gpu.top_k_segments(top, keys, offsets)?.1,
            None => gpu.top_k(top.row_len(row_len.max(1) as u64), keys)?.1,
        })
    }
}
