//! A sort to time: its inputs on the device, and a check in linear time.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use vkprim::{Algorithm, Buffer, Extent, Gpu, Job, Key, Len, Recorder, Segments, Slice};

use super::operation::{Mode, Operation, Options, Shape, Slices};
use super::twin::{Order, TwinKey, gather};
use crate::bench::{Built, PeerJob, Workload};
use crate::same;

/// How the keys are sorted.
#[derive(Clone, Copy)]
pub struct Task {
    pub mode: Mode,
    pub algorithm: Algorithm,
    /// With one, the length is on the device.
    pub capacity: Option<u64>,
    /// With one, offsets cut the keys into segments of this length.
    pub segment: Option<usize>,
    /// As in [`Order`]. It must hold all the keys, so that peers without one give the same result.
    pub range: Option<[u64; 2]>,
    /// The bits that the GPU will find these keys to need, for the stated traffic.
    pub needed_bits: Option<u32>,
}

impl From<Mode> for Task {
    fn from(mode: Mode) -> Self {
        Self {
            mode,
            algorithm: Algorithm::Auto,
            capacity: None,
            segment: None,
            range: None,
            needed_bits: None,
        }
    }
}

pub struct Sorted<K> {
    task: Task,
    input: Vec<K>,
    /// Kept once a result has been shown right, since comparing is quicker than showing it again.
    expected: OnceLock<(Vec<K>, Vec<u32>)>,
    pristine: (Buffer<K>, Buffer<u32>),
    data: (Buffer<K>, Buffer<u32>),
    /// The offsets, or without segments just 0 and the length.
    offsets: Buffer<u32>,
}

impl<K: Key + TwinKey> Sorted<K> {
    pub fn new(gpu: &Gpu, task: Task, input: Vec<K>) -> Result<Self> {
        let (len, words) = (input.len(), task.mode.value_words());
        let (segment, room) = (task.segment.unwrap_or(len), task.capacity.unwrap_or(len as u64));
        let indices: Vec<u32> =
            (0..len).flat_map(|i| std::iter::repeat_n((i % segment) as u32, words)).collect();
        let offsets: Vec<u32> = (0..=len as u32).step_by(segment).collect();
        Ok(Self {
            pristine: (gpu.upload(&input)?, gpu.upload(&indices)?),
            data: (gpu.buffer(room)?, gpu.buffer(room * words as u64)?),
            offsets: gpu.upload(&offsets)?,
            expected: OnceLock::new(),
            task,
            input,
        })
    }

    fn segment(&self) -> usize {
        self.task.segment.unwrap_or(self.input.len())
    }

    fn used(&self) -> vkprim::Result<(Slice<K>, Slice<u32>)> {
        let (keys, values) = (self.pristine.0.slice().len(), self.pristine.1.slice().len());
        Ok((self.data.0.slice().slice(..keys)?, self.data.1.slice().slice(..values)?))
    }
}

/// Shows that one segment was sorted.
fn prove<K: TwinKey>(mode: Mode, input: &[K], keys: &[K], values: &[u32]) -> Result<()> {
    if mode == Mode::Keys {
        let mix = |key: &K| fastrand::Rng::with_seed(key.encoded()).u64(..);
        let checksum = |keys: &[K]| keys.iter().map(mix).fold(0, u64::wrapping_add);
        ensure!(keys.is_sorted_by(|a, b| a.compare(b).is_le()), "the keys are not sorted");
        ensure!(checksum(keys) == checksum(input), "keys were lost");
        return Ok(());
    }
    let words = mode.value_words();
    let grade: Vec<u32> = values.iter().copied().step_by(words).collect();
    ensure!(values.chunks(words).all(|v| v[0] == v[words - 1]), "values were torn");
    ensure!(Order::default().is_grade(input, &grade), "the values are not in the stable order");
    match mode {
        Mode::Grade => same("keys", keys, input),
        _ => same("keys", keys, &gather(input, &grade)),
    }
}

impl<K: Key + TwinKey> Workload for Sorted<K> {
    fn items(&self) -> u64 {
        self.input.len() as u64
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (keys, values, offsets) =
            (self.data.0.slice(), self.data.1.slice(), self.offsets.slice());
        let Task { mode, algorithm, capacity, segment, range, needed_bits } = self.task;
        let build = |shape| {
            let options =
                Options { algorithm, shape, ..Order { range, ..Order::default() }.into() };
            Operation::<K>::new(gpu.device(), mode, &options, keys.len() as usize)
        };
        let (operation, part) = match (segment, capacity) {
            (Some(len), _) => (
                build(Shape::Segments(self.input.len() / len))?,
                Extent::Segments(Segments::new(offsets)),
            ),
            (None, Some(_)) => (build(Shape::Whole)?, Len::Device(offsets.slice(1..)?).into()),
            (None, None) => (build(Shape::Whole)?, Len::Host(self.items()).into()),
        };
        let mut cost = (operation.cost)(self.items());
        if let Some(len) = segment {
            // Only rows tell the operation how long its segments are.
            cost.data_bytes =
                if len > 1 { (build(Shape::Rows(len))?.cost)(self.items()).data_bytes } else { 0 };
        }
        if let Some(bits) = needed_bits {
            let options = Order { bits: Some(0..bits), ..Order::default() }.into();
            let hinted = Operation::<K>::new(gpu.device(), mode, &options, keys.len() as usize)?;
            cost.data_bytes = (hinted.cost)(self.items()).data_bytes;
        }
        let (scratch, scratch_bytes) = (gpu.scratch(operation.scratch)?, operation.scratch.size);
        let record = move |rec: &mut Recorder| {
            (operation.record)(rec, Slices::in_place(keys, values), part, scratch.slice())
        };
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
        let (len, words) = (self.segment(), self.task.mode.value_words());
        for (index, (input, keys)) in self.input.chunks(len).zip(keys.chunks(len)).enumerate() {
            prove(self.task.mode, input, keys, &values[index * len * words..][..len * words])?;
        }
        self.expected.get_or_init(|| (keys, values));
        Ok(())
    }

    fn peers(&self) -> Vec<PeerJob> {
        let (ty, values) = (std::any::type_name::<K>(), self.task.mode.value_words());
        let (program, job) = match self.task.segment {
            Some(len) => ("cub_segmented", format!("segmented_sort segment={len}")),
            None => ("cub_sort", format!("sort type={ty} values={values}")),
        };
        let file = |bytes| vec![("keys", bytes)];
        let mut peers = vec![PeerJob {
            peer: "CUB",
            program,
            job,
            files: file(bytemuck::cast_slice(&self.input).to_vec()),
        }];
        // It sorts only whole arrays of unsigned 32-bit pairs.
        if K::BITS == 32 && self.task.mode == Mode::Pairs32 && self.task.segment.is_none() {
            let encoded =
                self.input.iter().flat_map(|key| (key.encoded() as u32).to_le_bytes()).collect();
            peers.push(PeerJob {
                peer: "wgpu_sort",
                program: "wgpu_sort",
                job: "sort".into(),
                files: file(encoded),
            });
        }
        peers
    }

    fn cpu(&self) -> Option<Duration> {
        // Longer ones would take most of the benchmark's time.
        (self.input.len() <= 1 << 22).then(|| {
            let (mut keys, start) = (self.input.clone(), Instant::now());
            for segment in keys.chunks_mut(self.segment()) {
                match self.task.mode {
                    Mode::Keys => segment.sort_unstable_by(K::compare),
                    _ => drop(std::hint::black_box(Order::default().grade(segment))),
                }
            }
            std::hint::black_box(keys);
            start.elapsed()
        })
    }
}
