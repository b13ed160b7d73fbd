//! Compiles `glsl/`. Each file of `kernels/` lists one operation's kernels and variants, and the
//! GLSL files whose constants its Rust side needs.

mod kernels {
    pub mod bincount;
    pub mod computed;
    pub mod constants;
    pub mod fft;
    pub mod fill;
    pub mod merge;
    pub mod pyramid;
    pub mod reduce;
    pub mod runs;
    pub mod scan;
    pub mod search;
    pub mod select;
    pub mod sort;
    pub mod tile;
    pub mod top_k;
    pub mod types;
}

use std::io::Write;
use std::path::Path;

use vkprim_build::{Kernel, Shaders};

fn main() -> anyhow::Result<()> {
    let include = Path::new(&std::env::var("CARGO_MANIFEST_DIR")?).join("glsl/include");
    println!("cargo:include={}", include.display());
    println!("cargo:rerun-if-changed=kernels\ncargo:rerun-if-changed=glsl");
    let fingerprint = vkprim_build::fingerprint(Path::new("glsl"))?;
    println!("cargo:rustc-env=VKPRIM_KERNELS_FINGERPRINT={fingerprint}");

    macro_rules! compile {
        ($($name:ident),*) => {
            $(compile(stringify!($name), kernels::$name::all(), kernels::$name::CONSTANTS)?;)*
        };
    }
    compile!(types, tile);
    compile!(bincount, computed, fft, fill, merge, pyramid);
    compile!(reduce, runs, scan, search, select, sort, top_k);
    Ok(())
}

/// Writes `NAME.rs`, which the operation includes as its module `kernels`.
fn compile(name: &str, kernels: Vec<Kernel>, constants: &[&str]) -> anyhow::Result<()> {
    let (shaders, file) = (Shaders::new().include_dir("glsl/include"), format!("{name}.rs"));
    kernels.into_iter().fold(shaders, Shaders::kernel).write(&file)?;
    let path = Path::new(&std::env::var("OUT_DIR")?).join(file);
    let mut generated = std::fs::File::options().append(true).open(path)?;
    Ok(generated.write_all(kernels::constants::module(constants)?.as_bytes())?)
}
