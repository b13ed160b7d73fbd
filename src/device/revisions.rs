//! The revision of each operation's kernels. Raise one when a change outdates its tuning.

/// The revision that profile entries of `class` must have to be used.
pub(super) fn current_revision(class: &str) -> Option<u32> {
    match class.split('.').next()? {
        "subgroups" => Some(1),
        "sort" | "segmented" | "quicksort" => Some(1),
        "scan" => Some(1),
        "reduce" => Some(1),
        "select" => Some(1),
        "bincount" => Some(1),
        "fft" => Some(1),
        _ => None,
    }
}
