//! Reads the `.ply` files that 3D Gaussian Splatting (3DGS) trains.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::Splat;

/// The spherical harmonic of degree 0, which is the same in all directions: 1 / (2 √π).
const HARMONIC_0: f32 = 0.282_094_8;

#[derive(Deserialize)]
struct Scene {
    vertex: Vec<Gaussian>,
}

/// As the optimiser holds it. The higher harmonics, which make colour depend on the view, are
/// skipped.
#[derive(Deserialize)]
struct Gaussian {
    x: f32,
    y: f32,
    z: f32,
    /// The coefficients of [`HARMONIC_0`] for red, green and blue.
    f_dc_0: f32,
    f_dc_1: f32,
    f_dc_2: f32,
    /// Before the logistic function.
    opacity: f32,
    /// Natural logarithms.
    scale_0: f32,
    scale_1: f32,
    scale_2: f32,
    /// The quaternion w, x, y, z, of any length.
    rot_0: f32,
    rot_1: f32,
    rot_2: f32,
    rot_3: f32,
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Splat>> {
    let scene: Scene = serde_ply::from_reader(bytes)
        .context("this PLY file is not a whole, uncompressed scene of 3D Gaussian Splatting")?;
    ensure!(!scene.vertex.is_empty(), "this PLY file has no splats");
    Ok(scene.vertex.iter().map(Gaussian::to_splat).collect())
}

impl Gaussian {
    fn to_splat(&self) -> Splat {
        let [red, green, blue] =
            [self.f_dc_0, self.f_dc_1, self.f_dc_2].map(|weight| 0.5 + HARMONIC_0 * weight);
        let alpha = 1.0 / (1.0 + (-self.opacity).exp());
        let rotation = [self.rot_0, self.rot_1, self.rot_2, self.rot_3];
        let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        let rotation =
            if length > 0.0 { rotation.map(|part| part / length) } else { [1.0, 0.0, 0.0, 0.0] };
        // The casts saturate.
        Splat {
            position: [self.x, self.y, self.z],
            scale: [self.scale_0, self.scale_1, self.scale_2].map(f32::exp),
            color: [red, green, blue, alpha].map(|channel| (255.0 * channel).round() as u8),
            rotation: rotation.map(|part| (128.0 * part + 128.0).round() as u8),
        }
    }
}
