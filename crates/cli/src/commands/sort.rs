//! `vkprim sort` and `vkprim grade`

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use vkprim::{Algorithm, Gpu, HostKey, Sorting};

use super::key_range::{Bounds, KeyRange, mirror_negatives};
use super::parts::read_offsets;
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct GradeArgs {
    /// Integers, floats or booleans. Floats order as -NaN < -inf < -0 < +0 < inf < NaN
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
enum Choice {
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

fn parse_bits(text: &str) -> Result<Range<u32>, &'static str> {
    let range =
        text.split_once("..").and_then(|(low, high)| Some(low.parse().ok()?..high.parse().ok()?));
    range
        .filter(|range| range.start <= range.end)
        .ok_or("write two bit numbers in order, such as 0..16")
}

/// Runs `$body` with `$keys` as the `&mut Vec` of a type that the library sorts.
macro_rules! with_keys {
    ($data:expr, $keys:ident => $body:expr) => {
        match $data {
            Data::Bool($keys) | Data::U8($keys) => $body,
            Data::I8($keys) => $body,
            Data::U16($keys) => $body,
            Data::I16($keys) => $body,
            Data::U32($keys) => $body,
            Data::I32($keys) => $body,
            Data::F32($keys) => $body,
            Data::U64($keys) => $body,
            Data::I64($keys) => $body,
            Data::F64($keys) => $body,
            Data::F16(bits) => {
                let $keys = &mut mirror_negatives(bytemuck::cast_slice(bits));
                let result = $body;
                *bits = bytemuck::cast_vec(mirror_negatives($keys));
                result
            }
            data @ (Data::C64(_) | Data::C128(_)) => {
                bail!("the keys are {}, which has no order; give real keys", data.type_name())
            }
        }
    };
}

pub fn grade(args: &GradeArgs, options: &Options) -> Result<()> {
    let mut keys = read_keys(&args.keys)?;
    let offsets = args.offsets(&keys)?;
    let gpu = options.open()?;
    let sorting = args.sorting(&gpu, &keys.shape, offsets.as_deref());
    let bounds = Bounds::new(args.range.as_ref(), &keys.data);
    let order =
        with_keys!(&mut keys.data, keys => sorting.key_range(bounds.range(keys)?).grade(keys))?;
    let order = Array { shape: keys.shape, data: Data::U32(order) };
    output::write_all([file(&args.output, &order)])
}

pub fn sort(args: &SortArgs, options: &Options) -> Result<()> {
    let mut keys = read_keys(&args.common.keys)?;
    let mut values = args.values.as_deref().map(|path| read_values(path, &keys)).transpose()?;
    let offsets = args.common.offsets(&keys)?;
    let gpu = options.open()?;
    let sorting = args.common.sorting(&gpu, &keys.shape, offsets.as_deref());
    let sorting = sorting.algorithm(args.algorithm.into());
    let bounds = Bounds::new(args.common.range.as_ref(), &keys.data);
    with_keys!(&mut keys.data, keys => {
        let sorting = sorting.key_range(bounds.range(keys)?);
        match &mut values {
            Some(values) => sort_pairs(&sorting, keys, &mut values.data),
            None => sorting.keys(keys).map(|sorted| *keys = sorted).map_err(Into::into),
        }
    })?;
    let values = args.values_out.as_deref().zip(values.as_ref());
    let files = [(args.common.output.as_path(), &keys)].into_iter().chain(values);
    output::write_all(files.map(|(path, array)| file(path, array)))
}

impl GradeArgs {
    fn offsets(&self, keys: &Array) -> Result<Option<Vec<u32>>> {
        self.segments.as_deref().map(|path| read_offsets(path, &keys.shape)).transpose()
    }

    fn sorting<'a>(
        &self,
        gpu: &'a Gpu,
        shape: &[usize],
        offsets: Option<&'a [u32]>,
    ) -> Sorting<'a> {
        let sorting = self.bits.iter().cloned().fold(gpu.sorting(), Sorting::bits);
        let sorting = if self.descending { sorting.descending() } else { sorting };
        match shape {
            [leading @ .., row @ (1..)] if leading.iter().any(|&len| len > 1) => {
                sorting.row_len(*row as u64)
            }
            _ => offsets.into_iter().fold(sorting, Sorting::segments),
        }
    }
}

fn read_keys(path: &Path) -> Result<Array> {
    let keys = npy::read(path)?;
    ensure!(
        !keys.shape.is_empty(),
        "{}: holds one number and no axis to sort along",
        path.display()
    );
    Ok(keys)
}

fn read_values(path: &Path, keys: &Array) -> Result<Array> {
    let values = npy::read(path)?;
    let (has, needs) = (&values.shape, &keys.shape);
    ensure!(
        has == needs,
        "{}: the values have shape {has:?} but the keys {needs:?}",
        path.display()
    );
    Ok(values)
}

fn file<'a>(path: &'a Path, array: &'a Array) -> Output<'a> {
    Output::new(path, move |out| npy::write(out, array))
}

fn sort_pairs<K: HostKey>(
    sorting: &Sorting<K>,
    keys: &mut Vec<K>,
    values: &mut Data,
) -> Result<()> {
    /// The GPU moves values of 4 and 8 bytes. Others follow their indices.
    fn by_index<K: HostKey, V: Pod>(
        sorting: &Sorting<K>,
        keys: &mut Vec<K>,
        values: &mut Vec<V>,
    ) -> Result<()> {
        let count = u32::try_from(values.len()).context("too many values for 32-bit indices")?;
        let order;
        (*keys, order) = sorting.pairs(keys, &(0..count).collect::<Vec<_>>())?;
        *values = order.iter().map(|&index| values[index as usize]).collect();
        Ok(())
    }
    fn direct<K: HostKey, V: Pod>(
        sorting: &Sorting<K>,
        keys: &mut Vec<K>,
        values: &mut [V],
    ) -> Result<()> {
        let moved;
        (*keys, moved) = sorting.pairs(keys, values)?;
        values.copy_from_slice(&moved);
        Ok(())
    }
    use bytemuck::cast_slice_mut as bits;
    match values {
        Data::Bool(values) | Data::U8(values) => by_index(sorting, keys, values),
        Data::I8(values) => by_index(sorting, keys, values),
        Data::U16(values) | Data::F16(values) => by_index(sorting, keys, values),
        Data::I16(values) => by_index(sorting, keys, values),
        Data::C128(values) => by_index(sorting, keys, values),
        Data::U32(values) => direct(sorting, keys, values),
        Data::I32(values) => direct::<K, u32>(sorting, keys, bits(values)),
        Data::F32(values) => direct::<K, u32>(sorting, keys, bits(values)),
        Data::U64(values) => direct::<K, [u32; 2]>(sorting, keys, bits(values)),
        Data::I64(values) => direct::<K, [u32; 2]>(sorting, keys, bits(values)),
        Data::F64(values) => direct::<K, [u32; 2]>(sorting, keys, bits(values)),
        Data::C64(values) => direct::<K, [u32; 2]>(sorting, keys, bits(values)),
    }
}
