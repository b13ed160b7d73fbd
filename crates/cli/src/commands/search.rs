//! `vkprim search`

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vkprim::{Gpu, Key, Search};

use super::limits::check_fits;
use super::numbers::{Numbers, convert, widen, widened_bytes, with_numbers};
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A list in ascending order, with any NaN last
    sorted: PathBuf,
    /// Numbers in any shape. As in NumPy, -0 equals 0
    needles: PathBuf,
    /// The file to write: int64, in the needles' shape
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Put a needle after the keys that equal it
    #[arg(long)]
    right: bool,
}

pub fn run(args: &Args, options: &Options) -> Result<()> {
    let gpu = &options.open()?;
    let ((sorted_shape, sorted), (shape, needles)) =
        (read(gpu, &args.sorted)?, read(gpu, &args.needles)?);
    ensure!(
        sorted_shape.len() == 1,
        "{}: the sorted keys must be a list, not {sorted_shape:?}",
        args.sorted.display()
    );
    use Numbers::{F32, F64, I32, I64, U32, U64};
    // Two types meet in one that holds both, as far as there is one.
    let places = match (sorted, needles) {
        (U32(sorted), U32(needles)) => args.search(gpu, &sorted, &needles, Ord::cmp),
        (I32(sorted), I32(needles)) => args.search(gpu, &sorted, &needles, Ord::cmp),
        (F32(sorted), F32(needles)) => args.search(gpu, &sorted, &needles, f32::total_cmp),
        (sorted @ (F32(_) | F64(_)), needles) | (sorted, needles @ (F32(_) | F64(_))) => {
            args.search(gpu, &floats(sorted)?, &floats(needles)?, f64::total_cmp)
        }
        (U64(sorted), needles) => args.among::<u64>(gpu, &sorted, &integers(needles)?),
        (I64(sorted), needles) => args.among::<i64>(gpu, &sorted, &integers(needles)?),
        (U32(sorted), needles) => args.among::<i64>(gpu, &widen(sorted)?, &integers(needles)?),
        (I32(sorted), needles) => args.among::<i64>(gpu, &widen(sorted)?, &integers(needles)?),
    }?;
    let array = Array { shape, data: Data::I64(widen(places)?) };
    output::write_all([Output::new(&args.output, |out| npy::write(out, &array))])
}

fn read(gpu: &Gpu, path: &Path) -> Result<(Vec<usize>, Numbers)> {
    let (stored, named) = (npy::open(path)?, || path.display().to_string());
    check_fits(gpu, stored.len(), "keys", widened_bytes(&stored.kind)).with_context(named)?;
    let Array { shape, data } = stored.read()?;
    Ok((shape, Numbers::new(data).with_context(named)?.canonical()))
}

#[allow(clippy::unnecessary_cast, reason = "one of the types is f64")]
fn floats(numbers: Numbers) -> Result<Vec<f64>> {
    // Widening need not keep the bits of a NaN.
    let one = |x: f64| if x.is_nan() { f64::NAN.abs() } else { x };
    with_numbers!(numbers, all => convert(all, |number| one(number as f64)))
}

fn integers(numbers: Numbers) -> Result<Vec<i128>> {
    with_numbers!(numbers, all => convert(all, |number| number as i128))
}

impl Args {
    fn search<K: Key>(
        &self,
        gpu: &Gpu,
        sorted: &[K],
        needles: &[K],
        order: fn(&K, &K) -> Ordering,
    ) -> Result<Vec<u32>> {
        if let Some(at) = sorted.windows(2).position(|pair| order(&pair[0], &pair[1]).is_gt()) {
            bail!(
                "{}: the keys are not sorted: number {at} is greater than the next",
                self.sorted.display()
            );
        }
        let search = if self.right { Search::keys().right() } else { Search::keys() };
        Ok(gpu.search(search, sorted, needles)?)
    }

    /// For needles that `K` may not hold. Those go before or after all keys.
    fn among<K: Key + Ord + TryFrom<i128>>(
        &self,
        gpu: &Gpu,
        sorted: &[K],
        needles: &[i128],
    ) -> Result<Vec<u32>> {
        let held = convert(needles, |&needle| K::try_from(needle).unwrap_or(K::zeroed()))?;
        let places = self.search(gpu, sorted, &held, Ord::cmp)?.into_iter().zip(needles);
        convert(places, |(place, &needle)| match K::try_from(needle) {
            Ok(_) => place,
            Err(_) if needle < 0 => 0,
            Err(_) => sorted.len() as u32,
        })
    }
}
