//! Reads scenes: `.splat` files, and the `.ply` files of 3D Gaussian Splatting.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};

const DEFAULT_SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/playbot_cut.splat");

/// How other files begin. A `.splat` file has no signature, so any of these could pass for one.
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"\x93NUMPY", "a NumPy array"),
    (b"\x1F\x8B\x08", "compressed with gzip, as an .spz scene is"),
    (b"NGSP", "an .spz scene"),
    (b"PK\x03\x04", "a zip archive, as a .sog scene is"),
    (b"glTF", "a glTF scene"),
    (b"\x89PNG", "a PNG image"),
    (b"RIFF", "a RIFF file, such as a WebP image"),
];

/// One record of a `.splat` file.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Splat {
    pub position: [f32; 3],
    pub scale: [f32; 3],
    pub color: [u8; 4],
    /// The quaternion w, x, y, z, each `(byte - 128) / 128`.
    pub rotation: [u8; 4],
}

/// The scene that the only argument names, or else the one that ships with the examples.
pub fn load_from_arguments() -> Result<Vec<Splat>> {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => load(None),
        [path] if !path.to_string_lossy().starts_with('-') => load(Some(path.as_ref())),
        _ => bail!("give one .splat or .ply file, or nothing for the default scene"),
    }
}

/// The scene at `path`, or else the one that ships with the examples.
pub fn load(path: Option<&Path>) -> Result<Vec<Splat>> {
    if path.is_none() {
        println!("scene: a cut of PLAYBOT by Stephane Agullo (CC BY 4.0)");
    }
    let path = path.unwrap_or(DEFAULT_SCENE.as_ref());
    let read = || parse(&std::fs::read(path)?);
    read().with_context(|| path.display().to_string())
}

fn parse(bytes: &[u8]) -> Result<Vec<Splat>> {
    if bytes.starts_with(b"ply\n") || bytes.starts_with(b"ply\r") {
        return crate::ply::parse(bytes);
    }
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        bail!("this is {format}; give a .splat or .ply scene");
    }
    let (len, record) = (bytes.len(), size_of::<Splat>());
    ensure!(
        len > 0 && len % record == 0,
        "{len} bytes are not one or more splats of {record} bytes"
    );
    Ok(bytemuck::pod_collect_to_vec(bytes))
}
