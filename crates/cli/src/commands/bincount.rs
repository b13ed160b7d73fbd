//! `vkprim bincount`

use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vkprim::{Bincount, BincountBuilder, Gpu, Number};

use super::numbers::{Numbers, widen};
use crate::device::Options;
use crate::npy::{self, Array, Data};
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
    /// Numbers to add in place of ones, in the values' shape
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
enum Summation {
    /// As a plain loop on the CPU does, bit for bit
    InputOrder,
    /// The same bits for any order of the input
    OrderFree,
}

/// The values, and what to do with them.
struct Job {
    gpu: Gpu,
    values: Vec<u32>,
    /// None if the output has no elements, which the library does not take.
    bincount: Option<BincountBuilder<u32>>,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let Array { mut shape, data } = npy::read(&args.values)?;
    let weights = args.weights.as_deref().map(|path| read_weights(path, &shape)).transpose()?;
    let named = || args.values.display().to_string();
    shape.pop().context("holds one number and no axis to count along").with_context(named)?;
    let (values, needed) = as_bins(data).with_context(named)?;
    let (bins, rows) = (args.bins.unwrap_or(needed), shape.iter().product::<usize>() as u64);
    let cure =
        if args.bins.is_some() { "give fewer" } else { "give --bins to ignore the large ones" };
    ensure!(
        bins <= NO_BIN.into(),
        "{bins} bins are more than the {NO_BIN} that there can be; {cure}"
    );
    let summation = match args.summation {
        Summation::InputOrder => vkprim::Summation::InputOrder,
        Summation::OrderFree => vkprim::Summation::OrderFree,
    };
    let bincount = Bincount::values(bins).rows(rows).summation(summation);
    let job =
        Job { gpu: options.open()?, values, bincount: (bins > 0 && rows > 0).then_some(bincount) };
    let (data, ignored) = job.run(weights)?;

    shape.push(usize::try_from(bins)?);
    let array = Array { shape, data };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])?;
    if ignored > 0 {
        let all = job.values.len();
        // The result is written, so a closed standard error is no failure.
        let _ = writeln!(stderr(), "vkprim: {ignored} of {all} values ignored, outside 0..{bins}");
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
                Ok((Data::I64(widen(counted.bins)), counted.ignored as usize))
            }
            Some(Numbers::U32(weights)) => self.add(&widen(weights), Data::I64),
            Some(Numbers::I32(weights)) => self.add(&widen(weights), Data::I64),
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
        let summed = self.gpu.bincount_weighted(bincount.weights(), &self.values, weights)?;
        Ok((data(summed.bins), summed.ignored as usize))
    }
}

/// Each value's bin, and the number of bins that would hold all but the negative values.
fn as_bins(data: Data) -> Result<(Vec<u32>, u64)> {
    fn convert<T: Copy + TryInto<u64>>(all: &[T]) -> (Vec<u32>, u64) {
        let natural = || all.iter().map(|&value| value.try_into().ok());
        let bins = natural().map(|value| value.and_then(|v| v.try_into().ok()).unwrap_or(NO_BIN));
        (bins.collect(), natural().flatten().max().map_or(0, |most| most.saturating_add(1)))
    }
    let name = data.type_name();
    Ok(match Numbers::new(data) {
        Ok(Numbers::U32(all)) => convert(&all),
        Ok(Numbers::I32(all)) => convert(&all),
        Ok(Numbers::U64(all)) => convert(&all),
        Ok(Numbers::I64(all)) => convert(&all),
        _ => bail!("the values are {name}; give integers"),
    })
}

fn read_weights(path: &Path, needs: &[usize]) -> Result<Numbers> {
    let (Array { shape, data }, name) = (npy::read(path)?, path.display());
    ensure!(shape == needs, "{name}: the weights have shape {shape:?} but the values {needs:?}");
    Numbers::new(data).context(name.to_string())
}
