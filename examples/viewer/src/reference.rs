//! The cull and the sort on the CPU, to compare pictures with.

use splats::{Camera, Splat};

/// The splats that `is_visible` in `scene.glsl` keeps: back to front if `sorted`.
pub fn order(scene: &[Splat], camera: [[f32; 4]; 3], sorted: bool) -> Vec<u32> {
    let mut visible = Vec::new();
    for (index, &Splat { position: [x, y, z], .. }) in (0..).zip(scene) {
        let projected = camera.map(|row| row[0] * x + row[1] * y + row[2] * z + row[3]);
        if Camera::sees(projected, 0.0) {
            visible.push((projected[2], index));
        }
    }
    if sorted {
        visible.sort_by(|a, b| b.0.total_cmp(&a.0));
    }
    visible.into_iter().map(|(_, index)| index).collect()
}
