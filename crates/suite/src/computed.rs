//! The CPU twin and benchmarks of computed keys: the order of a frame's splats.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use vkprim::{
    Buffer, Computed, ComputedBuilder, Device, Gpu, Grade, GradeBuilder, Grid, Kernel, Len, Pairs,
    Recorder, Scratch, Select, Sort,
};

use crate::bench::{Benchmark, Built, Workload, cost_of_all, largest_log2, timed};
use crate::hardware::catalog::{Entry, Needs, entry};
use crate::kernels::project;
use crate::operators::depth::{self, Params, Splat};
use crate::operators::depth_of_position::{self, Position};
use crate::operators::ranked;
use crate::same;

pub const OPERATION: crate::Operation =
    crate::Operation { benchmarks, searches: |_| Vec::new(), catalog };

/// It looks along z from the origin, so that every depth is exact.
pub const CAMERA: Params =
    Params { camera: [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]] };
const DEPTHS: RangeInclusive<f32> = 0.1..=1000.0;

/// Splats at random depths. `is_visible` says of each index whether [`CAMERA`] sees it.
pub fn scene(len: usize, mut is_visible: impl FnMut(usize) -> bool) -> Vec<Splat> {
    let mut rng = fastrand::Rng::with_seed(1);
    let splat = |index| {
        let depth = 0.1 + 999.0 * rng.f32();
        let across = if is_visible(index) { 0.5 } else { 2.0 } * depth;
        Splat { position: [across, 0.0, depth], rest: [f32::NAN; 5] }
    };
    (0..len).map(splat).collect()
}

/// The indices of the visible splats, back to front.
pub fn twin(scene: &[Splat]) -> Vec<u32> {
    let position = |&index: &u32| scene[index as usize].position;
    let is_visible = |index: &u32| position(index)[0] < position(index)[2];
    let mut order = Vec::from_iter((0..scene.len() as u32).filter(is_visible));
    order.sort_by(|a, b| position(b)[2].total_cmp(&position(a)[2]));
    order
}

/// The operation that gives what [`twin`] does.
pub fn back_to_front(max_len: u64) -> ComputedBuilder<Grade<f32>, Splat, Params> {
    // SAFETY: the GLSL has no loops, optional features or indices that vary.
    unsafe { by_depth(max_len).computed_by(depth::OPERATOR) }
}

/// The same as `scripts/demo` has it: for the splats' positions, as a field.
pub fn of_positions(device: &Device, max_len: u64) -> Result<Computed<Grade<f32>, Position>> {
    // SAFETY: as above.
    let grade = unsafe { by_depth(max_len).computed_by(depth_of_position::OPERATOR) };
    Ok(grade.build(&device.strided())?.with(&CAMERA)?)
}

fn by_depth(max_len: u64) -> GradeBuilder<f32> {
    Grade::keys().descending().key_range(DEPTHS).max_len(max_len)
}

type Build = fn(&Frame, &Gpu) -> Result<Built>;

struct Frame {
    splats: Buffer<Splat>,
    order: Buffer<u32>,
    count: Buffer<u32>,
    expected: Vec<u32>,
    cpu: Duration,
    build: Build,
}

fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let mut sizes =
        [20, 23].map(|log2| largest_log2(device, log2, size_of::<Splat>() as u64)).to_vec();
    sizes.dedup();
    let ways: [(&str, Build); 2] = [("as-one", Frame::as_one), ("in-steps", Frame::in_steps)];
    let of_size = |log2: u32| {
        ways.map(|(way, build)| {
            let prepare = move |gpu: &Gpu| Frame::new(gpu, 1usize << log2, build);
            Benchmark::new(format!("cull-and-grade/{way}"), format!("2^{log2}"), prepare)
        })
    };
    sizes.into_iter().flat_map(of_size).collect()
}

