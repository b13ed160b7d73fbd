//! Sorts each batch of splats by opacity and then size, in two ways: inside a shader of our own
//! that includes vkprim's quicksort, and as a recorded sort with the same `less`.
//!
//! Usage: custom-order [SCENE.splat|SCENE.ply]

use anyhow::{Result, ensure};
use splats::kernels::batches;
use splats::kernels::importance::{self, Key};
use vkprim::{Gpu, Grid, Kernel, Len, Sort};

const BATCH: u32 = 2048;

fn main() -> Result<()> {
    let scene = splats::load_from_arguments()?;
    let (gpu, len) = (Gpu::new()?, u32::try_from(scene.len())?);
    let device = gpu.device();
    let key = |(splat, index): (&splats::Splat, u32)| Key {
        opacity: splat.color[3].into(),
        size: splat.scale.into_iter().fold(f32::MIN, f32::max),
        index,
    };
    let mut expected: Vec<Key> = scene.iter().zip(0..).map(key).collect();

    let shader = batches::shader(device, batches::Variant {}, batches::Spec {})?;
    // SAFETY: each buffer holds `len` elements, and the shader stays below that.
    let kernel = unsafe { Kernel::new(device, shader) }?;
    let (splats, own, spare) =
        (gpu.upload(&scene)?, gpu.buffer::<Key>(len.into())?, gpu.buffer::<Key>(len.into())?);
    let args = batches::Args {
        splats: splats.slice().bytes(),
        keys: own.slice().bytes(),
        spare: spare.slice().bytes(),
        len,
        batch: BATCH,
    };
    gpu.run(|rec| rec.dispatch(&kernel, &args, Grid::Xyz([len.div_ceil(BATCH), 1, 1])))?;

    // SAFETY: the ordering has no loops, arrays or optional features.
    let sort = unsafe { Sort::by(importance::OPERATOR) }
        .row_len(BATCH.into())
        .max_len(len.into())
        .build(device)?;
    let (recorded, scratch) = (gpu.upload(&expected)?, gpu.scratch(sort.scratch())?);
    gpu.run(|rec| sort.record(rec, recorded.slice(), Len::Host(len.into()), scratch.slice()))?;

    for batch in expected.chunks_mut(BATCH as usize) {
        batch.sort_by(|a, b| b.opacity.cmp(&a.opacity).then(b.size.total_cmp(&a.size)));
    }
    ensure!(gpu.read(own.slice())? == expected, "our own shader's order is not the CPU's");
    ensure!(gpu.read(recorded.slice())? == expected, "the recorded sort's order is not the CPU's");
    println!("{} batches are in the CPU's order, both ways", len.div_ceil(BATCH));
    println!("the first batch starts with {:?}", expected[0]);
    Ok(())
}
