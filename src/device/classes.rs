//! The classes of profile entries. Each operation states its own.

/// The words that may follow a class's name, level by level.
pub(crate) type Subclasses = &'static [&'static [&'static str]];

/// The entries that start with one word, such as `sort.k32.v32` and `sort.k64`.
pub(crate) struct Class {
    pub name: &'static str,
    /// Of the operation's kernels. Raise it when a change outdates their tuning.
    pub revision: u32,
    /// Takes what follows the name, such as `.k32.v32`.
    pub has: fn(&str) -> bool,
}

const SUBGROUPS: Class = Class { name: "subgroups", revision: 1, has: str::is_empty };

/// The revision that profile entries of `class` must have to be used, if there is such a class.
pub(super) fn current_revision(class: &str) -> Option<u32> {
    let (name, rest) = class.split_at(class.find('.').unwrap_or(class.len()));
    let mut all = crate::CLASSES.iter().copied().flatten().chain([&SUBGROUPS]);
    all.find(|class| class.name == name && (class.has)(rest)).map(|class| class.revision)
}

pub(crate) fn is_among(rest: &str, levels: Subclasses) -> bool {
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
