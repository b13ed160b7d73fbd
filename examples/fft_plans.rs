//! Prints the plan of each complex f32 shape.
//!
//! `cargo run --example fft_plans -- 4096 1009 1080x1920`

use anyhow::{Context, Result};
use vkprim::Gpu;
use vkprim::fft::Fft;

fn main() -> Result<()> {
    let gpu = Gpu::new()?;
    for argument in std::env::args().skip(1) {
        let shape: Result<Vec<u64>, _> = argument.split('x').map(str::parse).collect();
        let shape =
            shape.with_context(|| format!("{argument} is not a shape such as 1080x1920"))?;
        println!("{argument}:\n{}\n", Fft::complex::<f32>(&shape).build(gpu.device())?.plan());
    }
    Ok(())
}
