//! `vkprim sort` and `vkprim grade`

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vkprim::{Algorithm, Bf16, F16, Gpu, Sorting};

use super::key_range::KeyRange;
use super::limits::check_fits;
use super::numbers::widened_bytes;
use super::parts::read_offsets;
use crate::device::Options;
use crate::npy::{self, Array, Data, Stored};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct GradeArgs {
    /// Integers, floats or booleans. As in NumPy, -0 ties with 0 and every NaN goes last
    keys: PathBuf,
    /// The file to write
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
    /// Put the greatest key first; equal keys still keep their order
    #[arg(long)]
    descending: bool,
    /// Compare only these bits of the key's order-preserving unsigned encoding
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    bits: Option<Range<u32>>,
    /// Compare keys as if clamped to this range, both ends included; a narrow one takes fewer
    /// passes
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    range: Option<KeyRange>,
    /// Integers, one more than there are segments: sort each range between two on its own
    #[arg(long, value_name = "OFFSETS")]
    segments: Option<PathBuf>,
    /// The keys are this field of a structured array. A sort moves whole records, and keeps the
    /// order of those whose keys are equal
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
}

#[derive(clap::Args)]
pub struct SortArgs {
    #[command(flatten)]
    common: GradeArgs,
    /// Values of any type, in the keys' shape, to move with them
    #[arg(long, value_name = "IN", requires = "values_out")]
    values: Option<PathBuf>,
    /// The file to write the values to
    #[arg(long, value_name = "OUT", requires = "values")]
    values_out: Option<PathBuf>,
    /// The algorithm; all give the same result
    #[arg(long, value_enum, default_value_t)]
    algorithm: Choice,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Choice {
    #[default]
    Auto,
    Radix,
    Quicksort,
    Enumeration,
}

impl From<Choice> for Algorithm {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Auto => Self::Auto,
            Choice::Radix => Self::Radix,
            Choice::Quicksort => Self::Quicksort,
            Choice::Enumeration => Self::Enumeration,
        }
    }
}

pub(super) fn parse_bits(text: &str) -> Result<Range<u32>, &'static str> {
    let range =
        text.split_once("..").and_then(|(low, high)| Some(low.parse().ok()?..high.parse().ok()?));
    range
        .filter(|range| range.start <= range.end)
        .ok_or("write two bit numbers in order, such as 0..16")
}

/// Evaluates `$body` with `$keys` as a `&mut` slice of a type that the library sorts, and with
/// `$sorting` narrowed to the `$range`, if there is one.
macro_rules! with_keys {
    ($data:expr, $range:expr, $sorting:ident, $keys:ident => $body:expr) => {{
        let type_name = $data.type_name();
        macro_rules! sorted_as {
            ($key:ty, $all:expr) => {{
                let $keys: &mut [$key] = bytemuck::cast_slice_mut($all);
                match $range {
                    Some(range) => {
                        let $sorting = $sorting.key_range(range.of::<$key>(type_name)?);
                        $body
                    }
                    None => $body,
                }
            }};
        }
        match $data {
            Data::Bool(all) | Data::U8(all) => sorted_as!(u8, all),
            Data::I8(all) => sorted_as!(i8, all),
            Data::U16(all) => sorted_as!(u16, all),
            Data::I16(all) => sorted_as!(i16, all),
            Data::F16(all) => sorted_as!(F16, all),
            Data::Bf16(all) => sorted_as!(Bf16, all),
            Data::U32(all) => sorted_as!(u32, all),
            Data::I32(all) => sorted_as!(i32, all),
            Data::F32(all) => sorted_as!(f32, all),
            Data::U64(all) => sorted_as!(u64, all),
            Data::I64(all) => sorted_as!(i64, all),
            Data::F64(all) => sorted_as!(f64, all),
            Data::C64(_) | Data::C128(_) => {
                bail!("the keys are {type_name}, which has no order; give real keys")
            }
        }
    }};
}

