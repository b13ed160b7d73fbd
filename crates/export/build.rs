//! Lists vkprim's GLSL for embedding: an operator is compiled into it where no checkout is at hand.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> anyhow::Result<()> {
    let include = env::var("DEP_VKPRIM_INCLUDE")?;
    let glsl = Path::new(&include).parent().unwrap_or(Path::new("."));
    println!("cargo:rerun-if-changed={}", glsl.display());
    let mut entries = String::new();
    for file in vkprim_build::files_in(glsl)? {
        writeln!(entries, "({:?}, include_str!({file:?})),", file.strip_prefix(glsl)?)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("glsl.rs"), format!("&[{entries}]"))?)
}
