//! Prints the plan of each complex f32 shape, and the time to build it and fill its tables.
//!
//! `cargo run --release --example fft_plans -- 4096 1009 1080x1920`
//!
//! Each shape is built on one device and then on a fresh one, where only the driver's own cache
//! of compiled pipelines is warm.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use vkprim::Gpu;
use vkprim::fft::Fft;

fn main() -> Result<()> {
    let (first, second) = (Gpu::new()?, Gpu::new()?);
    for gpu in [&first, &second] {
        // A device's first allocation and submission are slow, whatever they are for.
        gpu.upload(&[0u32])?;
    }
    for argument in std::env::args().skip(1) {
        let shape: Result<Vec<u64>, _> = argument.split('x').map(str::parse).collect();
        let shape =
            shape.with_context(|| format!("{argument} is not a shape such as 1080x1920"))?;
        let (cold, _) = create(&first, &shape)?;
        let (warm, plan) = create(&second, &shape)?;
        let [cold, warm] = [cold, warm].map(|time| time.as_secs_f64() * 1e3);
        println!("{argument}: first {cold:.2} ms, again {warm:.2} ms\n{plan}\n");
    }
    Ok(())
}

fn create(gpu: &Gpu, shape: &[u64]) -> Result<(Duration, String)> {
    let start = Instant::now();
    let (fft, _tables) = gpu.initialize(&Fft::complex::<f32>(shape).build(gpu.device())?)?;
    Ok((start.elapsed(), fft.plan().to_string()))
}
