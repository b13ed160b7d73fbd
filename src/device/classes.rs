//! The classes of profile entries. They are part of the profile's stored format.

/// The words that may follow a class's name, level by level.
type Subclasses = &'static [&'static [&'static str]];

const KEY_SIZES: &[&str] = &["k32", "k64"];
const PAYLOADS: &[&str] = &["keys", "v32", "v32.grade", "v64"];
const BINCOUNT_METHODS: &[&str] = &[
    "ordered",
    "partition",
    "atomic",
    "atomic.count",
    "atomic.integer",
    "atomic.exponent",
    "atomic.fixed",
];

/// Each class's first word, its revision, and what may follow, as in `sort.k32.v32`. Raise the
/// revision when a change to the kernels outdates their tuning.
const CLASSES: &[(&str, u32, Subclasses)] = &[
    ("bincount", 1, &[BINCOUNT_METHODS]),
    ("fft", 1, &[&["f32", "f64"]]),
    ("merge", 1, &[]),
    ("pyramid", 1, &[]),
    ("quicksort", 1, &[&[ANY_KEY_SIZE], PAYLOADS]),
    ("reduce", 1, &[&["buffer", "texture", "custom"]]),
    ("runs", 1, &[KEY_SIZES]),
    ("scan", 1, &[&["32", "64", "custom"]]),
    ("segmented", 1, &[KEY_SIZES, PAYLOADS]),
    ("select", 1, &[]),
    ("sort", 1, &[KEY_SIZES, PAYLOADS]),
    ("subgroups", 1, &[]),
    ("topk", 1, &[KEY_SIZES]),
];

/// Stands for `k32`, `k64`, `k96` and so on: a custom ordering's key has any number of words.
const ANY_KEY_SIZE: &str = "k";

/// The revision that profile entries of `class` must have to be used, if there is such a class.
pub(super) fn current_revision(class: &str) -> Option<u32> {
    let (name, rest) = split_at_dot(class);
    let &(_, revision, levels) = CLASSES.iter().find(|known| known.0 == name)?;
    is_among(rest, levels).then_some(revision)
}

/// `rest` is empty, or starts with a dot. It may stop after any level.
fn is_among(rest: &str, levels: Subclasses) -> bool {
    let (Some(rest), Some((words, deeper))) = (rest.strip_prefix('.'), levels.split_first()) else {
        return rest.is_empty();
    };
    words.iter().filter_map(|word| after(word, rest)).any(|rest| is_among(rest, deeper))
}

/// What follows `word` in `text`, if that starts with it.
fn after<'a>(word: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(word)?;
    if word != ANY_KEY_SIZE {
        return Some(rest);
    }
    let (digits, rest) = split_at_dot(rest);
    let bits: u32 = digits.parse().ok()?;
    (bits > 0 && bits.is_multiple_of(32) && bits.to_string() == digits).then_some(rest)
}

fn split_at_dot(text: &str) -> (&str, &str) {
    text.split_at(text.find('.').unwrap_or(text.len()))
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
