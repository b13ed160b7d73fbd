//! Profiles that ship with the library, each for the hardware it was measured on.

use super::error::Result;
use super::profile::Profile;

/// Part of a device's name, and what `vkprim tune` wrote for it. Only measured hardware is listed.
const PROFILES: &[(&str, &str)] = &[];

pub(super) fn measured_profile(device_name: &str) -> Result<Profile> {
    let found = PROFILES.iter().find(|(name, _)| device_name.contains(name));
    found.map_or_else(|| Ok(Profile::new()), |(_, text)| text.parse())
}
