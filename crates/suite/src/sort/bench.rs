//! The benchmarks and tuning searches of sort and grade.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use vkprim::{Buffer, Device, Gpu, Job, Key, Len, ProfileEntry, Recorder};

use super::keys::{Pattern, depths};
use super::trial::{Mode, Operation};
use super::twin::{Order, TwinKey, gather};
use crate::bench::{Benchmark, Built, PeerJob, Search, Workload, combinations, largest_log2};
use crate::same;

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let (top, wide_top) = (largest_log2(device, 25, 4), largest_log2(device, 24, 8));
    let sparse =
        || [10, 12, 14, 16, 18, 20, 22, 24].into_iter().filter(|&log2| log2 < top).chain([top]);
    let mut all = Vec::new();
    all.extend(sparse().map(|log2| random::<u32>(Mode::Keys, log2)));
    all.extend(
        (10..=top).filter(|&l| l % 2 == 0 || l > 20).map(|log2| random::<u32>(Mode::Pairs32, log2)),
    );
    all.extend([10, 20, top].map(|log2| random::<u32>(Mode::Grade, log2)));
    all.extend((10..=top).filter(|&l| l % 2 == 0 || l > 16).map(depth_pairs));
    all.extend([Mode::Keys, Mode::Pairs32].map(|mode| random::<u64>(mode, wide_top)));
    for (name, pattern) in [
        ("sorted", Pattern::Sorted),
        ("few-distinct", Pattern::FewDistinct),
        ("all-equal", Pattern::AllEqual),
    ] {
        let prepare = move |gpu: &Gpu| {
            Sorted::new(gpu, Mode::Pairs32, pattern.keys::<u32>(1 << wide_top), None)
        };
        all.push(Benchmark::new(format!("sort/pairs/{name}"), format!("2^{wide_top}"), prepare));
    }
    let few_of_many =
        move |gpu: &Gpu| Sorted::new(gpu, Mode::Pairs32, depths(1000), Some(1 << wide_top));
    all.push(Benchmark::new(format!("sort/pairs/depth-in-2^{wide_top}"), "1000", few_of_many));
    all
}

fn random<K: Key + TwinKey>(mode: Mode, log2: u32) -> Benchmark {
    let width = if K::BITS == 64 { "-u64" } else { "" };
    let what = match mode {
        Mode::Keys => "keys",
        Mode::Pairs32 => "pairs",
        Mode::Pairs64 => "wide-pairs",
        Mode::Grade => "grade",
    };
    let prepare =
        move |gpu: &Gpu| Sorted::new(gpu, mode, Pattern::Random.keys::<K>(1 << log2), None);
    Benchmark::new(format!("sort/{what}{width}/random"), format!("2^{log2}"), prepare)
}

/// With a device length, as a renderer has it.
fn depth_pairs(log2: u32) -> Benchmark {
    let prepare =
        move |gpu: &Gpu| Sorted::new(gpu, Mode::Pairs32, depths(1 << log2), Some(1 << log2));
    Benchmark::new("sort/pairs/depth", format!("2^{log2}"), prepare)
}

pub fn searches(device: &Device) -> Vec<Search> {
    let (top, wide_top) = (largest_log2(device, 25, 4), largest_log2(device, 24, 8));
    let search = |class: &str, up_to: Option<u32>, benchmark| {
        let entry = ProfileEntry::new(class);
        let entry = up_to.iter().fold(entry, |entry, log2| entry.up_to(1 << log2));
        Search { benchmark, candidates: candidates(&entry, up_to) }
    };
    let mut all = vec![
        search("sort.k32.keys", None, random::<u32>(Mode::Keys, top)),
        search("sort.k32.v32", None, random::<u32>(Mode::Pairs32, top)),
        search("sort.k32.v64", None, random::<u32>(Mode::Pairs64, wide_top)),
        search("sort.k64.keys", None, random::<u64>(Mode::Keys, wide_top)),
        search("sort.k64.v32", None, random::<u64>(Mode::Pairs32, wide_top)),
    ];
    for log2 in [11, 13, 17, 19, 21] {
        all.push(search("sort.k32.keys", Some(log2), random::<u32>(Mode::Keys, log2)));
        all.push(search("sort.k32.v32", Some(log2), depth_pairs(log2)));
    }
    all
}

fn candidates(entry: &ProfileEntry, up_to: Option<u32>) -> Vec<ProfileEntry> {
    let mut all = Vec::new();
    for ranking in ["atomics", "ballots"] {
        let with = |strategy| entry.clone().set("strategy", strategy).set("ranking", ranking);
        let keys: &[u32] = if up_to.is_some() { &[5, 7, 11, 15] } else { &[9, 11, 15, 19, 23] };
        all.extend(combinations(&with("one-workgroup"), &[("workgroup", &[128, 256, 512, 1024])]));
        if up_to.is_none_or(|log2| log2 > 11) {
            let polls: &[u32] = if up_to.is_some() { &[8, 16] } else { &[4, 8] };
            let shapes = [("workgroup", &[256, 384, 512][..]), ("keys", keys), ("poll", polls)];
            all.extend(combinations(&with("one-sweep"), &shapes));
            all.extend(combinations(
                &with("three-step"),
                &[("workgroup", &[128, 256]), ("keys", &[15])],
            ));
        }
    }
    all
}

