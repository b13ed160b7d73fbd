//! Names one state of vkprim's GLSL, so that a compiled operator meets only its own library.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Error;

/// vkprim's version, with a checksum of the files in its folder `glsl`.
pub fn fingerprint(glsl: &Path) -> Result<String, Error> {
    let mut text = Vec::new();
    for file in files_in(glsl)? {
        text.extend(fs::read(&file).map_err(|e| Error::io(&file, e))?);
    }
    // Git may give a checkout on Windows other line ends.
    text.retain(|&byte| byte != b'\r');
    Ok(format!("{}+{:016x}", env!("CARGO_PKG_VERSION"), checksum(&text)))
}

/// The GLSL files in `folder` and below it, in the order of their paths.
pub fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).map_err(|e| Error::io(folder, e))? {
        let path = entry.map_err(|e| Error::io(folder, e))?.path();
        if path.is_dir() {
            files.extend(files_in(&path)?);
        } else if path.extension().is_some_and(|ending| ending == "glsl" || ending == "comp") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// FNV-1a. The standard library's hashes may change with its version.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, step)
}
