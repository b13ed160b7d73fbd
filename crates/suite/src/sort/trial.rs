//! Runs one built sort or grade on guarded buffers, and compares it with the twin.

use std::any::type_name;

use anyhow::{Context, Result};
use bytemuck::Pod;
use vkprim::{
    Bytes, Commands, Cost, Grade, Key, Len, ProfileEntry, Recorder, Scratch, Slice, Sort,
    SortBuilder,
};

use super::twin::{Order, TwinKey, gather};
use crate::{Case, Depth, Guarded, Rig, same};

pub const STRATEGIES: [&str; 3] = ["one-workgroup", "three-step", "one-sweep"];
pub const TILED: [&str; 2] = ["three-step", "one-sweep"];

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

/// A profile entry that forces `strategy` on every sort.
pub fn forcing(strategy: &str) -> ProfileEntry {
    ProfileEntry::new("sort").set("strategy", strategy)
}

/// The case `name` once for each of `strategies`, with that strategy forced.
pub fn forced(
    name: &str,
    depth: Depth,
    strategies: &[&'static str],
    check: fn(&Rig, &str) -> Result<()>,
) -> Vec<Case> {
    let case = |&strategy| {
        let check = move |rig: &Rig| check(&rig.tuned(forcing(strategy))?, strategy);
        Case::new(format!("sort/{strategy}/{name}"), depth, check)
    };
    strategies.iter().map(case).collect()
}

type Record<K> =
    dyn Fn(&mut Recorder, Slice<K>, Slice<u32>, Len, Bytes) -> vkprim::Result<()> + Send + Sync;

/// A built sort or grade of any mode. It takes values as words.
pub struct Operation<K> {
    pub scratch: Scratch,
    pub cost: Box<dyn Fn(u64) -> Cost + Send + Sync>,
    pub record: Box<Record<K>>,
}

impl<K: Key + TwinKey> Operation<K> {
    pub fn new(device: &vkprim::Device, mode: Mode, order: &Order, max_len: usize) -> Result<Self> {
        let bits = order.bits.clone().unwrap_or(0..K::BITS);
        let sort = Sort::keys::<K>().bits(bits.clone()).max_len(max_len as u64);
        let sort = if order.descending { sort.descending() } else { sort };
        Ok(match mode {
            Mode::Keys => {
                let sort = std::sync::Arc::new(sort.build(device)?);
                let (scratch, same) = (sort.scratch(), sort.clone());
                let record = move |rec: &mut Recorder, keys, _, len, scratch| {
                    sort.record(rec, keys, len, scratch)
                };
                Self {
                    scratch,
                    cost: Box::new(move |len| same.cost(len)),
                    record: Box::new(record),
                }
            }
            Mode::Pairs32 => Self::pairs(sort.values::<u32>(), device)?,
            Mode::Pairs64 => Self::pairs(sort.values::<u64>(), device)?,
            Mode::Grade => {
                let grade = Grade::keys::<K>().bits(bits).max_len(max_len as u64);
                let grade = if order.descending { grade.descending() } else { grade };
                let grade = std::sync::Arc::new(grade.build(device)?);
                let (scratch, same) = (grade.scratch(), grade.clone());
                let record = move |rec: &mut Recorder, keys, order, len, scratch| {
                    grade.record(rec, keys, order, len, scratch)
                };
                Self {
                    scratch,
                    cost: Box::new(move |len| same.cost(len)),
                    record: Box::new(record),
                }
            }
        })
    }

    fn pairs<V: Pod>(sort: SortBuilder<K, V>, device: &vkprim::Device) -> Result<Self> {
        let sort = std::sync::Arc::new(sort.build(device)?);
        let (scratch, same) = (sort.scratch(), sort.clone());
        let record = move |rec: &mut Recorder, keys, values: Slice<u32>, len, scratch| {
            sort.record_pairs(rec, keys, values.cast(), len, scratch)
        };
        Ok(Self { scratch, cost: Box::new(move |len| same.cost(len)), record: Box::new(record) })
    }
}

/// An operation with dirty scratch.
pub struct Trial<K> {
    pub operation: Operation<K>,
    pub scratch: Guarded<u8>,
    rig: Rig,
    mode: Mode,
    order: Order,
}

/// Keys and values on the device, and what they were.
pub struct Loaded<K> {
    pub keys: Guarded<K>,
    pub values: Guarded<u32>,
    input: (Vec<K>, Vec<u32>),
}

impl<K: Key + TwinKey> Trial<K> {
    pub fn new(rig: &Rig, mode: Mode, order: Order, max_len: usize) -> Result<Self> {
        let operation = Operation::new(rig.device(), mode, &order, max_len)?;
        Ok(Self {
            scratch: rig.scratch(operation.scratch)?,
            operation,
            rig: rig.clone(),
            mode,
            order,
        })
    }

    /// `keys` and distinct values in buffers of exactly their size, `offset` elements from aligned.
    pub fn load(&self, keys: &[K], offset: usize) -> Result<Loaded<K>> {
        let words = self.mode.value_words();
        let values: Vec<u32> =
            (0..(keys.len() * words) as u32).map(|i| i.wrapping_mul(0x9E37_79B1)).collect();
        Ok(Loaded {
            keys: self.rig.guarded(keys, offset)?,
            values: self.rig.guarded(&values, 3 * offset * words)?,
            input: (keys.to_vec(), values),
        })
    }

    pub fn record_into(
        &self,
        rec: &mut Recorder,
        loaded: &Loaded<K>,
        len: Len,
    ) -> vkprim::Result<()> {
        (self.operation.record)(
            rec,
            loaded.keys.slice,
            loaded.values.slice,
            len,
            self.scratch.slice,
        )
    }

    pub fn record(&self, loaded: &Loaded<K>, len: Len) -> Result<Commands> {
        self.rig.record(|rec| self.record_into(rec, loaded, len))
    }

    /// Checks that the first `len` elements are sorted, and that nothing else changed. Then puts
    /// the input back.
    pub fn verify(&self, loaded: &Loaded<K>, len: usize) -> Result<()> {
        let (input_keys, input_values) = &loaded.input;
        let grade = self.order.grade(&input_keys[..len]);
        let (mut keys, mut values) = loaded.input.clone();
        match self.mode {
            Mode::Grade => values[..len].copy_from_slice(&grade),
            mode => {
                let words = mode.value_words();
                let moved = grade
                    .iter()
                    .flat_map(|&index| &input_values[index as usize * words..][..words]);
                values.iter_mut().zip(moved).for_each(|(value, moved)| *value = *moved);
                keys[..len].copy_from_slice(&gather(input_keys, &grade));
            }
        }
        let compare = || {
            same("keys", &loaded.keys.read()?, &keys)?;
            same("values", &loaded.values.read()?, &values)?;
            self.scratch.read().map(drop)
        };
        compare().with_context(|| {
            format!("{len} of {} as {:?} by {:?}", type_name::<K>(), self.mode, self.order)
        })?;
        self.rig.gpu.write(loaded.keys.slice, input_keys)?;
        Ok(self.rig.gpu.write(loaded.values.slice, input_values)?)
    }

    /// Sorts `keys` with a host length, and verifies.
    pub fn check(&self, keys: &[K], offset: usize) -> Result<()> {
        let loaded = self.load(keys, offset)?;
        self.record(&loaded, Len::Host(keys.len() as u64))?.submit()?;
        self.verify(&loaded, keys.len())
    }

    /// Records once with a device length, and runs and verifies with each of `lens`.
    pub fn check_device_lens(&self, keys: &[K], offset: usize, lens: &[usize]) -> Result<()> {
        // At byte 4, as the instance count of a draw command is.
        let (loaded, count) = (self.load(keys, offset)?, self.rig.guarded(&[0u32], 1)?);
        let mut commands = self.record(&loaded, Len::Device(count.slice))?;
        for &len in lens {
            self.rig.gpu.write(count.slice, &[len as u32])?;
            commands.submit()?;
            self.verify(&loaded, len.min(keys.len())).context("with a device length")?;
            same("the device length", &count.read()?, &[len as u32])?;
        }
        Ok(())
    }
}

/// The most keys that the cases give `strategy`: several tiles, or what any one workgroup holds.
pub fn capacity<K: TwinKey>(strategy: &str) -> usize {
    match strategy {
        "one-workgroup" => 8192 / size_of::<K>(),
        _ => 20_011,
    }
}

/// The keys in a tile of a tiled strategy: the most that cost no more bookkeeping than one key.
pub fn tile<K>(operation: &Operation<K>, max_len: usize) -> usize {
    let one = (operation.cost)(1).status_bytes;
    (1..max_len).take_while(|&len| (operation.cost)(len as u64).status_bytes == one).count()
}
