//! Runs one built sort or grade on guarded buffers, and compares it with the twin.

use std::any::type_name;

use anyhow::{Context, Result};
use vkprim::{Commands, Extent, Key, Len, ProfileEntry, Recorder, Segments, testing};
use vkprim_suite::sort::operation::{Mode, Operation, Options, Placement, Shape, Slices};
use vkprim_suite::sort::twin::{TwinKey, gather};
use vkprim_suite::{Case, Depth, Guarded, Rig, same};

pub const STRATEGIES: [&str; 4] = ["one-workgroup", "rank-merge", "three-step", "one-sweep"];
pub const TILED: [&str; 2] = ["three-step", "one-sweep"];

/// A profile entry that forces `strategy` on every sort.
pub fn forcing(strategy: &str) -> ProfileEntry {
    ProfileEntry::new("sort").set("strategy", strategy)
}

/// Forces `strategy`, and keeps what else the shipped profile says about the longest sorts.
fn with_strategy(rig: &Rig, strategy: &str) -> Result<Rig> {
    let shipped = testing::shipped_entry(&rig.gpu, "sort").filter(|_| strategy != "one-workgroup");
    rig.tuned(shipped.unwrap_or_else(|| ProfileEntry::new("sort")).set("strategy", strategy))
}

/// The case `name` once for each of `strategies`, with that strategy forced. Three-step is no
/// default, and a merge by ranks sorts its tiles as one workgroup does, so those are never brief.
pub fn forced(
    name: &str,
    depth: Depth,
    strategies: &[&'static str],
    check: fn(&Rig, &str) -> Result<()>,
) -> Vec<Case> {
    let case = |&strategy| {
        let check = move |rig: &Rig| check(&with_strategy(rig, strategy)?, strategy);
        let is_thorough = ["three-step", "rank-merge"].contains(&strategy);
        let depth = if is_thorough { depth.max(Depth::Normal) } else { depth };
        Case::new(format!("sort/{strategy}/{name}"), depth, check)
    };
    strategies.iter().map(case).collect()
}

/// An operation with dirty scratch.
pub struct Trial<K> {
    pub operation: Operation<K>,
    pub scratch: Guarded<u8>,
    rig: Rig,
    mode: Mode,
    options: Options,
}

/// Keys and values on the device, and what they were.
pub struct Loaded<K> {
    pub keys: Guarded<K>,
    pub values: Guarded<u32>,
    input: (Vec<K>, Vec<u32>),
    /// For a sort out of place: where the result goes. It starts as the input's complement.
    apart: Option<(Guarded<K>, Guarded<u32>)>,
}

impl<K: TwinKey> Loaded<K> {
    pub fn slices(&self) -> Slices<K> {
        let slices = Slices::in_place(self.keys.slice, self.values.slice);
        self.apart.as_ref().map_or(slices, |(keys, values)| Slices {
            sorted_keys: keys.slice,
            sorted_values: values.slice,
            ..slices
        })
    }

    /// What the result's slices hold before a run.
    fn before(&self) -> (Vec<K>, Vec<u32>) {
        let (keys, values) = &self.input;
        if self.apart.is_some() {
            (complement(keys), complement(values))
        } else {
            self.input.clone()
        }
    }
}

fn complement<T: bytemuck::Pod>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    bytemuck::cast_slice_mut::<T, u8>(&mut items).iter_mut().for_each(|byte| *byte = !*byte);
    items
}

impl<K: Key + TwinKey> Trial<K> {
    pub fn new(rig: &Rig, mode: Mode, options: impl Into<Options>, max_len: usize) -> Result<Self> {
        let options = options.into();
        Self::of(rig, Operation::new(rig.device(), mode, &options, max_len)?, mode, options)
    }
}

impl<K: TwinKey> Trial<K> {
    pub fn of(rig: &Rig, operation: Operation<K>, mode: Mode, options: Options) -> Result<Self> {
        Ok(Self {
            scratch: rig.scratch(operation.scratch)?,
            operation,
            rig: rig.clone(),
            mode,
            options,
        })
    }

