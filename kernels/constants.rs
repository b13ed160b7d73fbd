//! Gives Rust the numbers that GLSL defines, so that each is written once.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};

/// The size and the alignment of each type, in words.
type Layouts = HashMap<String, (u64, u64)>;

/// A module `constants`, with a module for each file that is named after it. That has:
///
/// - each `const uint NAME = 3u` and `#define NAME 3` whose value is a plain number;
/// - for each `struct Name`, `NAME_WORDS`, and `NAME_MEMBER_AT` for each member, in words.
///
/// A member may be a struct of an earlier file.
pub fn module(paths: &[&str]) -> Result<String> {
    let mut rust = String::from("#[allow(dead_code)]\npub mod constants {\n");
    let plain = [("bool", 1u64), ("uint", 1), ("uvec2", 2), ("uvec3", 3), ("uvec4", 4)];
    let layout = |(ty, words): (&str, u64)| (ty.into(), (words, words.next_power_of_two()));
    let mut layouts = Layouts::from(plain.map(layout));
    for path in paths {
        println!("cargo:rerun-if-changed={path}");
        let text = std::fs::read_to_string(path).with_context(|| format!("reading {path}"))?;
        let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default());
        let code = lines.collect::<Vec<_>>().join("\n");
        let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        let structs = structs(&code, &mut layouts).with_context(|| format!("in {path}"))?;
        write!(rust, "pub mod {name} {{\n{}{structs}}}\n", numbers(&code))?;
    }
    Ok(rust + "}\n")
}

fn numbers(code: &str) -> String {
    let declarations = code.lines().filter_map(|line| line.strip_prefix("const uint "));
    let declared =
        declarations.flat_map(|line| line.split([',', ';'])).filter_map(|d| d.split_once('='));
    let defined = code.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    let number = |(name, value): (&str, &str)| {
        let value: u32 = value.trim().trim_end_matches('u').parse().ok()?;
        Some(format!("pub const {}: u32 = {value};\n", name.trim()))
    };
    declared.chain(defined).filter_map(number).collect()
}

/// Laid out as in a storage buffer, where a vector is aligned to its size.
fn structs(code: &str, layouts: &mut Layouts) -> Result<String> {
    let mut rust = String::new();
    for rest in code.split("\nstruct ").skip(1) {
        let (spelt, body) = rest.split_once('{').context("a struct has no body")?;
        let (name, mut end, mut widest) = (spelt.trim().to_uppercase(), 0u64, 1);
        for member in body.split('}').next().unwrap_or_default().split_terminator(';') {
            let mut words = member.split([' ', '\n', '[', ']']).filter(|word| !word.is_empty());
            let (Some(ty), Some(member)) = (words.next(), words.next()) else { continue };
            let unknown = || format!("{member} is a {ty}, whose layout is not known here");
            let &(size, alignment) = layouts.get(ty).with_context(unknown)?;
            let at = end.next_multiple_of(alignment);
            writeln!(rust, "pub const {name}_{}_AT: u64 = {at};", member.to_uppercase())?;
            end = at + size * words.next().map_or(Ok(1), str::parse)?;
            widest = widest.max(alignment);
        }
        let size = end.next_multiple_of(widest);
        writeln!(rust, "pub const {name}_WORDS: u64 = {size};")?;
        layouts.insert(spelt.trim().into(), (size, widest));
    }
    Ok(rust)
}
