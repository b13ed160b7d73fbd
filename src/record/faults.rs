//! Faults that the test suite can ask kernels for.

use crate::Device;

/// Faults that kernels bring on themselves, to show that they recover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Tiles whose index is a multiple of this never publish their result; 0 for none.
    pub withhold_every: u32,
    /// Shared atomics serve a subgroup's lanes in reverse.
    pub reverse_atomics: bool,
}

impl Faults {
    /// None, outside the test suite.
    #[cfg_attr(not(feature = "testing"), expect(unused_variables))]
    pub(crate) fn of(device: &Device) -> Self {
        #[cfg(feature = "testing")]
        if let Some(hooks) = super::hooks::of(device) {
            return hooks.faults;
        }
        Self::default()
    }
}
