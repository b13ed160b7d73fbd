//! `vkprim search`

use std::mem::discriminant;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use vkprim::{Gpu, Key, Search};

use super::limits::check_fits;
use super::numbers::{Numbers, convert, widen, widened_bytes, with_numbers};
use crate::device::Options;
use crate::npy::{self, Array, Data, Stored};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// In ascending order along the last axis, with any NaN last
    sorted: PathBuf,
    /// Numbers in any shape, or a row of them for each row of the keys. As in NumPy, -0 equals 0
    needles: PathBuf,
    /// The file to write: int64, in the needles' shape
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Put a needle after the keys that equal it
    #[arg(long)]
    right: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let (sorted, needles, gpu) =
        (npy::open(&args.sorted)?, npy::open(&args.needles)?, &options.open()?);
    let rows = row_lens(sorted.shape(), needles.shape());
    let job = Job { args, gpu, rows: rows.with_context(|| args.sorted.display().to_string())? };
    let (key_bytes, shape) = (common_bytes(&sorted.kind, &needles.kind), needles.shape().to_vec());
    for (stored, path) in [(&sorted, &args.sorted), (&needles, &args.needles)] {
        check_fits(gpu, stored.len(), "keys", key_bytes)
            .with_context(|| path.display().to_string())?;
    }
    let (sorted, needles) = (read(sorted, &args.sorted)?, read(needles, &args.needles)?);
    use Numbers::{F32, F64, I32, I64, U32, U64};
    // Two types meet in one that holds both, as far as there is one.
    let places = match (sorted, needles) {
        (U32(sorted), U32(needles)) => job.search(&sorted, &needles),
        (I32(sorted), I32(needles)) => job.search(&sorted, &needles),
        (F32(sorted), F32(needles)) => job.search(&sorted, &needles),
        (sorted @ (F32(_) | F64(_)), needles) | (sorted, needles @ (F32(_) | F64(_))) => {
            job.search(&floats(sorted)?, &floats(needles)?)
        }
        (U64(sorted), needles) => job.among::<u64>(&sorted, &integers(needles)?),
        (I64(sorted), needles) => job.among::<i64>(&sorted, &integers(needles)?),
        (U32(sorted), needles) => job.among::<i64>(&widen(sorted)?, &integers(needles)?),
        (I32(sorted), needles) => job.among::<i64>(&widen(sorted)?, &integers(needles)?),
    }?;
    let array = Array { shape, data: Data::I64(widen(places)?) };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

/// Of the type in which keys and needles of these kinds are compared.
fn common_bytes(sorted: &Data, needles: &Data) -> usize {
    let widened = |kind: &Data| Numbers::new(kind.clone()).ok().as_ref().map(discriminant);
    if widened(sorted) == widened(needles) { widened_bytes(sorted) } else { size_of::<f64>() }
}

fn read(stored: Stored, path: &Path) -> Result<Numbers> {
    Numbers::new(stored.read()?.data).with_context(|| path.display().to_string())
}

#[allow(clippy::unnecessary_cast, reason = "one of the types is f64")]
fn floats(numbers: Numbers) -> Result<Vec<f64>> {
    with_numbers!(numbers, all => convert(all, |number| number as f64))
}

fn integers(numbers: Numbers) -> Result<Vec<i128>> {
    with_numbers!(numbers, all => convert(all, |number| number as i128))
}

/// Of the keys and of the needles, if the keys have rows.
fn row_lens(sorted: &[usize], needles: &[usize]) -> Result<Option<[usize; 2]>> {
    match (sorted, needles) {
        ([], _) => bail!("the sorted keys are one number, and no list"),
        ([_], _) => Ok(None),
        ([rows @ .., keys], [same @ .., needles]) if rows == same => Ok(Some([*keys, *needles])),
        _ => bail!("keys of shape {sorted:?} need a row of needles for each row, not {needles:?}"),
    }
}

struct Job<'a> {
    args: &'a Args,
    gpu: &'a Gpu,
    rows: Option<[usize; 2]>,
}

impl Job<'_> {
    fn search<K: Key>(&self, sorted: &[K], needles: &[K]) -> Result<Vec<u32>> {
        let search = if self.args.right { Search::keys().right() } else { Search::keys() };
        let search = match self.rows {
            Some([keys, needles]) if keys > 0 => {
                search.row_lens(keys as u64, needles.max(1) as u64)
            }
            _ => search,
        };
        let places = self.gpu.search(search.numpy_order(), sorted, needles);
        places.with_context(|| self.args.sorted.display().to_string())
    }

    /// For needles that `K` may not hold. Those go before or after all keys.
    fn among<K: Key + TryFrom<i128>>(&self, sorted: &[K], needles: &[i128]) -> Result<Vec<u32>> {
        let held = convert(needles, |&needle| K::try_from(needle).unwrap_or(K::zeroed()))?;
        let places = self.search(sorted, &held)?.into_iter().zip(needles);
        convert(places, |(place, &needle)| match K::try_from(needle) {
            Ok(_) => place,
            Err(_) if needle < 0 => 0,
            Err(_) => self.rows.map_or(sorted.len(), |[keys, _]| keys) as u32,
        })
    }
}
