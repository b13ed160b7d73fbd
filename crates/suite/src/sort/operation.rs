//! A built sort or grade of any mode behind one interface.

use std::sync::Arc;

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{
    Algorithm, Bytes, Cost, Device, Extent, Grade, GradeBuilder, Key, Pairs, Recorder, Scratch,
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

/// Where the result goes. A grade that is not `InPlace` is a sort with indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    #[default]
    InPlace,
    Apart,
    WithoutKeys,
}

/// All of a description but its types and capacity.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub order: Order,
    pub algorithm: Algorithm,
    pub shape: Shape,
    pub placement: Placement,
    /// For a grade.
    pub absolute: bool,
}

impl From<Order> for Options {
    fn from(order: Order) -> Self {
        Self { order, ..Self::default() }
    }
}

/// Values are words. The last two are for a sort out of place.
#[derive(Clone, Copy)]
pub struct Slices<K> {
    pub keys: Slice<K>,
    pub values: Slice<u32>,
    pub sorted_keys: Slice<K>,
    pub sorted_values: Slice<u32>,
}

impl<K> Slices<K> {
    pub fn in_place(keys: Slice<K>, values: Slice<u32>) -> Self {
        Self { keys, values, sorted_keys: keys, sorted_values: values }
    }
}

type Record<K> =
    dyn Fn(&mut Recorder, Slices<K>, Extent, Bytes) -> vkprim::Result<()> + Send + Sync;

pub struct Operation<K> {
    pub scratch: Scratch,
    pub scratch_for: Box<dyn Fn(u64) -> Scratch + Send + Sync>,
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
        let builders = match options.order.ends::<K>() {
            Some([low, high]) => {
                (Sort::keys().key_range(low..=high), Grade::keys().key_range(low..=high))
            }
            None => (Sort::keys(), Grade::keys()),
        };
        Self::from_builders(device, builders, mode, options, max_len)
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
        if options.placement != Placement::InPlace {
            return Self::apart(device, sort, mode, options);
        }
        Ok(match mode {
            Mode::Keys => {
                Self::of_sort(sort.build(device)?, |sort, rec, slices, extent, scratch| {
                    sort.record(rec, slices.keys, extent, scratch)
                })
            }
            Mode::Pairs32 => Self::pairs(sort.values::<u32>().build(device)?),
            Mode::Pairs64 => Self::pairs(sort.values::<u64>().build(device)?),
            Mode::Grade => {
                let grade = if options.absolute { grade.absolute() } else { grade };
                let grade = Arc::new(described!(grade, options, max_len).build(device)?);
                let (scratch, same, sized) = (grade.scratch(), grade.clone(), grade.clone());
                let record =
                    move |rec: &mut Recorder, Slices { keys, values, .. }, extent, scratch| {
                        grade.record(rec, keys, values, extent, scratch)
                    };
                Self {
                    scratch,
                    scratch_for: Box::new(move |len| sized.scratch_for(len)),
                    cost: Box::new(move |len| same.cost(len)),
                    record: Box::new(record),
                }
            }
        })
    }

    fn pairs<V: Pod>(sort: Sort<K, V>) -> Self {
        Self::of_sort(sort, |sort, rec, Slices { keys, values, .. }, extent, scratch| {
            sort.record_pairs(rec, keys, values.cast(), extent, scratch)
        })
    }

    fn apart(device: &Device, sort: SortBuilder<K>, mode: Mode, options: &Options) -> Result<Self> {
        let keeps_keys = options.placement == Placement::Apart;
        let sort = if keeps_keys { sort.out_of_place() } else { sort.without_keys() };
        Ok(match mode {
            Mode::Keys => {
                Self::of_sort(sort.build(device)?, |sort, rec, slices, extent, scratch| {
                    let [from, to] = [slices.keys, slices.sorted_keys].map(Pairs::keys);
                    sort.record_into(rec, from, to, extent, scratch)
                })
            }
            Mode::Pairs32 => {
                Self::pairs_apart(sort.values::<u32>().build(device)?, true, keeps_keys)
            }
            Mode::Pairs64 => {
                Self::pairs_apart(sort.values::<u64>().build(device)?, true, keeps_keys)
            }
            Mode::Grade => {
                let sort =
                    if options.absolute { sort.indices().absolute() } else { sort.indices() };
                Self::pairs_apart(sort.build(device)?, false, keeps_keys)
            }
        })
    }

    fn pairs_apart<V: Pod>(sort: Sort<K, V>, reads_values: bool, keeps_keys: bool) -> Self {
        Self::of_sort(sort, move |sort, rec, slices, extent, scratch| {
            let (values, sorted) = (slices.values.cast(), slices.sorted_values.cast());
            let from = if reads_values {
                Pairs::new(slices.keys, values)
            } else {
                Pairs::keys(slices.keys)
            };
            let to = if keeps_keys {
                Pairs::new(slices.sorted_keys, sorted)
            } else {
                Pairs::values(sorted)
            };
            sort.record_into(rec, from, to, extent, scratch)
        })
    }

    fn of_sort<V: 'static>(
        sort: Sort<K, V>,
        record: impl Fn(&Sort<K, V>, &mut Recorder, Slices<K>, Extent, Bytes) -> vkprim::Result<()>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        let sort = Arc::new(sort);
        let (scratch, same, sized) = (sort.scratch(), sort.clone(), sort.clone());
        let record = move |rec: &mut Recorder, slices, extent, scratch| {
            record(&sort, rec, slices, extent, scratch)
        };
        Self {
            scratch,
            scratch_for: Box::new(move |len| sized.scratch_for(len)),
            cost: Box::new(move |len| same.cost(len)),
            record: Box::new(record),
        }
    }
}