impl Frame {
    fn new(gpu: &Gpu, len: usize, build: Build) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(2);
        let scene = scene(len, |_| rng.bool());
        let (expected, cpu) = timed(|| twin(&scene));
        let (splats, order, count) = (gpu.upload(&scene)?, gpu.buffer(len as u64)?, gpu.buffer(1)?);
        Ok(Self { splats, order, count, expected, cpu, build })
    }

    fn as_one(&self, gpu: &Gpu) -> Result<Built> {
        let (positions, order, len) =
            (self.splats.slice().field(0)?, self.order.slice(), self.items());
        let grade = of_positions(gpu.device(), len)?.count_to(self.count.slice());
        let cost = grade.cost(len, self.expected.len() as u64);
        Built::new(gpu, cost, grade.scratch(), move |rec, scratch| {
            grade.record(rec, positions, order, Len::Host(len), scratch)
        })
    }

    /// A projection kernel, a select of the depths and of their indices, and a sort of those.
    fn in_steps(&self, gpu: &Gpu) -> Result<Built> {
        let (device, len, kept) = (gpu.device(), self.items(), self.expected.len() as u64);
        let shader = project::shader(device, project::Variant {}, project::Spec {})?;
        // SAFETY: the shader touches `len` elements of each buffer.
        let projection = unsafe { Kernel::new(device, shader) }?;
        let select_depths = Select::values::<f32>().max_len(len).build(device)?;
        let select_indices = Select::indices().max_len(len).build(device)?;
        let sort = Sort::keys::<f32>().values::<u32>().descending().key_range(DEPTHS);
        let sort = sort.without_keys().max_len(len).build(device)?;

        let costs =
            [select_depths.cost(len, kept), select_indices.cost(len, kept), sort.cost(kept)];
        let mut cost = cost_of_all(costs);
        // The projection reads a position, and writes a depth and a flag.
        cost.dispatches += 1;
        cost.data_bytes += 4 * (3 + 2) * len;
        let needs = [select_depths.scratch(), select_indices.scratch(), sort.scratch()];
        let (depths, flags) = (gpu.buffer(len)?, gpu.buffer(len)?);
        let (kept_depths, kept_indices) = (gpu.buffer(len)?, gpu.buffer(len)?);
        let (splats, order, count) = (self.splats.slice(), self.order.slice(), self.count.slice());
        Built::new(gpu, cost, Scratch::shared_by(needs), move |rec: &mut Recorder, scratch| {
            let (depths, flags, all) = (depths.slice(), flags.slice(), Len::Host(len));
            let args = project::Args {
                splats: splats.bytes(),
                depths: depths.bytes(),
                flags: flags.bytes(),
                camera: CAMERA.camera,
                len: len as u32,
            };
            rec.dispatch(&projection, &args, Grid::Linear(args.len.div_ceil(128)))?;
            rec.compute_barrier();
            select_depths.record(rec, depths, flags, kept_depths.slice(), count, all, scratch)?;
            rec.compute_barrier();
            select_indices.record_indices(rec, flags, kept_indices.slice(), count, all, scratch)?;
            rec.compute_barrier();
            let from = Pairs::new(kept_depths.slice(), kept_indices.slice());
            sort.record_into(rec, from, Pairs::values(order), Len::Device(count), scratch)
        })
    }
}

impl Workload for Frame {
    fn items(&self) -> u64 {
        self.splats.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        (self.build)(self, gpu)
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let order = self.order.slice().slice(..u64::from(gpu.read(self.count.slice())?[0]))?;
        same("the order", &gpu.read(order)?, &self.expected)?;
        Ok(gpu.write(order, &vec![u32::MAX; self.expected.len()])?)
    }

    fn cpu(&self) -> Option<Duration> {
        Some(self.cpu)
    }
}

fn catalog() -> Vec<Entry> {
    vec![
        entry("computed/cull-and-grade", |device, len| {
            let built = back_to_front(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        entry("computed/keys-u64", |device, len| {
            // SAFETY: the GLSL has no loops, optional features or indices that vary.
            let sort = unsafe { Sort::keys::<u64>().max_len(len).computed_by(ranked::OPERATOR) };
            let built = sort.build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
    ]
}
