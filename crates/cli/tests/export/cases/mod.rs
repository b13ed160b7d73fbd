//! Each operation as it is exported, and the same as a program of the library has it.

mod built_in;
mod custom;

use std::cell::RefCell;
use std::collections::BTreeMap;

use bytemuck::Pod;
use vkprim::{Buffer, Bytes, Device, Gpu, Job, Len, Result, Scratch, Segments, Slice};
use vkprim_export::Capture;

use crate::memory::Contents;

/// Commands find it as `window.npy`.
pub const WINDOW: [f32; 8] = [0.1, 0.4, 0.8, 1.0, 1.0, 0.8, 0.4, 0.1];

pub struct Case {
    pub name: &'static str,
    pub source: Source,
    /// How buffers start where floats would not do, and the parameters as `params`.
    pub inputs: fn() -> BTreeMap<&'static str, Vec<u8>>,
    pub library: fn(&Library) -> Result<()>,
}

pub enum Source {
    /// What follows `vkprim export`. A GLSL file is one of the suite's operators.
    Command(&'static str),
    Library(fn(&mut Capture) -> Result<()>),
}

pub fn all() -> Vec<Case> {
    built_in::all().into_iter().chain(custom::all()).collect()
}

fn random(len: usize, seed: u64) -> impl Iterator<Item = u32> {
    let next = |state: &u64| Some(state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1));
    std::iter::successors(Some(seed), next).skip(2).take(len).map(|state| (state >> 32) as u32)
}

/// From -1 to 1.
pub fn floats(len: usize, seed: u64) -> Vec<u8> {
    bytes(random(len, seed).map(|word| word as i32 as f32 / 2f32.powi(31)))
}

fn bytes<T: Pod>(all: impl IntoIterator<Item = T>) -> Vec<u8> {
    bytemuck::cast_slice(&Vec::from_iter(all)).to_vec()
}

fn word(word: u32) -> Vec<u8> {
    bytes([word])
}

fn below(end: u32, len: usize) -> Vec<u8> {
    bytes(random(len, end.into()).map(|word| word % end))
}

fn sorted_below(end: u32, len: usize) -> Vec<u8> {
    let mut words = Vec::from_iter(random(len, end.into()).map(|word| word % end));
    words.sort_unstable();
    bytes(words)
}

/// A case's buffers on a device of the library's.
pub struct Library<'a> {
    gpu: &'a Gpu,
    buffers: BTreeMap<String, Buffer<u8>>,
    params: &'a [u8],
    memories: RefCell<Vec<Buffer<u8>>>,
}

impl<'a> Library<'a> {
    pub fn new(gpu: &'a Gpu, contents: &Contents, params: &'a [u8]) -> Self {
        let buffers =
            contents.iter().map(|(name, bytes)| (name.clone(), gpu.upload(bytes).unwrap()));
        Self { gpu, buffers: buffers.collect(), params, memories: RefCell::default() }
    }

    pub fn contents(&self) -> Contents {
        self.buffers
            .keys()
            .map(|name| (name.clone(), self.gpu.read(self.get(name)).unwrap()))
            .collect()
    }

    fn device(&self) -> &Device {
        self.gpu.device()
    }

    fn get<T: Pod>(&self, name: &str) -> Slice<T> {
        self.buffers.get(name).unwrap_or_else(|| panic!("the plan has no {name}")).slice().cast()
    }

    fn len(&self) -> Len {
        Len::Device(self.get("length"))
    }

    fn segments(&self) -> Segments {
        Segments::new(self.get("offsets")).count(self.len())
    }

    fn params<P: Pod>(&self) -> P {
        bytemuck::pod_read_unaligned(self.params)
    }

    fn memory(&self, needed: Scratch) -> Bytes {
        let buffer = self.gpu.scratch(needed).unwrap();
        let slice = buffer.slice();
        self.memories.borrow_mut().push(buffer);
        slice
    }

    fn run(&self, work: impl FnOnce(&mut Job) -> Result<()>) -> Result<()> {
        self.gpu.run(work)
    }
}
