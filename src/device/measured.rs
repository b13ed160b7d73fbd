//! Profiles that ship with the library, each for the hardware it was measured on.

use super::{Profile, Result};

/// Parts of device names, and the profile for devices that have one of them.
const PROFILES: &[(&[&str], &str)] =
    &[(&["NVIDIA H100", "NVIDIA H200"], include_str!("profiles/nvidia-hopper.profile"))];

pub(crate) fn measured_profile(device_name: &str) -> Result<Profile> {
    let found = PROFILES.iter().find(|(names, _)| names.iter().any(|n| device_name.contains(n)));
    found.map_or_else(|| Ok(Profile::new()), |(_, text)| text.parse())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shipped_profiles_load_and_are_current() {
        for (_, text) in PROFILES {
            assert!(text.parse::<Profile>().unwrap().entries().all(|e| !e.is_stale()));
        }
    }
}
