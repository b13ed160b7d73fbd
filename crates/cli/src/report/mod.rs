//! Benchmark reports for people to read.

pub mod html;
pub mod kernels;
mod plot;
pub mod table;
pub mod targets;

use vkprim::{DeviceInfo, Profile};

/// A profile, under a comment that says what it was measured on.
pub fn profile_text(info: &DeviceInfo, profile: &Profile) -> String {
    format!("# {}, {}\n{profile}", info.name, info.driver)
}
