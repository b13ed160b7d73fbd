//! `vkprim bincount`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use vkprim::{Bincount, BincountBuilder, Gpu, Number};

use super::limits::check_fits;
use super::numbers::{self, Numbers, widen};
use crate::device::Options;
use crate::npy::{self, Array, Data, Stored};
use crate::output::{self, Output};

/// Past every bin that a device can hold.
const NO_BIN: u32 = u32::MAX;

#[derive(clap::Args)]
pub struct Args {
    /// Integers. With several axes, each row along the last gets its own bins
    values: PathBuf,
    /// The file to write: int64, or the type of float or uint64 weights
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Numbers to add in place of ones, in the values' shape. With one more axis, each value has a
    /// row of them, and each bin a row of sums
    #[arg(long, value_name = "IN")]
    weights: Option<PathBuf>,
    /// Values outside 0..N are ignored [default: the largest value plus one]
    #[arg(long, value_name = "N")]
    bins: Option<u64>,
    /// How float weights are added
    #[arg(long, value_enum, default_value_t = Summation::InputOrder)]
    summation: Summation,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Summation {
    /// As a plain loop on the CPU does, bit for bit
    InputOrder,
    /// The same bits for any order of the input
    OrderFree,
}

/// The values, and what to do with them.
struct Job {
    gpu: Gpu,
    values: Vec<u32>,
    /// The weights of a value.
    width: u64,
    /// None if the output has no elements, which the library does not take.
    bincount: Option<BincountBuilder<u32>>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let stored = npy::open(&args.values)?;
    let mut shape = stored.shape().to_vec();
    let weights = args.weights.as_deref().map(|path| open_weights(path, &shape)).transpose()?;
    let named = || args.values.display().to_string();
    let width = weights.as_ref().and_then(|weights| weights.shape().get(shape.len()).copied());
    let each = width.unwrap_or(1) as u64;
    shape.pop().context("holds one number and no axis to count along").with_context(named)?;
    let (gpu, sum_bytes) = (options.open()?, weights.as_ref().map_or(4, |w| sum_bytes(&w.kind)));
    check_fits(&gpu, stored.len(), "values", sum_bytes).with_context(named)?;
    check_fits(&gpu, stored.len() * each, "weights", sum_bytes).with_context(named)?;

    let (values, needed) = as_bins(stored.read()?.data).with_context(named)?;
    let (bins, rows) = (args.bins.unwrap_or(needed), shape.iter().product::<usize>() as u64);
    let cure = match args.bins {
        Some(_) => "give fewer with --bins",
        None => "give --bins to ignore the large values",
    };
    ensure!(
        bins <= NO_BIN.into(),
        "{bins} bins are more than the {NO_BIN} that there can be; {cure}"
    );
    let all_bins = bins.saturating_mul(rows).saturating_mul(each);
    check_fits(&gpu, all_bins, "bins", sum_bytes).map_err(|error| anyhow!("{error}; {cure}"))?;
    let weights = weights.map(|stored| Numbers::new(stored.read()?.data)).transpose()?;
    let summation = match args.summation {
        Summation::InputOrder => vkprim::Summation::InputOrder,
        Summation::OrderFree => vkprim::Summation::OrderFree,
    };
    let bincount = match (values.len() as u64).checked_div(rows) {
        Some(row_len @ 1..) => Bincount::values(bins).row_len(row_len),
        // Rows with no values still have their bins.
        _ => Bincount::values(bins.saturating_mul(rows)),
    };
    let bincount = bincount.summation(summation);
    let job = Job { gpu, values, width: each, bincount: (all_bins > 0).then_some(bincount) };
    let (data, ignored) = job.run(weights).map_err(|error| match error.downcast_ref() {
        // The scratch grows with the bins and with the values.
        Some(vkprim::Error::LimitExceeded(_)) if all_bins > job.values.len() as u64 => {
            error.context(format!("{bins} bins are too many; {cure}"))
        }
        _ => error,
    })?;

    shape.push(usize::try_from(bins)?);
    shape.extend(width);
    let array = Array { shape, data };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])?;
    if ignored > 0 && each > 0 {
        let all = job.values.len();
        output::warn(format_args!("{ignored} of {all} values ignored, outside 0..{bins}"));
    }
    Ok(())
}

impl Job {
    fn run(&self, weights: Option<Numbers>) -> Result<(Data, usize)> {
        match weights {
            None => {
                let Some(bincount) = self.bincount.clone() else {
                    return Ok((Data::I64(Vec::new()), self.values.len()));
                };
                let counted = self.gpu.bincount(bincount, &self.values)?;
                Ok((Data::I64(widen(counted.bins)?), counted.ignored as usize))
            }
            Some(Numbers::U32(weights)) => self.add(&widen(weights)?, Data::I64),
            Some(Numbers::I32(weights)) => self.add(&widen(weights)?, Data::I64),
            Some(Numbers::I64(weights)) => self.add(&weights, Data::I64),
            Some(Numbers::U64(weights)) => self.add(&weights, Data::U64),
            Some(Numbers::F32(weights)) => self.add(&weights, Data::F32),
            Some(Numbers::F64(weights)) => self.add(&weights, Data::F64),
        }
    }

    fn add<W: Number>(&self, weights: &[W], data: fn(Vec<W>) -> Data) -> Result<(Data, usize)> {
        let Some(bincount) = self.bincount.clone() else {
            return Ok((data(Vec::new()), self.values.len()));
        };
        let summed = self.gpu.bincount_weighted(
            bincount.weights().width(self.width),
            &self.values,
            weights,
        )?;
        Ok((data(summed.bins), summed.ignored as usize))
    }
}

/// Each value's bin, and the number of bins that would hold all but the negative values.
fn as_bins(data: Data) -> Result<(Vec<u32>, u64)> {
    fn convert<T: Copy + TryInto<u64>>(all: &[T]) -> Result<(Vec<u32>, u64)> {
        let natural = || all.iter().map(|&value| value.try_into().ok());
        let bin = |value: Option<u64>| value.and_then(|v| v.try_into().ok()).unwrap_or(NO_BIN);
        let needed = natural().flatten().max().map_or(0, |most| most.saturating_add(1));
        Ok((numbers::convert(natural(), bin)?, needed))
    }
    match data {
        Data::Bool(all) | Data::U8(all) => convert(&all),
        Data::I8(all) => convert(&all),
        Data::U16(all) => convert(&all),
        Data::I16(all) => convert(&all),
        Data::U32(all) => convert(&all),
        Data::I32(all) => convert(&all),
        Data::U64(all) => convert(&all),
        Data::I64(all) => convert(&all),
        _ => bail!("the values are {}; give integers", data.type_name()),
    }
}

fn open_weights(path: &Path, needs: &[usize]) -> Result<Stored> {
    let (stored, name) = (npy::open(path)?, path.display());
    let shape = stored.shape();
    let fits = shape.starts_with(needs) && shape.len() <= needs.len() + 1;
    ensure!(fits, "{name}: the weights have shape {shape:?} but the values {needs:?}");
    // Refuses a type that cannot be added.
    Numbers::new(stored.kind.clone()).context(name.to_string())?;
    Ok(stored)
}

/// The size on the device of a weight of this kind, and of its bin.
fn sum_bytes(kind: &Data) -> usize {
    if matches!(kind, Data::F16(_) | Data::Bf16(_) | Data::F32(_)) { 4 } else { 8 }
}
