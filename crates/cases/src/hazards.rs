//! Cases for the barriers that a `Gpu` adds. None of these records through the rig, which takes an
//! added barrier for a fault of the operation.

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use vkprim::testing::{self, Step};
use vkprim::{
    Access, Bincount, Buffer, Fill, Gather, Gpu, Grid, Image, Indirect, Job, Kernel, Len, Pyramid,
    Reduce, Scan, Select, Slice, Sort, TexelFormat, TextureReduce,
};
use vkprim_suite::kernels::add;
use vkprim_suite::{Case, Depth, Rig, barriers, same};

/// Of the slices that operations work on.
const LEN: u64 = 1024;
/// Words from one aligned offset to the next, on any device.
const ALIGNED: u64 = 64;
const WORKGROUP: u32 = 32;
const FORMAT: TexelFormat<f32> = TexelFormat::R32_FLOAT;
const SIDE: u32 = 16;

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("hazards/only_missing_barriers_are_added", Depth::Normal, only_missing),
        Case::new("hazards/random_chains_run_as_if_one_at_a_time", Depth::Normal, random_chains),
    ]
}

type Work<'a> = Box<dyn Fn(&mut Job) -> vkprim::Result<()> + 'a>;

/// Operations, and the memory that they share.
struct Bench {
    gpu: Gpu,
    fill: Fill<u32>,
    sort: Sort<u32>,
    scan: Scan<u32>,
    sum: Reduce<u32>,
    select: Select<u32>,
    gather: Gather<u32>,
    bincount: Bincount<u32>,
    indirect: Indirect,
    add: Kernel<add::Args>,
    pyramid: Pyramid,
    greatest: TextureReduce<f32, f32>,
    /// Each has room for two slices.
    data: [Buffer<u32>; 3],
    counts: [Buffer<u32>; 2],
    grids: [Buffer<u32>; 2],
    scratch: [Buffer<u8>; 2],
    sources: [Image<f32>; 2],
    /// Takes a source's pyramid.
    levels: Image<f32>,
}

impl Bench {
    fn new(rig: &Rig) -> Result<Self> {
        let (gpu, device) = (rig.gpu.clone(), rig.device());
        let spec = add::Spec { workgroup: WORKGROUP, factor: 3 };
        let sort = Sort::keys().max_len(LEN).build(device)?;
        let source = |seed| {
            let mut rng = Rng::with_seed(seed);
            let texels = Vec::from_iter((0..SIDE * SIDE).map(|_| rng.f32()));
            gpu.upload_image(FORMAT, [SIDE; 2], &texels)
        };
        // More than any of these needs for so few elements.
        let scratch = || gpu.buffer(sort.scratch().size.max(1 << 20));
        Ok(Self {
            fill: Fill::values().build(device)?,
            scan: Scan::sum().max_len(LEN).build(device)?,
            sum: Reduce::sum().max_len(LEN).build(device)?,
            select: Select::values().max_len(LEN).build(device)?,
            gather: Gather::values().max_len(LEN).build(device)?,
            bincount: Bincount::values(LEN).max_len(LEN).build(device)?,
            indirect: Indirect::dispatch(WORKGROUP).max_len(LEN).build(device)?,
            // SAFETY: it is always given slices of `LEN` words, and that length.
            add: unsafe { Kernel::new(device, add::shader(device, add::Variant {}, spec)?) }?,
            pyramid: Pyramid::max(FORMAT).max_size([SIDE; 2]).build(device)?,
            greatest: Reduce::max::<f32>().texture().max_size([SIDE; 2]).build(device)?,
            data: [gpu.buffer(2 * LEN)?, gpu.buffer(2 * LEN)?, gpu.buffer(2 * LEN)?],
            counts: [gpu.buffer(1)?, gpu.buffer(1)?],
            grids: [gpu.buffer(3)?, gpu.buffer(3)?],
            scratch: [scratch()?, scratch()?],
            sources: [source(1)?, source(2)?],
            levels: gpu.storage_image(FORMAT, [SIDE / 2; 2], 2)?,
            sort,
            gpu,
        })
    }

    fn add(
        &self,
        job: &mut Job,
        from: Slice<u32>,
        to: Slice<u32>,
        grid: Grid,
    ) -> vkprim::Result<()> {
        let (source, target) = (from.bytes(), to.bytes());
        job.dispatch(&self.add, &add::Args { source, target, len: LEN as u32, amount: 1 }, grid)
    }

