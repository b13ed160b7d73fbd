//! Compiles `glsl/`. Each file of `kernels/` lists one operation's kernels and variants.

mod kernels {
    pub mod bincount;
    pub mod fft;
    pub mod reduce;
    pub mod scan;
    pub mod select;
    pub mod sort;
}

use std::path::Path;

use vkprim_build::{Kernel, Shaders};

fn main() -> anyhow::Result<()> {
    let include = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("glsl/include");
    println!("cargo:include={}", include.display());
    println!("cargo:rerun-if-changed=kernels");

    compile("scan.rs", kernels::scan::all())?;
    compile("fft.rs", kernels::fft::all())?;
    compile("reduce.rs", kernels::reduce::all())?;
    compile("bincount.rs", kernels::bincount::all())?;
    compile("select.rs", kernels::select::all())?;
    compile("sort.rs", kernels::sort::all())?;
    Ok(())
}

fn compile(file: &str, kernels: Vec<Kernel>) -> anyhow::Result<()> {
    let shaders = Shaders::new().include_dir("glsl/include");
    Ok(kernels.into_iter().fold(shaders, Shaders::kernel).write(file)?)
}
