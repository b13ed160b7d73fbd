//! Compiles the graphics shaders. The operator that culls comes from the `splats` package.

use std::{env, fs, path::Path};

use anyhow::{Context, Result};
use shaderc::{CompileOptions, Compiler, ResolvedInclude, ShaderKind};
// It completes the link of shaderc.
use vkprim_build as _;

const INCLUDES: &str = "../splats/shaders";

fn main() -> Result<()> {
    println!("cargo:rerun-if-changed=shaders");
    println!("cargo:rerun-if-changed={INCLUDES}");
    let (compiler, mut options) = (Compiler::new()?, CompileOptions::new()?);
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(Path::new(INCLUDES).join(name));
        let content = content.map_err(|error| error.to_string())?;
        Ok(ResolvedInclude { resolved_name: name.into(), content })
    });
    for name in ["splat.vert", "splat.frag", "expose.vert", "expose.frag"] {
        let kind = if name.ends_with("vert") { ShaderKind::Vertex } else { ShaderKind::Fragment };
        let source = fs::read_to_string(Path::new("shaders").join(name)).context(name)?;
        let spirv = compiler.compile_into_spirv(&source, kind, name, "main", Some(&options))?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(name), spirv.as_binary_u8())?;
    }
    Ok(())
}