    fn reset(&self, seed: u64) -> Result<()> {
        let mut rng = Rng::with_seed(seed);
        for buffer in self.data.iter().chain(&self.counts) {
            // Small enough to be indices, bins and lengths, and half of them clear as flags.
            let word = |_| if rng.bool() { 0 } else { rng.u32(..LEN as u32) };
            self.gpu.write(buffer.slice(), &Vec::from_iter((0..buffer.slice().len()).map(word)))?;
        }
        for grid in &self.grids {
            self.gpu.write(grid.slice(), &[5, 1, 1])?;
        }
        Ok(self.gpu.write_level(&self.levels, 0, &[0f32; (SIDE * SIDE / 4) as usize])?)
    }

    fn contents(&self) -> Result<Vec<u32>> {
        let mut words = self.gpu.read_level(&self.levels, 0)?;
        for buffer in self.data.iter().chain(&self.counts).chain(&self.grids) {
            words.extend(self.gpu.read(buffer.slice())?);
        }
        Ok(words)
    }

    /// Any operation on any of the memory. Slices start at multiples of `step` words.
    fn random_work(&self, rng: &mut Rng, step: u64) -> Result<Work<'_>> {
        let mut buffers = self.data.each_ref();
        rng.shuffle(&mut buffers);
        let mut part = |which: usize| {
            let start = rng.u64(..=LEN / step) * step;
            buffers[which].slice().slice(start..start + LEN)
        };
        let (a, b, c) = (part(0)?, part(1)?, part(2)?);
        let which = rng.usize(..2);
        let (count, other_count) = (self.counts[which].slice(), self.counts[1 - which].slice());
        let len = if rng.bool() { Len::Host(LEN) } else { Len::Device(other_count) };
        let (grid, scratch) = (self.grids[which].slice(), self.scratch[rng.usize(..2)].slice());
        let (source, value) = (self.sources[which].texture(), rng.u32(..LEN as u32));
        let levels = &self.levels;
        Ok(match rng.u32(..13) {
            0 => Box::new(move |job| self.fill.record(job, a, value, len)),
            1 => Box::new(move |job| self.fill.record(job, count, value, Len::Host(1))),
            2 => Box::new(move |job| self.sort.record(job, a, len, scratch)),
            3 => Box::new(move |job| self.scan.record(job, a, b, len, scratch)),
            4 => Box::new(move |job| self.sum.record(job, a, b, len, scratch)),
            5 => Box::new(move |job| self.select.record(job, a, b, c, count, len, scratch)),
            6 => Box::new(move |job| self.gather.record(job, a, b, c, len)),
            7 => Box::new(move |job| self.bincount.record(job, a, b, None, len, scratch)),
            8 => Box::new(move |job| self.indirect.record(job, count, grid)),
            9 => Box::new(move |job| self.add(job, a, b, Grid::Indirect(grid))),
            10 => Box::new(move |job| self.pyramid.record(job, source, levels.levels(), scratch)),
            11 => {
                Box::new(move |job| self.greatest.record(job, levels.texture(), a.cast(), scratch))
            }
            _ => Box::new(move |job| job.copy(a, b)),
        })
    }

    /// What each barrier that the job adds to `work` comes before.
    fn added(&self, work: impl FnOnce(&mut Job) -> vkprim::Result<()>) -> Result<Vec<Access>> {
        let commands = self.gpu.record(work)?;
        barriers::check(testing::trace(&commands))?;
        let after = |step: &Step| match step {
            Step::AddedBarrier(_, after) => Some(*after),
            _ => None,
        };
        Ok(testing::trace(&commands).iter().filter_map(after).collect())
    }
}

