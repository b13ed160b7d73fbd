//! What depends on the version of MoltenVK, or of the macOS beneath it.

use super::error::{Result, ensure};

const SYSTEM_VERSION_FILE: &str = "/System/Library/CoreServices/SystemVersion.plist";
/// Before it, the timestamps within one command buffer say nothing of the commands between them.
const FIRST_MACOS_WITH_TIMESTAMPS: u32 = 15;

/// A device that runs on MoltenVK.
pub(super) struct MoltenVk {
    version: Vec<u32>,
}

impl MoltenVk {
    /// `version` is the driver's `driverInfo`, such as `1.2.11`.
    pub fn new(device: &str, version: &str) -> Result<Self> {
        let this = Self { version: numbers_in(version).collect() };
        ensure!(
            !this.is_before([1, 3, 0]),
            Unsupported,
            "{device} runs on MoltenVK {version}, which leaves arrays sized by specialization \
             constants at their defaults and so gives wrong results; use MoltenVK 1.3.0 or later"
        );
        Ok(this)
    }

    /// Every release that this asks about states its version as three numbers.
    fn is_before(&self, version: [u32; 3]) -> bool {
        self.version.len() >= 3 && self.version[..] < version[..]
    }

    /// Whether `SignedZeroInfNanPreserve` turns Metal's fast math off. Where it does not, the mode
    /// is ignored. `setting` is the value of `MVK_CONFIG_FAST_MATH_ENABLED`.
    pub fn obeys_float_controls(&self, setting: Option<&str>) -> bool {
        const ALWAYS_FAST: &str = "1";
        setting.map_or(!self.is_before([1, 4, 0]), |setting| setting != ALWAYS_FAST)
    }

    pub fn timestamps_work(&self) -> bool {
        let file = std::fs::read_to_string(SYSTEM_VERSION_FILE).unwrap_or_default();
        major_version_in(&file).is_none_or(|major| major >= FIRST_MACOS_WITH_TIMESTAMPS)
    }
}

fn numbers_in(text: &str) -> impl Iterator<Item = u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|number| number.parse().ok())
}

fn major_version_in(property_list: &str) -> Option<u32> {
    numbers_in(property_list.split_once("<key>ProductVersion</key>")?.1).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moltenvk_is_refused_before_1_3_0() {
        for version in ["1.1.0", "1.2.9", "1.2.11"] {
            let error = MoltenVk::new("Apple M1", version).err().unwrap().to_string();
            assert!(error.contains(&format!("MoltenVK {version},")), "{error}");
        }
        for version in ["1.3.0", "1.4.2", "1.10.0", "2.0.0"] {
            MoltenVk::new("Apple M1", version).unwrap();
        }
    }

    #[test]
    fn float_controls_count_only_where_they_turn_fast_math_off() {
        let obeys = |version, setting| {
            MoltenVk::new("Apple M1", version).unwrap().obeys_float_controls(setting)
        };
        assert!(obeys("1.4.0", None) && obeys("1.3.0", Some("2")) && obeys("1.3.0", Some("0")));
        assert!(!obeys("1.3.0", None) && !obeys("1.4.2", Some("1")));
    }

    #[test]
    fn the_version_of_macos_is_read_from_its_property_list() {
        let list = "<key>ProductBuildVersion</key>\n<string>23G93</string>\n\
                    <key>ProductVersion</key>\n<string>14.6.1</string>";
        assert_eq!((major_version_in(list), major_version_in("")), (Some(14), None));
    }
}
