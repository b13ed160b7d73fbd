//! `--axis` and `--segments`: the parts of an array that a command treats each on its own.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use vkprim::Gpu;

use super::limits::check_fits;
use crate::npy::{self, Array, Data};

#[derive(clap::Args)]
pub struct Args {
    /// Work along this axis; -1 is the last
    #[arg(long, value_name = "A", allow_negative_numbers = true, conflicts_with = "segments")]
    axis: Option<isize>,
    /// Integers, one more than there are segments: take each range between two on its own
    #[arg(long, value_name = "OFFSETS")]
    segments: Option<PathBuf>,
}

pub enum Parts {
    Whole,
    Axis(Axis),
    Segments(Vec<u32>),
}

/// One axis of an array, as its length and the products of those before and after it.
#[derive(Clone, Copy)]
pub struct Axis {
    pub index: usize,
    pub len: usize,
    before: usize,
    after: usize,
}

impl Args {
    pub fn is_given(&self) -> bool {
        self.axis.is_some() || self.segments.is_some()
    }

    /// As [`Args::of`], but an array of several axes may have segments: those of its first axis.
    pub fn of_first_axis(&self, gpu: &Gpu, shape: &[usize]) -> Result<Parts> {
        self.of(gpu, if self.segments.is_some() { &shape[..shape.len().min(1)] } else { shape })
    }

    pub fn of(&self, gpu: &Gpu, shape: &[usize]) -> Result<Parts> {
        if let Some(path) = &self.segments {
            return read_offsets(gpu, path, shape).map(Parts::Segments);
        }
        self.axis.map_or(Ok(Parts::Whole), |axis| Axis::new(shape, axis).map(Parts::Axis))
    }
}

impl Axis {
    /// A negative `axis` counts from the last.
    pub fn new(shape: &[usize], axis: isize) -> Result<Self> {
        let index =
            if axis < 0 { shape.len().checked_add_signed(axis) } else { Some(axis as usize) };
        let index = index.filter(|&index| index < shape.len());
        let index =
            index.with_context(|| format!("an array of shape {shape:?} has no axis {axis}"))?;
        let product =
            |lens: &[usize]| lens.iter().fold(1usize, |all, &len| all.saturating_mul(len));
        let (before, after) = (product(&shape[..index]), product(&shape[index + 1..]));
        Ok(Self { index, len: shape[index], before, after })
    }

    /// The lines along it.
    pub fn lines(self) -> usize {
        self.before.saturating_mul(self.after)
    }

    /// The data with each line along the axis as a row.
    pub fn to_rows(self, data: Data) -> Data {
        transposed(data, self.len, self.after)
    }

    /// The reverse of [`Axis::to_rows`].
    pub fn back_from_rows(self, data: Data) -> Data {
        transposed(data, self.after, self.len)
    }
}

/// Each block of `rows` by `columns`, transposed.
fn transposed(data: Data, rows: usize, columns: usize) -> Data {
    if rows == 1 || columns == 1 {
        return data;
    }
    data.gather((0..data.len()).map(|to| {
        let within = to % (rows * columns);
        to - within + within % rows * columns + within / rows
    }))
}

pub fn read_offsets(gpu: &Gpu, path: &Path, of_shape: &[usize]) -> Result<Vec<u32>> {
    fn narrow<T: Copy + Display + TryInto<u32>>(offsets: &[T]) -> Result<Vec<u32>> {
        let one = |&offset: &T| {
            offset.try_into().ok().with_context(|| format!("{offset} is not an offset"))
        };
        offsets.iter().map(one).collect()
    }
    ensure!(of_shape.len() == 1, "--segments needs an array of one dimension, not {of_shape:?}");
    let (stored, named) = (npy::open(path)?, || path.display().to_string());
    check_fits(gpu, stored.len(), "offsets", size_of::<u32>()).with_context(named)?;
    let Array { shape, data } = stored.read()?;
    let offsets = match &data {
        _ if !matches!(shape[..], [(1..)]) => {
            Err(anyhow!("offsets must be a list with at least one entry"))
        }
        Data::U8(offsets) => narrow(offsets),
        Data::I8(offsets) => narrow(offsets),
        Data::U16(offsets) => narrow(offsets),
        Data::I16(offsets) => narrow(offsets),
        Data::U32(offsets) => narrow(offsets),
        Data::I32(offsets) => narrow(offsets),
        Data::U64(offsets) => narrow(offsets),
        Data::I64(offsets) => narrow(offsets),
        _ => Err(anyhow!("offsets must be integers, not {}", data.type_name())),
    };
    offsets.with_context(named)
}
