//! The classes of profile entries, and the revision of each operation's kernels. Raise one when a
//! change outdates its tuning.

/// The words that may follow an operation's name, level by level.
type Subclasses = &'static [&'static [&'static str]];

const SORTS: Subclasses = &[&["k32", "k64"], &["keys", "v32", "v32.grade", "v64"]];
const BINCOUNTS: Subclasses = &[&[
    "ordered",
    "partition",
    "atomic",
    "atomic.count",
    "atomic.integer",
    "atomic.exponent",
    "atomic.fixed",
]];

/// The revision that profile entries of `class` must have to be used, if there is such a class.
pub(super) fn current_revision(class: &str) -> Option<u32> {
    let operation = class.split('.').next()?;
    let (revision, subclasses): (u32, Subclasses) = match operation {
        "subgroups" => (1, &[]),
        "sort" | "segmented" => (1, SORTS),
        "quicksort" => return is_quicksort(&class[operation.len()..]).then_some(1),
        "scan" => (1, &[&["32", "64", "custom"]]),
        "reduce" => (1, &[&["buffer", "texture", "custom"]]),
        "select" => (1, &[]),
        "bincount" => (1, BINCOUNTS),
        "fft" => (1, &[&["f32", "f64"]]),
        _ => return None,
    };
    is_among(&class[operation.len()..], subclasses).then_some(revision)
}

/// A sort's subclasses, but a custom ordering's key may have any number of words.
fn is_quicksort(rest: &str) -> bool {
    let Some(sized) = rest.strip_prefix(".k") else { return rest.is_empty() };
    let (bits, payload) = sized.split_at(sized.find('.').unwrap_or(sized.len()));
    let is_words = |n: u32| n > 0 && n.is_multiple_of(32) && n.to_string() == bits;
    bits.parse().is_ok_and(is_words) && is_among(payload, &SORTS[1..])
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
        for (rest, known) in
            [("", true), (".k96.v32", true), (".typo", false), (".k33", false), (".k32.x", false)]
        {
            assert_eq!(
                super::current_revision(&format!("quicksort{rest}")).is_some(),
                known,
                "{rest}"
            );
        }
    }
}
