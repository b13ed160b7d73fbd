//! Reads vkprim's own GLSL.

use std::fs;
use std::path::{Path, PathBuf};

pub fn glsl() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../glsl")
}

/// A file without its comments.
pub fn code_of(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let lines = Vec::from_iter(text.lines().map(|line| line.split("//").next().unwrap()));
    lines.join("\n").split("/*").map(|part| part.split_once("*/").map_or(part, |p| p.1)).collect()
}

/// The identifiers and keywords of a file, in every branch of its conditionals.
pub fn names_in(file: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for line in code_of(file).lines() {
        let mut code = line.trim();
        if let Some(directive) = code.strip_prefix('#') {
            let (directive, rest) = directive.split_once(' ').unwrap_or((directive, ""));
            let has_names = !["include", "error", "extension", "version"].contains(&directive);
            code = if has_names { rest } else { "" };
        }
        let words = code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_name = |word: &&str| word.starts_with(|c: char| !c.is_ascii_digit());
        names.extend(words.filter(is_name).map(str::to_owned));
    }
    names
}
