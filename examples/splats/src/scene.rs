//! Reads `.splat` files.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, Zeroable};

const DEFAULT_SCENE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/playbot_cut.splat");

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
        _ => bail!("give one .splat file, or nothing for the default scene"),
    }
}

/// The scene at `path`, or else the one that ships with the examples.
pub fn load(path: Option<&Path>) -> Result<Vec<Splat>> {
    if path.is_none() {
        println!("scene: a cut of PLAYBOT by Stephane Agullo (CC BY 4.0)");
    }
    let path = path.unwrap_or(DEFAULT_SCENE.as_ref());
    let parse = || {
        let bytes = std::fs::read(path)?;
        let (len, record) = (bytes.len(), size_of::<Splat>());
        ensure!(!bytes.starts_with(b"ply"), "this is a PLY file; convert it to .splat");
        ensure!(
            len > 0 && len % record == 0,
            "{len} bytes are not one or more splats of {record} bytes"
        );
        Ok(bytemuck::pod_collect_to_vec(&bytes))
    };
    parse().with_context(|| path.display().to_string())
}