pub fn grade(args: &GradeArgs, options: &Options) -> Result<()> {
    let (stored, gpu) = (args.open_keys()?, options.open()?);
    let offsets = args.check(&gpu, &stored)?;
    let Array { shape, mut data } = stored.read()?;
    let sorting = args.sorting(&gpu, &shape, offsets.as_deref());
    let order = with_keys!(&mut data, &args.range, sorting, keys => sorting.grade(keys)?);
    output::write_all([file(&args.output, &Array { shape, data: Data::U32(order) })])
}

pub fn sort(args: &SortArgs, options: &Options) -> Result<()> {
    let (common, stored) = (&args.common, args.common.open_keys()?);
    let values = args.values.as_deref().map(|path| open_values(path, &stored)).transpose()?;
    let gpu = options.open()?;
    let offsets = common.check(&gpu, &stored)?;
    let (mut keys, mut records) = stored.read_with_records()?;
    let mut values = values.map(Stored::read).transpose()?;
    let sorting = common.sorting(&gpu, &keys.shape, offsets.as_deref());
    let sorting = sorting.algorithm(args.algorithm.into());
    let is_alone = values.is_none() && records.is_none();
    // Values and records of any size follow their indices.
    let order = with_keys!(&mut keys.data, &common.range, sorting, keys => {
        let (sorted, order) = match is_alone {
            true => (sorting.keys(keys)?, Vec::new()),
            false => sorting.pairs(keys, &Vec::from_iter(0..keys.len() as u32))?,
        };
        keys.copy_from_slice(&sorted);
        order
    });
    let order = || order.iter().map(|&index| index as usize);
    values.iter_mut().for_each(|values| values.data = values.data.gather(order()));
    records.iter_mut().for_each(|records| records.reorder(order()));
    let sorted = match &records {
        Some(records) => Output::new(&common.output, |out| npy::write_records(out, records)),
        None => file(&common.output, &keys),
    };
    let values = args.values_out.as_deref().zip(values.as_ref());
    output::write_all([sorted].into_iter().chain(values.map(|(path, array)| file(path, array))))
}

impl GradeArgs {
    fn open_keys(&self) -> Result<Stored> {
        let (keys, name) =
            (npy::open_field(&self.keys, self.field.as_deref())?, self.keys.display());
        ensure!(!keys.shape().is_empty(), "{name}: holds one number and no axis to sort along");
        Ok(keys)
    }

    /// Refuses more `keys` than the device takes, and gives the offsets of their segments.
    fn check(&self, gpu: &Gpu, keys: &Stored) -> Result<Option<Vec<u32>>> {
        check_fits(gpu, keys.len(), "keys", widened_bytes(&keys.kind))
            .with_context(|| self.keys.display().to_string())?;
        self.segments.as_deref().map(|path| read_offsets(gpu, path, keys.shape())).transpose()
    }

    fn sorting<'a>(
        &self,
        gpu: &'a Gpu,
        shape: &[usize],
        offsets: Option<&'a [u32]>,
    ) -> Sorting<'a> {
        let sorting = self.bits.iter().cloned().fold(gpu.sorting().numpy_order(), Sorting::bits);
        let sorting = if self.descending { sorting.descending() } else { sorting };
        match shape {
            [leading @ .., row @ (1..)] if leading.iter().any(|&len| len > 1) => {
                sorting.row_len(*row as u64)
            }
            _ => offsets.into_iter().fold(sorting, Sorting::segments),
        }
    }
}

fn open_values(path: &Path, keys: &Stored) -> Result<Stored> {
    let (values, name) = (npy::open(path)?, path.display());
    let (has, needs) = (values.shape(), keys.shape());
    ensure!(has == needs, "{name}: the values have shape {has:?} but the keys {needs:?}");
    Ok(values)
}

fn file<'a>(path: &'a Path, array: &'a Array) -> Output<'a> {
    Output::new(path, move |out| npy::write(out, array))
}