fn only_missing(rig: &Rig) -> Result<()> {
    let bench = &Bench::new(rig)?;
    let [a, b, c] = bench.data.each_ref().map(Buffer::slice);
    let (low, high) = (a.slice(..LEN)?, a.slice(LEN..)?);
    let ([count, _], [grid, _]) = (&bench.counts, &bench.grids);
    let (count, grid, all) = (count.slice(), grid.slice(), Len::Host(LEN));
    let [scratch, other_scratch] = bench.scratch.each_ref().map(Buffer::slice);

    let fill = |target| -> Work { Box::new(move |job| bench.fill.record(job, target, 1, all)) };
    let add = |from, to| -> Work { Box::new(move |job| bench.add(job, from, to, Grid::Linear(1))) };
    let barrier = |after| -> Work {
        Box::new(move |job| {
            job.barrier(Access::COMPUTE_WRITE, after);
            Ok(())
        })
    };
    let sort = |keys, scratch| -> Work {
        Box::new(move |job| bench.sort.record(job, keys, Len::Device(count), scratch))
    };
    let scan = |data, scratch| -> Work {
        Box::new(move |job| bench.scan.record_in_place(job, data, Len::Device(count), scratch))
    };
    let write_grid = || -> Work { Box::new(move |job| bench.indirect.record(job, count, grid)) };
    let use_grid = || -> Work { Box::new(move |job| bench.add(job, b, c, Grid::Indirect(grid))) };
    let write_levels = || -> Work {
        let (source, levels) = (bench.sources[0].texture(), bench.levels.levels());
        Box::new(move |job| bench.pyramid.record(job, source, levels, scratch))
    };
    let sample = |image: &Image<f32>| -> Work {
        let texture = image.texture();
        Box::new(move |job| bench.greatest.record(job, texture, a.cast(), other_scratch))
    };
    let failed_fill = || -> Work {
        Box::new(move |job| {
            let too_long = job.chain(c"fails", |rec| {
                bench.fill.record(rec, low, 1, all)?;
                bench.fill.record(rec, low, 1, Len::Host(LEN + 1))
            });
            assert!(too_long.is_err());
            Ok(())
        })
    };

    let compute = Access::COMPUTE_READ | Access::COMPUTE_WRITE;
    let indirect = compute | Access::INDIRECT_READ;
    let chains = [
        ("a read after a write", vec![fill(low), add(low, b)], Some(compute)),
        ("a write after a write", vec![fill(low), fill(low)], Some(compute)),
        ("a write after a read", vec![add(low, b), fill(low)], Some(compute)),
        ("two reads", vec![add(low, b), add(low, c)], None),
        ("two parts of a buffer", vec![fill(low), fill(high)], None),
        ("one barrier for two", vec![fill(a), fill(b), add(a, c), fill(b)], Some(compute)),
        ("the caller's barrier", vec![fill(low), barrier(compute), add(low, b)], None),
        (
            "one for reads only",
            vec![fill(a), barrier(Access::COMPUTE_READ), fill(a)],
            Some(compute),
        ),
        ("shared scratch", vec![scan(a, scratch), scan(b, scratch)], Some(compute)),
        ("scratch for each", vec![sort(a, scratch), sort(b, other_scratch)], None),
        ("a new grid", vec![write_grid(), use_grid()], Some(indirect)),
        ("one for shaders only", vec![write_grid(), barrier(compute), use_grid()], Some(indirect)),
        ("one for the grid", vec![write_grid(), barrier(indirect), use_grid()], None),
        ("an old grid", vec![fill(a), use_grid()], None),
        ("a grid that is overwritten", vec![use_grid(), write_grid()], Some(compute)),
        ("two views of an image", vec![write_levels(), sample(&bench.levels)], Some(compute)),
        ("two images", vec![write_levels(), sample(&bench.sources[1])], None),
        ("a chain that failed", vec![failed_fill(), fill(low)], None),
    ];
    for (name, chain, expected) in chains {
        let added = bench.added(|job| chain.iter().try_for_each(|work| work(job))).context(name)?;
        ensure!(added == expected.as_slice(), "{name}: added {added:?}, not {expected:?}");
    }
    Ok(())
}

fn random_chains(rig: &Rig) -> Result<()> {
    const OPERATIONS: usize = 12;
    let bench = Bench::new(rig)?;
    let check = |seed: u64| {
        // Slices that are apart may share an aligned binding, and then get a barrier too.
        let (mut rng, is_aligned) = (Rng::with_seed(seed), seed.is_multiple_of(2));
        let work = |_| bench.random_work(&mut rng, if is_aligned { ALIGNED } else { 1 });
        let chain: Vec<_> = (0..OPERATIONS).map(work).collect::<Result<_>>()?;

        bench.reset(seed)?;
        chain.iter().try_for_each(|work| bench.gpu.run(work))?;
        let one_at_a_time = bench.contents()?;

        bench.reset(seed)?;
        let mut commands = bench.gpu.record(|job| chain.iter().try_for_each(|work| work(job)))?;
        commands.submit()?;
        same("the memory", &bench.contents()?, &one_at_a_time)?;
        match is_aligned {
            true => barriers::check_added_are_needed(testing::trace(&commands)),
            false => barriers::check(testing::trace(&commands)),
        }
    };
    let seeds = if rig.depth == Depth::Full { 400 } else { 40 };
    (0..seeds).try_for_each(|seed| check(seed).with_context(|| format!("seed {seed}")))
}
