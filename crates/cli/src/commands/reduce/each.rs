//! A result for each line along an axis, or for each segment, as an array.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use half::{bf16, f16};
use vkprim::{Gpu, Reduce, ReduceBuilder, Reducible};

use super::{NO_EXTREME, NO_INDEX, Op};
use crate::commands::limits::check_adds_float64;
use crate::commands::numbers::{Numbers, convert, with_numbers};
use crate::commands::parts::Parts;
use crate::npy::{Array, Data};

/// For an input of this `shape`.
pub fn result_shape(shape: &[usize], parts: &Parts) -> Vec<usize> {
    match parts {
        Parts::Whole => Vec::new(),
        Parts::Axis(axis) => [&shape[..axis.index], &shape[axis.index + 1..]].concat(),
        Parts::Segments(offsets) => [&[offsets.len() - 1], &shape[1..]].concat(),
    }
}

/// Of one result on the device, for elements of this `kind`. An extreme is found by its index.
pub fn result_bytes(kind: &Data, op: Op) -> usize {
    let is_single = matches!(kind, Data::F16(_) | Data::Bf16(_) | Data::F32(_));
    if matches!(op, Op::Sum | Op::Mean) && !is_single { 8 } else { 4 }
}

pub fn reduce(gpu: &Gpu, Array { shape, data }: Array, parts: &Parts, op: Op) -> Result<Data> {
    let mut data = if let Parts::Axis(axis) = parts { axis.to_rows(data) } else { data };
    let width = if let Parts::Segments(_) = parts { shape[1..].iter().product() } else { 1 };
    let (job, numbers) = (Job { gpu, parts, len: data.len(), width }, Numbers::new(data.clone())?);
    Ok(match op {
        Op::Sum | Op::Mean => job.add(&numbers, op == Op::Mean, matches!(data, Data::Bool(_)))?,
        Op::Min | Op::Max => {
            let found = job.find(&numbers, op == Op::Min)?.into_iter().enumerate();
            push_identity(&mut data, op == Op::Min);
            data.gather(found.map(|(result, index)| match index {
                NO_INDEX => job.len,
                index => (job.range(result).start + index as usize) * width + result % width,
            }))
        }
        Op::Argmin | Op::Argmax => {
            let found = job.find(&numbers, op == Op::Argmin)?;
            Data::I64(convert(found, |index| if index == NO_INDEX { -1 } else { index.into() })?)
        }
    })
}

/// Appends the minimum of no elements if `least`, and otherwise their maximum.
fn push_identity(data: &mut Data, least: bool) {
    let infinity = if least { f32::INFINITY } else { f32::NEG_INFINITY };
    macro_rules! end_of {
        ($integer:ty) => {
            if least { <$integer>::MAX } else { <$integer>::MIN }
        };
    }
    match data {
        Data::Bool(all) => all.push(least.into()),
        Data::U8(all) => all.push(end_of!(u8)),
        Data::I8(all) => all.push(end_of!(i8)),
        Data::U16(all) => all.push(end_of!(u16)),
        Data::I16(all) => all.push(end_of!(i16)),
        Data::U32(all) => all.push(end_of!(u32)),
        Data::I32(all) => all.push(end_of!(i32)),
        Data::U64(all) => all.push(end_of!(u64)),
        Data::I64(all) => all.push(end_of!(i64)),
        Data::F16(all) => all.push(f16::from_f32(infinity).to_bits()),
        Data::Bf16(all) => all.push(bf16::from_f32(infinity).to_bits()),
        Data::F32(all) => all.push(infinity),
        Data::F64(all) => all.push(infinity.into()),
        // They have no order, and were refused.
        Data::C64(_) | Data::C128(_) => {}
    }
}

/// The parts of `len` elements, where each line along an axis is a row.
struct Job<'a> {
    gpu: &'a Gpu,
    parts: &'a Parts,
    len: usize,
    /// The results of each part. Segments of a first axis have one for each place on the others.
    width: usize,
}

