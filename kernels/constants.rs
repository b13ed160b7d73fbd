//! Gives Rust the numbers that GLSL defines, so that each is written once.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};

/// A module `constants`, with a module for each file that is named after it. That has:
///
/// - each `const uint NAME = 3u` whose value is a plain number;
/// - for each `struct Name`, `NAME_WORDS`, and `NAME_MEMBER_AT` for each member, in words.
pub fn module(paths: &[&str]) -> Result<String> {
    let mut rust = String::from("#[allow(dead_code)]\npub mod constants {\n");
    for path in paths {
        println!("cargo:rerun-if-changed={path}");
        let text = std::fs::read_to_string(path).with_context(|| format!("reading {path}"))?;
        let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default());
        let code = lines.collect::<Vec<_>>().join("\n");
        let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let structs = structs(&code).with_context(|| format!("in {path}"))?;
        write!(rust, "pub mod {name} {{\n{}{structs}}}\n", numbers(&code))?;
    }
    Ok(rust + "}\n")
}

fn numbers(code: &str) -> String {
    let declarations = code.lines().filter_map(|line| line.strip_prefix("const uint "));
    let number = |definition: &str| {
        let (name, value) = definition.split_once('=')?;
        let value: u32 = value.trim().strip_suffix('u')?.parse().ok()?;
        Some(format!("pub const {}: u32 = {value};\n", name.trim()))
    };
    declarations.flat_map(|line| line.split([',', ';'])).filter_map(number).collect()
}

/// Laid out as in a storage buffer, where a vector is aligned to its size.
fn structs(code: &str) -> Result<String> {
    let mut rust = String::new();
    for rest in code.split("\nstruct ").skip(1) {
        let (name, body) = rest.split_once('{').context("a struct has no body")?;
        let (name, mut end, mut widest) = (name.trim().to_uppercase(), 0u64, 1);
        for member in body.split('}').next().unwrap_or_default().split_terminator(';') {
            let mut words = member.split([' ', '\n', '[', ']']).filter(|word| !word.is_empty());
            let (Some(ty), Some(member)) = (words.next(), words.next()) else { continue };
            let width = match ty {
                "uint" => 1,
                "uvec2" => 2,
                _ => bail!("{member} is a {ty}; give Rust only structs of uint and uvec2"),
            };
            let at = end.next_multiple_of(width);
            writeln!(rust, "pub const {name}_{}_AT: u64 = {at};", member.to_uppercase())?;
            end = at + width * words.next().map_or(Ok(1), str::parse)?;
            widest = widest.max(width);
        }
        writeln!(rust, "pub const {name}_WORDS: u64 = {};", end.next_multiple_of(widest))?;
    }
    Ok(rust)
}