struct Sorted<K> {
    mode: Mode,
    input: Vec<K>,
    /// Kept once a result has been shown right, since comparing is quicker than showing it again.
    expected: OnceLock<(Vec<K>, Vec<u32>)>,
    pristine: (Buffer<K>, Buffer<u32>),
    data: (Buffer<K>, Buffer<u32>),
    device_len: Option<Buffer<u32>>,
}

impl<K: Key + TwinKey> Sorted<K> {
    /// With a `capacity`, the length is on the device.
    fn new(gpu: &Gpu, mode: Mode, input: Vec<K>, capacity: Option<u64>) -> Result<Self> {
        let (len, words) = (input.len() as u32, mode.value_words());
        let indices: Vec<u32> =
            (0..len).flat_map(|index| std::iter::repeat_n(index, words)).collect();
        let room = capacity.unwrap_or(len.into());
        Ok(Self {
            pristine: (gpu.upload(&input)?, gpu.upload(&indices)?),
            data: (gpu.buffer(room)?, gpu.buffer(room * words as u64)?),
            device_len: capacity.map(|_| gpu.upload(&[len])).transpose()?,
            expected: OnceLock::new(),
            mode,
            input,
        })
    }

    fn used(&self) -> vkprim::Result<(vkprim::Slice<K>, vkprim::Slice<u32>)> {
        let (keys, values) = (self.pristine.0.slice().len(), self.pristine.1.slice().len());
        Ok((self.data.0.slice().slice(..keys)?, self.data.1.slice().slice(..values)?))
    }

    /// In linear time.
    fn prove(&self, keys: &[K], values: &[u32]) -> Result<()> {
        let order = Order::default();
        if self.mode == Mode::Keys {
            let mix = |key: &K| fastrand::Rng::with_seed(key.encoded()).u64(..);
            let checksum = |keys: &[K]| keys.iter().map(mix).fold(0, u64::wrapping_add);
            ensure!(keys.is_sorted_by(|a, b| a.compare(b).is_le()), "the keys are not sorted");
            ensure!(checksum(keys) == checksum(&self.input), "keys were lost");
            return Ok(());
        }
        let words = self.mode.value_words();
        let grade: Vec<u32> = values.iter().copied().step_by(words).collect();
        ensure!(values.chunks(words).all(|v| v[0] == v[words - 1]), "values were torn");
        ensure!(order.is_grade(&self.input, &grade), "the values are not in the stable order");
        match self.mode {
            Mode::Grade => same("keys", keys, &self.input),
            _ => same("keys", keys, &gather(&self.input, &grade)),
        }
    }
}

impl<K: Key + TwinKey> Workload for Sorted<K> {
    fn items(&self) -> u64 {
        self.input.len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (keys, values) = (self.data.0.slice(), self.data.1.slice());
        let operation =
            Operation::<K>::new(gpu.device(), self.mode, &Order::default(), keys.len() as usize)?;
        let len = self
            .device_len
            .as_ref()
            .map_or(Len::Host(self.items()), |len| Len::Device(len.slice()));
        let (cost, scratch) = ((operation.cost)(self.items()), gpu.scratch(operation.scratch)?);
        let scratch_bytes = operation.scratch.size;
        let record =
            move |rec: &mut Recorder| (operation.record)(rec, keys, values, len, scratch.slice());
        Ok(Built { cost, scratch_bytes, record: Box::new(record) })
    }

    fn restore(&self, job: &mut Job) -> vkprim::Result<()> {
        let (keys, values) = self.used()?;
        job.copy(self.pristine.0.slice(), keys)?;
        job.copy(self.pristine.1.slice(), values)
    }

    /// `restore` spoils the result before each run.
    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let (keys, values) = self.used()?;
        let (keys, values) = (gpu.read(keys)?, gpu.read(values)?);
        if let Some(expected) = self.expected.get() {
            return same("keys", &keys, &expected.0).and(same("values", &values, &expected.1));
        }
        self.prove(&keys, &values)?;
        self.expected.get_or_init(|| (keys, values));
        Ok(())
    }

    fn peers(&self) -> Vec<PeerJob> {
        let (ty, values) = (std::any::type_name::<K>(), self.mode.value_words());
        let files = vec![("keys", bytemuck::cast_slice(&self.input).to_vec())];
        vec![PeerJob {
            peer: "CUB",
            program: "cub_sort",
            job: format!("sort type={ty} values={values}"),
            files,
        }]
    }

    fn cpu(&self) -> Option<Duration> {
        // Longer ones would take most of the benchmark's time.
        (self.input.len() <= 1 << 22).then(|| {
            let (mut keys, start) = (self.input.clone(), Instant::now());
            match self.mode {
                Mode::Keys => keys.sort_unstable_by(K::compare),
                _ => drop(std::hint::black_box(Order::default().grade(&keys))),
            }
            std::hint::black_box(keys);
            start.elapsed()
        })
    }
}
