//! A device with the guards that every case runs under.

use std::fmt::Debug;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use fastrand::Rng;
use vkprim::{
    Buffer, Commands, Device, Gpu, Limits, Profile, ProfileEntry, Recorder, Scratch, Slice, testing,
};

use crate::scan::numbers::random_bits;
use crate::{Depth, barriers, same};

/// A multiple of every element size and offset alignment.
const GUARD_BYTES: usize = 768;
const GUARD: u8 = 0xA7;

/// Boxed, so that what runs it is compiled once and not for each closure.
type Work<'a> = Box<dyn FnOnce(&mut Recorder) -> vkprim::Result<()> + 'a>;

/// What a case runs on.
#[derive(Clone)]
pub struct Rig {
    pub gpu: Gpu,
    pub depth: Depth,
}

/// A slice in the middle of a buffer whose other bytes must stay as they are.
pub struct Guarded<T> {
    gpu: Gpu,
    whole: Buffer<u8>,
    lead: usize,
    pub slice: Slice<T>,
}

impl Rig {
    pub fn device(&self) -> &Device {
        self.gpu.device()
    }

    /// The same rig with `entry` added to its profile.
    pub fn tuned(&self, entry: ProfileEntry) -> Result<Self> {
        let profile = self.device().profile().clone().with(entry);
        Ok(Self { gpu: self.gpu.with_profile(profile)?, depth: self.depth })
    }

    /// The same rig with no profile and the defaults of `class`, for a case that checks their cost.
    pub fn untuned(&self, class: &str) -> Result<Self> {
        let profile = Profile::new().with(ProfileEntry::new(class));
        Ok(Self { gpu: self.gpu.with_profile(profile)?, depth: self.depth })
    }

    /// The same rig with limits that `lower` has changed.
    pub fn limited(&self, lower: impl FnOnce(&mut Limits)) -> Result<Self> {
        Ok(Self { gpu: testing::with_limits(&self.gpu, lower)?, depth: self.depth })
    }

    /// The same rig, where a binding holds so many bytes and there are no addresses to go beyond it.
    pub fn with_bindings_of(&self, bytes: u64) -> Result<Self> {
        let rig = self.limited(|limits| limits.max_binding_bytes = bytes)?;
        Ok(Self { gpu: testing::without_addresses(&rig.gpu), ..rig })
    }

    /// The same rig with kernels that bring `faults` on themselves.
    pub fn faulty(&self, faults: testing::Faults) -> Self {
        Self {
            gpu: testing::with_hooks(&self.gpu, |hooks| hooks.faults = faults),
            depth: self.depth,
        }
    }

    /// `data` between guards, `offset` elements past an aligned address.
    pub fn guarded<T: Pod>(&self, data: &[T], offset: usize) -> Result<Guarded<T>> {
        let Guarded { gpu, whole, lead, slice } =
            self.guarded_bytes(bytemuck::cast_slice(data), offset * size_of::<T>())?;
        Ok(Guarded { gpu, whole, lead, slice: slice.cast() })
    }

    fn guarded_bytes(&self, data: &[u8], offset: usize) -> Result<Guarded<u8>> {
        let lead = GUARD_BYTES + offset;
        let whole = self.gpu.upload(&[&vec![GUARD; lead], data, &[GUARD; GUARD_BYTES]].concat())?;
        let slice = whole.slice().slice(lead as u64..(lead + data.len()) as u64)?;
        Ok(Guarded { gpu: self.gpu.clone(), whole, lead, slice })
    }

    /// Room for `len` results, `offset` elements past an aligned address.
    pub fn output<T: Pod>(&self, len: usize, offset: usize) -> Result<Output<T>> {
        let garbage = random_bits(len, 77);
        let guarded = self.guarded(&garbage, offset)?;
        Ok(Output { slice: guarded.slice, guarded, garbage })
    }

    /// The same rig with `entry`, where look-back soon stops waiting and every `every`th tile never
    /// answers.
    pub fn withholding(&self, entry: ProfileEntry, every: u32) -> Result<Self> {
        let faults = testing::Faults { withhold_every: every, ..Default::default() };
        Ok(self.tuned(entry.set("spin", 4))?.faulty(faults))
    }

    /// Scratch of exactly the size needed, full of garbage, between guards.
    pub fn scratch(&self, needed: Scratch) -> Result<Guarded<u8>> {
        let mut garbage = vec![0; usize::try_from(needed.size)?];
        Rng::with_seed(needed.size).fill(&mut garbage);
        self.guarded(&garbage, 0)
    }

    /// Records `work`, and fails if its chain lacks a barrier.
    pub fn record(
        &self,
        work: impl FnOnce(&mut Recorder) -> vkprim::Result<()>,
    ) -> Result<Commands> {
        self.record_boxed(Box::new(work))
    }

    fn record_boxed(&self, work: Work) -> Result<Commands> {
        let commands = self.gpu.record(|job| work(job))?;
        barriers::check_explicit(testing::trace(&commands))?;
        Ok(commands)
    }

    /// As [`Rig::record`], then submits and waits.
    pub fn run(&self, work: impl FnOnce(&mut Recorder) -> vkprim::Result<()>) -> Result<()> {
        self.run_boxed(Box::new(work))
    }

    fn run_boxed(&self, work: Work) -> Result<()> {
        self.record_boxed(work)?.submit()?;
        Ok(())
    }
}

impl<T: Pod> Guarded<T> {
    /// The slice's elements. Fails if a guard was written.
    pub fn read(&self) -> Result<Vec<T>> {
        let bytes = self.gpu.read(self.whole.slice())?;
        Ok(bytemuck::pod_collect_to_vec(between_guards(&bytes, self.lead, &self.slice)?))
    }
}

fn between_guards<'a>(bytes: &'a [u8], lead: usize, slice: &dyn Debug) -> Result<&'a [u8]> {
    let (before, rest) = bytes.split_at(lead);
    let (data, after) = rest.split_at(rest.len() - GUARD_BYTES);
    ensure!(before.iter().all(|&b| b == GUARD), "bytes before {slice:?} were written");
    ensure!(after.iter().all(|&b| b == GUARD), "bytes after {slice:?} were written");
    Ok(data)
}

/// A guarded slice full of garbage, for results that go to its front.
pub struct Output<T> {
    guarded: Guarded<T>,
    garbage: Vec<T>,
    pub slice: Slice<T>,
}

impl<T: Pod + Debug> Output<T> {
    /// Fails unless it starts with `expected`, and the rest is as it was. Then puts the garbage
    /// back.
    pub fn holds(&self, what: &str, expected: &[T]) -> Result<()> {
        ensure!(expected.len() <= self.garbage.len(), "{what} cannot hold what is expected");
        same(what, &self.guarded.read()?, &[expected, &self.garbage[expected.len()..]].concat())?;
        Ok(self.guarded.gpu.write(self.slice, &self.garbage)?)
    }
}
