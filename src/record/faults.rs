//! Faults that the test suite can ask kernels for.

use crate::Device;

/// Faults that kernels bring on themselves, to show that they recover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Tiles whose index is a multiple of this never publish their result; 0 for none.
    pub withhold_every: u32,
    /// Ranking by shared atomics takes a subgroup's keys out of order.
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