    /// `keys` and distinct values in buffers of exactly their size, `offset` elements from aligned.
    pub fn load(&self, keys: &[K], offset: usize) -> Result<Loaded<K>> {
        let words = self.mode.value_words();
        let values: Vec<u32> =
            (0..(keys.len() * words) as u32).map(|i| i.wrapping_mul(0x9E37_79B1)).collect();
        let apart = || {
            let keys = self.rig.guarded(&complement(keys), 2 * offset)?;
            anyhow::Ok((keys, self.rig.guarded(&complement(&values), offset * words)?))
        };
        Ok(Loaded {
            apart: (self.options.placement != Placement::InPlace).then(apart).transpose()?,
            keys: self.rig.guarded(keys, offset)?,
            values: self.rig.guarded(&values, 3 * offset * words)?,
            input: (keys.to_vec(), values),
        })
    }

    pub fn record_into(
        &self,
        rec: &mut Recorder,
        loaded: &Loaded<K>,
        part: impl Into<Extent>,
    ) -> vkprim::Result<()> {
        (self.operation.record)(rec, loaded.slices(), part.into(), self.scratch.slice)
    }

    pub fn record(&self, loaded: &Loaded<K>, part: impl Into<Extent>) -> Result<Commands> {
        self.rig.record(|rec| self.record_into(rec, loaded, part))
    }

    /// As [`Trial::verify_segments`], for the first `len` elements or their rows.
    pub fn verify(&self, loaded: &Loaded<K>, len: usize) -> Result<()> {
        let row = if let Shape::Rows(row) = self.options.shape { row } else { len.max(1) };
        let offsets: Vec<u32> = (0..len).step_by(row).chain([len]).map(|at| at as u32).collect();
        self.verify_segments(loaded, &offsets)
    }

    /// Checks that each segment is sorted, and that nothing else changed. Then puts the input back.
    pub fn verify_segments(&self, loaded: &Loaded<K>, offsets: &[u32]) -> Result<()> {
        let ((input_keys, input_values), words) = (&loaded.input, self.mode.value_words());
        let (mut keys, mut values) = loaded.before();
        for ends in offsets.windows(2) {
            let [first, end] = [ends[0], ends[1]].map(|at| input_keys.len().min(at as usize));
            let grade = self.options.order.grade(&input_keys[first..end]);
            let writes_keys = match self.options.placement {
                Placement::InPlace => self.mode != Mode::Grade,
                placement => placement == Placement::Apart,
            };
            if writes_keys {
                keys[first..end].copy_from_slice(&gather(&input_keys[first..], &grade));
            }
            if self.mode == Mode::Grade {
                let origin = if self.options.absolute { first as u32 } else { 0 };
                values.splice(first..end, grade.iter().map(|index| origin + index));
                continue;
            }
            let moved = grade
                .iter()
                .flat_map(|&index| &input_values[(first + index as usize) * words..][..words]);
            values[first * words..]
                .iter_mut()
                .zip(moved)
                .for_each(|(value, moved)| *value = *moved);
        }
        let compare = || {
            let mut result = (&loaded.keys, &loaded.values);
            if let Some((keys, values)) = &loaded.apart {
                same("the input's keys", &loaded.keys.read()?, input_keys)?;
                same("the input's values", &loaded.values.read()?, input_values)?;
                result = (keys, values);
            }
            same("keys", &result.0.read()?, &keys)?;
            same("values", &result.1.read()?, &values)?;
            self.scratch.read().map(drop)
        };
        let (end, ty) = (offsets.last().unwrap_or(&0), type_name::<K>());
        compare().with_context(|| {
            format!("{ty} up to {end} as {:?} with {:?}", self.mode, self.options)
        })?;
        let ((keys, values), slices) = (loaded.before(), loaded.slices());
        self.rig.gpu.write(slices.sorted_keys, &keys)?;
        Ok(self.rig.gpu.write(slices.sorted_values, &values)?)
    }

    /// Sorts `keys` with a host length, and verifies.
    pub fn check(&self, keys: &[K], offset: usize) -> Result<()> {
        let loaded = self.load(keys, offset)?;
        self.record(&loaded, Len::Host(keys.len() as u64))?.submit()?;
        self.verify(&loaded, keys.len())
    }

    /// Sorts the segments of `keys`, and verifies.
    pub fn check_segments(&self, keys: &[K], offsets: &[u32]) -> Result<()> {
        let (loaded, on_device) = (self.load(keys, 1)?, self.rig.guarded(offsets, 3)?);
        self.record(&loaded, Extent::Segments(Segments::new(on_device.slice)))?.submit()?;
        self.verify_segments(&loaded, offsets)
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
