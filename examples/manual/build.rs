//! Lists the manual's pages, and compiles the shaders that they show as their build scripts would.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use vkprim_build::{Kernel, Operators, Shaders, Texel};

/// How a block starts that shows a whole file. The file's name follows, up to a colon.
const SHADER: &str = "```glsl\n// shaders/";

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    // The overview is the library's own front page, and is tested there.
    pages.retain(|page| page.extension() == Some("md".as_ref()) && !page.ends_with("overview.md"));
    println!("cargo:rerun-if-changed=../../README.md\ncargo:rerun-if-changed=../../docs");

    let mut modules = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy();
        let name = name.to_lowercase().replace('-', "_");
        modules += &format!("#[doc = include_str!({page:?})]\nmod {name} {{}}\n");
        for block in fs::read_to_string(&page)?.split(SHADER).skip(1) {
            let code = block.split("```").next().unwrap_or_default();
            let file = out.join(code.split([':', '\n']).next().unwrap_or_default());
            let code = format!("// {code}");
            // Cargo would take a file that is written again for a change, and run this every time.
            if fs::read_to_string(&file).ok().as_ref() != Some(&code) {
                fs::write(file, code)?;
            }
        }
    }
    fs::write(out.join("pages.rs"), modules)?;

    Shaders::new().kernel(Kernel::new("scale", out.join("scale.comp"))).write("kernels.rs")?;
    Operators::new().buffer("nearest", out.join("nearest.glsl")).write("operators.rs")?;
    Operators::new().ordering("importance", out.join("importance.glsl")).write("orderings.rs")?;
    Operators::new().key("depth", out.join("depth.glsl")).write("keys.rs")?;
    let depth_range = out.join("depth_range.glsl");
    Operators::new().pyramid("depth_range", depth_range, Texel::Float).write("pyramids.rs")?;
    Operators::new().fft("loudness", out.join("loudness.glsl")).write("transforms.rs")?;
    Ok(())
}
