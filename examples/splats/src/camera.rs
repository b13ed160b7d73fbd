//! A camera that orbits the scene. As in the files, y points down.

use std::ops::RangeInclusive;

use crate::Splat;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub target: [f32; 3],
    pub distance: f32,
    /// In radians, as is `pitch`.
    pub yaw: f32,
    pub pitch: f32,
}

impl Camera {
    /// The focal length, where the screen runs from -1 to 1.
    pub const FOCAL: f32 = 2.0;

    /// Looks at the middle of the scene from `zoom` times its width. Stray splats do not count.
    pub fn looking_at(splats: &[Splat], zoom: f32) -> Self {
        let range = |axis: usize| {
            let mut values: Vec<f32> =
                splats.iter().map(|s| s.position[axis]).filter(|v| v.is_finite()).collect();
            values.sort_by(f32::total_cmp);
            let at =
                |percent: usize| values.get(values.len() * percent / 100).copied().unwrap_or(0.0);
            (at(2), at(98))
        };
        let ranges = [0, 1, 2].map(range);
        let width = ranges.iter().map(|(low, high)| high - low).fold(0.1, f32::max);
        Self {
            target: ranges.map(|(low, high)| (low + high) / 2.0),
            distance: zoom * width,
            yaw: 0.6,
            pitch: 0.3,
        }
    }

    /// The depths that a sort of this scene tells apart: from a 500th of its width to 130 widths.
    /// Floats that are less than 65,536 times apart differ in 27 bits, which take three passes.
    pub fn depth_range(splats: &[Splat]) -> RangeInclusive<f32> {
        let near = Self::looking_at(splats, 1.0).distance / 500.0;
        near..=65_000.0 * near
    }

    /// The rows that give a position's screen x and y, both times its depth, and its depth.
    pub fn rows(&self) -> [[f32; 4]; 3] {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) =
            (self.yaw.sin_cos(), self.pitch.sin_cos());
        let right = [cos_yaw, 0.0, -sin_yaw].map(|v| v * Self::FOCAL);
        let down = [-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch].map(|v| v * Self::FOCAL);
        let forward = [sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch];
        let row = |axis: [f32; 3], shift: f32| {
            [axis[0], axis[1], axis[2], shift - dot(&axis, &self.target)]
        };
        [row(right, 0.0), row(down, 0.0), row(forward, self.distance)]
    }

    /// As `project` in `scene.glsl`.
    pub fn project(&self, splat: &Splat) -> [f32; 3] {
        self.rows().map(|row| dot(&row, &splat.position) + row[3])
    }

    /// As `is_visible` in `scene.glsl`, with the view larger by `margin` on every side.
    pub fn sees([across, down, depth]: [f32; 3], margin: f32) -> bool {
        depth + margin > 0.05 && across.abs().max(down.abs()) < 1.2 * depth + margin
    }

    /// How far the target is from the origin. Rounding errors grow with that.
    pub fn reach(&self) -> f32 {
        dot(&self.target, &self.target).sqrt()
    }
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