impl Job<'_> {
    /// The elements, each `width` numbers, of the part that a result is for.
    fn range(&self, result: usize) -> std::ops::Range<usize> {
        let part = result / self.width;
        match self.parts {
            Parts::Whole => 0..self.len,
            Parts::Axis(axis) => part * axis.len..(part + 1) * axis.len,
            Parts::Segments(offsets) => offsets[part] as usize..offsets[part + 1] as usize,
        }
    }

    /// The result of each part.
    fn each<T: Pod, R: Pod>(&self, reduce: ReduceBuilder<T, R>, input: &[T]) -> Result<Vec<R>> {
        Ok(match self.parts {
            Parts::Whole => vec![self.gpu.reduce(reduce, input)?],
            Parts::Axis(axis) if axis.len == 0 => vec![self.gpu.reduce(reduce, &[])?; axis.lines()],
            Parts::Axis(axis) => self.gpu.reduce_rows(reduce, input, axis.len as u64)?,
            Parts::Segments(_) if self.width == 0 => Vec::new(),
            Parts::Segments(offsets) => {
                self.gpu.reduce_segments(reduce.width(self.width as u64), input, offsets)?
            }
        })
    }

    fn add(&self, numbers: &Numbers, mean: bool, is_boolean: bool) -> Result<Data> {
        let means = |sums: Vec<i128>| {
            let mean = |(result, sum): (usize, i128)| sum as f64 / self.range(result).len() as f64;
            convert(sums.into_iter().enumerate(), mean).map(Data::F64)
        };
        if matches!(numbers, Numbers::F64(_)) {
            check_adds_float64(self.gpu)?;
        }
        Ok(match numbers {
            Numbers::U32(all) if mean => means(self.sums::<u32, _>(all, 0)?)?,
            Numbers::I32(all) if mean => means(self.sums::<i32, _>(all, 0)?)?,
            Numbers::U64(all) if mean => means(self.exact_sums::<u32, _>(all)?)?,
            Numbers::I64(all) if mean => means(self.exact_sums::<i32, _>(all)?)?,
            Numbers::F32(all) if mean => Data::F32(self.each(Reduce::mean(), all)?),
            Numbers::F64(all) if mean => Data::F64(self.each(Reduce::mean(), all)?),
            Numbers::U32(all) if is_boolean => {
                Data::I64(convert(self.sums::<u32, _>(all, 0)?, |sum| sum as i64)?)
            }
            Numbers::U32(all) => Data::U64(self.each(Reduce::wide_sum(), all)?),
            Numbers::I32(all) => Data::I64(self.each(Reduce::wide_sum(), all)?),
            Numbers::U64(all) => Data::U64(self.each(Reduce::sum(), all)?),
            Numbers::I64(all) => Data::I64(self.each(Reduce::sum(), all)?),
            Numbers::F32(all) => Data::F32(self.each(Reduce::sum(), all)?),
            Numbers::F64(all) => Data::F64(self.each(Reduce::sum(), all)?),
        })
    }

    /// Of the `Word` at byte `offset` of each element.
    fn sums<Word: Reducible<Wide: Into<i128>>, T: Pod>(
        &self,
        input: &[T],
        offset: usize,
    ) -> Result<Vec<i128>> {
        convert(self.each(Reduce::wide_sum::<Word>().field_of(offset), input)?, Into::into)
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

    /// The index of each part's extreme, counted from the part's start. One part with none must not
    /// fail the others, but a whole array with none is an error.
    fn find(&self, numbers: &Numbers, least: bool) -> Result<Vec<u32>> {
        let found = with_numbers!(numbers, all => {
            self.each(if least { Reduce::argmin() } else { Reduce::argmax() }, all)?
        });
        ensure!(!matches!(self.parts, Parts::Whole) || found != [NO_INDEX], NO_EXTREME);
        Ok(found)
    }
}
