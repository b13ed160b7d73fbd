//! The room that `list.glsl` takes in shared memory.

use crate::device::Limits;

/// A word, and its share of the gaps rounded up.
pub(crate) const LIST_ENTRY_BYTES: u32 = 5;

/// The most entries for each invocation, up to `wanted` and at least one, that fit beside its
/// `other_bytes`. Where that is fewer than wanted, it keeps to whole 16-byte loads.
pub(crate) fn fit_list(limits: &Limits, workgroup: u32, other_bytes: u32, wanted: u32) -> u32 {
    let bytes = (limits.shared_bytes / workgroup).saturating_sub(other_bytes);
    // There is a gap after each 32 entries.
    let most = bytes * 32 / (33 * 4);
    wanted.min(if most < 4 { most } else { most / 4 * 4 }).max(1)
}
