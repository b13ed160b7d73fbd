//! Occlusion culling: builds the pyramid of a depth buffer, tests every splat against it, and
//! lists the survivors, all in one command buffer. Then it checks that no visible splat was lost.
//!
//! Usage: occlusion [SCENE.splat|SCENE.ply]

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};
use splats::kernels::occlude;
use splats::{Camera, Splat};
use vkprim::{Gpu, Grid, Kernel, Len, Pyramid, Select, TexelFormat};

/// Both are odd, so that the pyramid's last row and column have pixels left over to take.
const SCREEN: [u32; 2] = [641, 479];
const NEAR: f32 = 0.05;

/// As in `occlude.comp`. Each splat is drawn as an opaque square.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Square {
    low: [u32; 2],
    high: [u32; 2],
    depth: f32,
    _padding: u32,
}

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    let camera = Camera::looking_at(&scene, 0.9);
    let squares = Vec::from_iter(scene.iter().filter_map(|splat| Square::of(splat, &camera)));
    ensure!(!squares.is_empty(), "no splat is on the screen");
    // A renderer has this from its depth pass.
    let depths = draw(squares.iter());

    let survivors = cull(&Gpu::new()?, &squares, &depths)?;

    let shows = |square: &&Square| square.pixels().any(|pixel| square.depth <= depths[pixel]);
    let survivors = || survivors.iter().map(|&index| &squares[index as usize]);
    let (visible, kept) = (squares.iter().filter(shows).count(), survivors().filter(shows).count());
    ensure!(kept == visible, "{} visible splats were culled", visible - kept);
    ensure!(draw(survivors()) == depths, "the survivors give another picture");
    println!(
        "{} of {} splats on the screen pass the depth pyramid, with all {visible} visible ones",
        survivors().count(),
        squares.len()
    );
    Ok(())
}

/// The indices of the squares that may be visible.
fn cull(gpu: &Gpu, squares: &[Square], depths: &[f32]) -> Result<Vec<u32>> {
    let (device, len) = (gpu.device(), squares.len() as u64);
    let pyramid = Pyramid::max(TexelFormat::R32_FLOAT).max_size(SCREEN).build(device)?;
    let select = Select::indices().max_len(len).build(device)?;
    let occlude = occlude::shader(device, Default::default(), Default::default())?;
    // SAFETY: the shader reads `len` squares and writes as many flags, and clamps its fetches.
    let occlude = unsafe { Kernel::new(device, occlude) }?;

    let depth = gpu.upload_image(TexelFormat::R32_FLOAT, SCREEN, depths)?;
    let half = SCREEN.map(|side| side / 2);
    let farthest = gpu.storage_image(TexelFormat::R32_FLOAT, half, pyramid.levels(SCREEN))?;
    let (squares, flags) = (gpu.upload(squares)?, gpu.buffer::<u32>(len)?);
    let (survivors, count) = (gpu.buffer::<u32>(len)?, gpu.buffer::<u32>(1)?);
    let scratch = [gpu.scratch(pyramid.scratch())?, gpu.scratch(select.scratch())?];
    let args = occlude::Args {
        squares: squares.slice().bytes(),
        farthest: farthest.texture().view(),
        flags: flags.slice().bytes(),
        len: u32::try_from(len)?,
    };
    gpu.run(|rec| {
        pyramid.record(rec, depth.texture(), farthest.levels(), scratch[0].slice())?;
        rec.dispatch(&occlude, &args, Grid::Xyz([args.len.div_ceil(128), 1, 1]))?;
        let (flags, survivors, count) = (flags.slice(), survivors.slice(), count.slice());
        select.record_indices(rec, flags, survivors, count, Len::Host(len), scratch[1].slice())
    })?;
    let count = u64::from(gpu.read(count.slice())?[0]);
    Ok(gpu.read(survivors.slice().slice(..count)?)?)
}

/// The nearest depth at each pixel.
fn draw<'a>(squares: impl Iterator<Item = &'a Square>) -> Vec<f32> {
    let mut depths = vec![f32::INFINITY; (SCREEN[0] * SCREEN[1]) as usize];
    for square in squares {
        square.pixels().for_each(|pixel| depths[pixel] = depths[pixel].min(square.depth));
    }
    depths
}

impl Square {
    /// Nothing if the splat is off the screen.
    fn of(splat: &Splat, camera: &Camera) -> Option<Self> {
        /// A Gaussian has faded by so many standard deviations.
        const REACH: f32 = 3.0;
        let [x, y, depth] = camera.project(splat);
        let radius = REACH * splat.scale.into_iter().fold(0.0, f32::max) * Camera::FOCAL;
        let [width, height] = SCREEN.map(|side| side as f32);
        let corner = |reach: f32| {
            [(x, width), (y, height)].map(|(at, side)| ((at + reach) / depth * width + side) / 2.0)
        };
        let (low, high) = (corner(-radius), corner(radius));
        let on_screen = low[0] < width && low[1] < height && high[0] >= 0.0 && high[1] >= 0.0;
        let pixel = |at: [f32; 2]| [0, 1].map(|axis| (at[axis] as u32).min(SCREEN[axis] - 1));
        (depth > NEAR && on_screen).then(|| Self {
            low: pixel(low),
            high: pixel(high),
            depth,
            _padding: 0,
        })
    }

    fn pixels(&self) -> impl Iterator<Item = usize> {
        let (columns, rows) = (self.low[0]..=self.high[0], self.low[1]..=self.high[1]);
        rows.flat_map(move |y| columns.clone().map(move |x| (y * SCREEN[0] + x) as usize))
    }
}
