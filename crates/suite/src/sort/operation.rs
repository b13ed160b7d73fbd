//! A built sort or grade of any mode behind one interface.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{
    Algorithm, Bytes, Cost, Device, Grade, GradeBuilder, Key, Len, Recorder, Scratch, Segments,
    Slice, Sort, SortBuilder,
};

use super::twin::{Order, TwinKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Keys,
    Pairs32,
    Pairs64,
    Grade,
}

impl Mode {
    pub const ALL: [Self; 4] = [Self::Keys, Self::Pairs32, Self::Pairs64, Self::Grade];

    pub fn value_words(self) -> usize {
        match self {
            Self::Keys => 0,
            Self::Pairs32 | Self::Grade => 1,
            Self::Pairs64 => 2,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Whole,
    Rows(usize),
    /// At most this many.
    Segments(usize),
}

/// All of a description but its types and capacity.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub order: Order,
    pub algorithm: Algorithm,
    pub shape: Shape,
    /// For a grade.
    pub absolute: bool,
}

impl From<Order> for Options {
    fn from(order: Order) -> Self {
        Self { order, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Part {
    First(Len),
    Segments(Segments),
}

impl From<Len> for Part {
    fn from(len: Len) -> Self {
        Self::First(len)
    }
}

type Record<K> =
    dyn Fn(&mut Recorder, Slice<K>, Slice<u32>, Part, Bytes) -> vkprim::Result<()> + Send + Sync;

/// It takes values as words.
pub struct Operation<K> {
    pub scratch: Scratch,
    pub cost: Box<dyn Fn(u64) -> Cost + Send + Sync>,
    pub record: Box<Record<K>>,
}

/// The two builders have the same methods, but no trait.
macro_rules! described {
    ($builder:expr, $options:expr, $max_len:expr) => {{
        let builder = $builder.max_len($max_len as u64).algorithm($options.algorithm);
        let builder =
            $options.order.bits.iter().fold(builder, |builder, bits| builder.bits(bits.clone()));
        let builder = if $options.order.descending { builder.descending() } else { builder };
        match $options.shape {
            Shape::Whole => builder,
            Shape::Rows(len) => builder.row_len(len as u64),
            Shape::Segments(most) => builder.max_segments(most as u64),
        }
    }};
}

impl<K: Key + TwinKey> Operation<K> {
    pub fn new(device: &Device, mode: Mode, options: &Options, max_len: usize) -> Result<Self> {
        Self::from_builders(device, (Sort::keys(), Grade::keys()), mode, options, max_len)
    }
}

impl<K: Pod> Operation<K> {
    pub fn from_builders(
        device: &Device,
        (sort, grade): (SortBuilder<K>, GradeBuilder<K>),
        mode: Mode,
        options: &Options,
        max_len: usize,
    ) -> Result<Self> {
        let sort = described!(sort, options, max_len);
        Ok(match mode {
            Mode::Keys => {
                let sort = Arc::new(sort.build(device)?);
                let (scratch, same) = (sort.scratch(), sort.clone());
                let record = move |rec: &mut Recorder, keys, _, part, scratch| match part {
                    Part::First(len) => sort.record(rec, keys, len, scratch),
                    Part::Segments(segments) => sort.record_segments(rec, keys, segments, scratch),
                };
                Self {
                    scratch,
                    cost: Box::new(move |len| same.cost(len)),
                    record: Box::new(record),
                }
            }
            Mode::Pairs32 => Self::pairs(sort.values::<u32>().build(device)?),
            Mode::Pairs64 => Self::pairs(sort.values::<u64>().build(device)?),
            Mode::Grade => {
                let grade = if options.absolute { grade.absolute() } else { grade };
                let grade = Arc::new(described!(grade, options, max_len).build(device)?);
                let (scratch, same) = (grade.scratch(), grade.clone());
                let record = move |rec: &mut Recorder, keys, order, part, scratch| match part {
                    Part::First(len) => grade.record(rec, keys, order, len, scratch),
                    Part::Segments(segments) => {
                        grade.record_segments(rec, keys, order, segments, scratch)
                    }
                };
                Self {
                    scratch,
                    cost: Box::new(move |len| same.cost(len)),
                    record: Box::new(record),
                }
            }
        })
    }

    fn pairs<V: Pod>(sort: Sort<K, V>) -> Self {
        let sort = Arc::new(sort);
        let (scratch, same) = (sort.scratch(), sort.clone());
        let record = move |rec: &mut Recorder, keys, values: Slice<u32>, part, scratch| match part {
            Part::First(len) => sort.record_pairs(rec, keys, values.cast(), len, scratch),
            Part::Segments(segments) => {
                sort.record_pair_segments(rec, keys, values.cast(), segments, scratch)
            }
        };
        Self { scratch, cost: Box::new(move |len| same.cost(len)), record: Box::new(record) }
    }
}
