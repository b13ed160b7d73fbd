//! What the splat examples share: the scene, the camera and the shaders.

mod camera;
mod ply;
mod scene;

pub use camera::Camera;
pub use scene::{Splat, load, load_from_arguments};

/// What `build.rs` generated from `shaders/`.
pub mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
    include!(concat!(env!("OUT_DIR"), "/operators.rs"));
}
