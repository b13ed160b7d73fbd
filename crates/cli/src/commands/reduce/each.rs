//! A result for each line along an axis, or for each segment, as an array.

use anyhow::{Result, bail};
use bytemuck::Pod;
use serde_json::Value;
use vkprim::{Gpu, Reduce, Reducible};

use super::{Json, Op};
use crate::commands::limits::{check_adds_float64, check_fits};
use crate::commands::numbers::{Numbers, convert, with_numbers};
use crate::commands::parts::Parts;
use crate::npy::{Array, Data};

/// The bytes of the widest result.
const RESULT_BYTES: usize = 8;

pub fn reduce(
    gpu: &Gpu,
    Array { mut shape, mut data }: Array,
    parts: Parts,
    op: Op,
) -> Result<Array> {
    let offsets = match parts {
        Parts::Whole => {
            shape.clear();
            vec![0, data.len() as u32]
        }
        Parts::Axis(axis) => {
            check_fits(gpu, axis.lines() as u64, "results", RESULT_BYTES)?;
            shape.remove(axis.index);
            data = axis.to_rows(data);
            convert(0..=axis.lines(), |line| (line * axis.len) as u32)?
        }
        Parts::Segments(offsets) => {
            shape = vec![offsets.len() - 1];
            offsets
        }
    };
    let (job, numbers) = (Job { gpu, offsets: &offsets }, Numbers::new(data.clone())?);
    let data = match op {
        Op::Sum | Op::Mean => job.add(&numbers, op == Op::Mean, matches!(data, Data::Bool(_)))?,
        Op::Min | Op::Max => {
            data.gather(job.find(&numbers, op == Op::Min)?.into_iter().map(|at| at as usize))
        }
        Op::Argmin | Op::Argmax => {
            let found = job.find(&numbers, op == Op::Argmin)?.into_iter().zip(&offsets);
            Data::I64(convert(found, |(index, first)| (index - first).into())?)
        }
    };
    Ok(Array { shape, data })
}

struct Job<'a> {
    gpu: &'a Gpu,
    offsets: &'a [u32],
}

impl Job<'_> {
    fn add(&self, numbers: &Numbers, mean: bool, is_boolean: bool) -> Result<Data> {
        let Self { gpu, offsets } = *self;
        let means = |sums: Vec<i128>| {
            let mean = |(sum, ends): (i128, &[u32])| sum as f64 / f64::from(ends[1] - ends[0]);
            convert(sums.into_iter().zip(offsets.windows(2)), mean).map(Data::F64)
        };
        if matches!(numbers, Numbers::F64(_)) {
            check_adds_float64(gpu)?;
        }
        Ok(match numbers {
            Numbers::U32(all) if mean => means(self.sums::<u32, _>(all, 0)?)?,
            Numbers::I32(all) if mean => means(self.sums::<i32, _>(all, 0)?)?,
            Numbers::U64(all) if mean => means(self.exact_sums::<u32, _>(all)?)?,
            Numbers::I64(all) if mean => means(self.exact_sums::<i32, _>(all)?)?,
            Numbers::F32(all) if mean => {
                Data::F32(gpu.reduce_segments(Reduce::mean(), all, offsets)?)
            }
            Numbers::F64(all) if mean => {
                Data::F64(gpu.reduce_segments(Reduce::mean(), all, offsets)?)
            }
            Numbers::U32(all) if is_boolean => {
                Data::I64(convert(self.sums::<u32, _>(all, 0)?, |sum| sum as i64)?)
            }
            Numbers::U32(all) => {
                Data::U64(gpu.reduce_segments(Reduce::wide_sum(), all, offsets)?)
            }
            Numbers::I32(all) => {
                Data::I64(gpu.reduce_segments(Reduce::wide_sum(), all, offsets)?)
            }
            Numbers::U64(all) => Data::U64(gpu.reduce_segments(Reduce::sum(), all, offsets)?),
            Numbers::I64(all) => Data::I64(gpu.reduce_segments(Reduce::sum(), all, offsets)?),
            Numbers::F32(all) => Data::F32(gpu.reduce_segments(Reduce::sum(), all, offsets)?),
            Numbers::F64(all) => Data::F64(gpu.reduce_segments(Reduce::sum(), all, offsets)?),
        })
    }

    /// Of the `Word` at byte `offset` of each element.
    fn sums<Word: Reducible<Wide: Into<i128>>, T: Pod>(
        &self,
        input: &[T],
        offset: usize,
    ) -> Result<Vec<i128>> {
        let sum = Reduce::wide_sum::<Word>().field_of(offset);
        convert(self.gpu.reduce_segments(sum, input, self.offsets)?, Into::into)
    }

    /// Adds the halves of 64-bit integers apart. `High` is the type of the upper one, with the
    /// sign.
    fn exact_sums<High: Reducible<Wide: Into<i128>>, T: Pod>(
        &self,
        input: &[T],
    ) -> Result<Vec<i128>> {
        let (lows, highs) = (self.sums::<u32, T>(input, 0)?, self.sums::<High, T>(input, 4)?);
        convert(lows.into_iter().zip(highs), |(low, high)| (high << 32) + low)
    }

    /// The index of each part's extreme, counted from the start of the input.
    fn find(&self, numbers: &Numbers, least: bool) -> Result<Vec<u32>> {
        let found = with_numbers!(numbers, all => {
            let reduce = if least { Reduce::argmin() } else { Reduce::argmax() };
            self.gpu.reduce_segments(reduce.absolute(), all, self.offsets)?
        });
        if let Some(part) = found.iter().position(|&index| index == u32::MAX) {
            bail!("part {part} is empty or all NaN, and so has no minimum or maximum");
        }
        Ok(found)
    }
}

/// As lists within lists.
pub fn json(Array { shape, data }: Array) -> Result<Value> {
    fn nest(shape: &[usize], values: &mut impl Iterator<Item = Value>) -> Value {
        match shape {
            [] => values.next().unwrap_or_default(),
            [len, inner @ ..] => (0..*len).map(|_| nest(inner, values)).collect(),
        }
    }
    let numbers = Numbers::new(data)?;
    Ok(with_numbers!(numbers, all => nest(&shape, &mut all.into_iter().map(Json::json))))
}
