//! `vkprim gather` and `vkprim scatter`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vkprim::{Gather, Gpu, Scatter};

use super::limits::check_fits;
use super::numbers::{Numbers, convert, with_numbers};
use super::parts::Axis;
use crate::device::Options;
use crate::npy::{self, Array, Data};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Files {
    /// An array of any type
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Integers. As in NumPy, a negative one counts from the end
    indices: PathBuf,
    /// The file to write, of the input's type
    #[arg(short, value_name = "OUT")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct GatherArgs {
    #[command(flatten)]
    files: Files,
    /// Take along this axis, with indices of the input's shape but for that axis; -1 is the last
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    axis: Option<isize>,
}

#[derive(clap::Args)]
pub struct ScatterArgs {
    #[command(flatten)]
    files: Files,
    /// The length of the output's first axis. What no index names is zero [default: the largest
    /// index plus one]
    #[arg(long, value_name = "N")]
    len: Option<usize>,
}

/// A file of indices.
struct Indices<'a> {
    path: &'a Path,
    shape: Vec<usize>,
    all: Vec<i128>,
}

pub fn gather(GatherArgs { files, axis }: &GatherArgs, options: &Options) -> Result<()> {
    let gpu = &options.open()?;
    let (input, indices) = files.read(gpu)?;
    files.write(match axis {
        Some(axis) => take_along(gpu, input, &indices, *axis)?,
        None => take(gpu, &input, &indices)?,
    })
}

pub fn scatter(ScatterArgs { files, len }: &ScatterArgs, options: &Options) -> Result<()> {
    let gpu = &options.open()?;
    let (input, indices) = files.read(gpu)?;
    let Some(element_shape) = input.shape.strip_prefix(&indices.shape[..]) else {
        bail!(
            "the input's shape {:?} must start with that of the indices, {:?}",
            input.shape,
            indices.shape
        );
    };
    let past_largest = indices.all.iter().max().map_or(0, |&largest| (largest + 1).max(0));
    let len = len.unwrap_or(usize::try_from(past_largest).unwrap_or(usize::MAX));
    let element_bytes = bytes_in(element_shape, &input.data);
    // Each element of the output also takes a word of scratch.
    check_fits(gpu, len as u64, "results", element_bytes.max(4))?;
    let (order, mut moved) = (indices.within(len)?, convert(0..len * element_bytes, |_| 0u8)?);
    if element_bytes > 0 {
        let scatter = Scatter::values().width(element_bytes as u64);
        gpu.scatter(scatter, input.data.as_bytes(), &order, &mut moved)?;
    }
    files.write(Array {
        shape: [&[len], element_shape].concat(),
        data: input.data.with_bytes(&moved),
    })
}

/// NumPy's `take` along the first axis.
fn take(gpu: &Gpu, input: &Array, indices: &Indices) -> Result<Array> {
    let (&len, element_shape) =
        input.shape.split_first().context("the input holds one number and no axis to take from")?;
    let (order, element_bytes) = (indices.within(len)?, bytes_in(element_shape, &input.data));
    check_fits(gpu, order.len() as u64, "results", element_bytes.max(4))?;
    let gather = Gather::values().width(element_bytes as u64);
    let moved = match element_bytes {
        0 => Vec::new(),
        _ => gpu.gather_with(gather, input.data.as_bytes(), &order)?,
    };
    Ok(Array {
        shape: [&indices.shape, element_shape].concat(),
        data: input.data.with_bytes(&moved),
    })
}

/// NumPy's `take_along_axis`, without broadcasting.
fn take_along(gpu: &Gpu, input: Array, indices: &Indices, axis: isize) -> Result<Array> {
    let from = Axis::new(&input.shape, axis)?;
    let mut shape = input.shape.clone();
    shape[from.index] = indices.shape.get(from.index).copied().unwrap_or(0);
    ensure!(
        shape == indices.shape,
        "the indices' shape {:?} must be the input's, {:?}, on every axis but {}",
        indices.shape,
        input.shape,
        from.index
    );
    let to = Axis::new(&shape, axis)?;
    let (order, rows) =
        (to.to_rows(Data::U32(indices.within(from.len)?)), from.to_rows(input.data));
    check_fits(gpu, order.len() as u64, "results", rows.element_bytes().max(4))?;
    let gather = Gather::values().width(rows.element_bytes() as u64);
    let gather = gather.row_len(to.len.max(1) as u64).input_row_len(from.len.max(1) as u64);
    let order: Vec<u32> = bytemuck::pod_collect_to_vec(order.as_bytes());
    let moved = gpu.gather_with(gather, rows.as_bytes(), &order)?;
    Ok(Array { shape, data: to.back_from_rows(rows.with_bytes(&moved)) })
}

/// Of an array of this shape, with elements like those of `data`.
fn bytes_in(shape: &[usize], data: &Data) -> usize {
    shape.iter().fold(data.element_bytes(), |bytes, &len| bytes.saturating_mul(len))
}

impl Files {
    fn read(&self, gpu: &Gpu) -> Result<(Array, Indices<'_>)> {
        let (input, indices) = (npy::open(&self.input)?, npy::open(&self.indices)?);
        let named = || self.indices.display().to_string();
        check_fits(gpu, input.len(), "elements", input.kind.element_bytes())
            .with_context(|| self.input.display().to_string())?;
        check_fits(gpu, indices.len(), "indices", size_of::<u32>()).with_context(named)?;
        // NumPy would take booleans as a mask.
        let (kind, is_mask) = (indices.kind.type_name(), matches!(indices.kind, Data::Bool(_)));
        let (input, Array { shape, data }) = (input.read()?, indices.read()?);
        let all = match Numbers::new(data) {
            Ok(numbers) if !is_mask && !matches!(numbers, Numbers::F32(_) | Numbers::F64(_)) => {
                with_numbers!(numbers, all => convert(all, |index| index as i128))?
            }
            _ => bail!("{}: indices must be integers, not {kind}", named()),
        };
        Ok((input, Indices { path: &self.indices, shape, all }))
    }

    fn write(&self, array: Array) -> Result<()> {
        output::write_all([Output::new(&self.output, |out| npy::write(out, &array))])
    }
}

impl Indices<'_> {
    /// As places among `len` elements.
    fn within(&self, len: usize) -> Result<Vec<u32>> {
        let len = len as i128;
        if let Some(index) = self.all.iter().find(|index| !(-len..len).contains(index)) {
            bail!("{}: index {index} is not within {len} elements", self.path.display());
        }
        convert(&self.all, |index| index.rem_euclid(len) as u32)
    }
}
