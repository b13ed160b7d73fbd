//! The classes of profile entries, and the revision of each operation's kernels. Raise one when a
//! change outdates its tuning.

/// The words that may follow an operation's name, level by level.
type Subclasses = &'static [&'static [&'static str]];

const SORTS: Subclasses = &[&["k32", "k64"], &["keys", "v32", "v32.grade", "v64"]];
const BINCOUNTS: Subclasses =
    &[&["ordered", "atomic", "atomic.count", "atomic.integer", "atomic.exponent", "atomic.fixed"]];

/// The revision that profile entries of `class` must have to be used, if there is such a class.
pub(super) fn current_revision(class: &str) -> Option<u32> {
    let operation = class.split('.').next()?;
    let (revision, subclasses): (u32, Subclasses) = match operation {
        "subgroups" => (1, &[]),
        "sort" | "segmented" => (1, SORTS),
        // A custom ordering's key may have any size.
        "quicksort" => return Some(1),
        "scan" => (1, &[&["32", "64", "custom"]]),
        "reduce" => (1, &[&["buffer", "texture", "custom"]]),
        "select" => (1, &[]),
        "bincount" => (1, BINCOUNTS),
        "fft" => (1, &[&["f32", "f64"]]),
        _ => return None,
    };
    is_among(&class[operation.len()..], subclasses).then_some(revision)
}

fn is_among(rest: &str, levels: Subclasses) -> bool {
    let Some((words, deeper)) = levels.split_first().filter(|_| !rest.is_empty()) else {
        return rest.is_empty();
    };
    let after = |word: &&str| rest.strip_prefix('.')?.strip_prefix(word);
    words.iter().filter_map(after).any(|rest| is_among(rest, deeper))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_mistyped_class_has_no_revision() {
        for class in ["sort", "sort.k64", "segmented.k32.v32.grade", "bincount.atomic.fixed"] {
            assert!(super::current_revision(class).is_some(), "{class}");
        }
        for class in ["sort.k23", "sort.", "sort.k32x", "sort.keys", "select.u32", "fft.f32.x", ""]
        {
            assert_eq!(super::current_revision(class), None, "{class}");
        }
    }
}
