//! Tuning as data: the profile and its text format.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::classes::current_revision;
use super::error::{Error, Result, ensure};

const MAGIC: &str = "vkprim-profile";
const VERSION: u32 = 1;
/// The last line, without which a file cut at a line's end would look whole.
const END: &str = "end";

/// Strategies and specialization constants, per operation and size class.
///
/// `docs/tuning.md` describes the text format, and `docs/tuning-parameters.md` the parameters.
///
/// ```
/// use vkprim::{Profile, ProfileEntry};
///
/// let entry = ProfileEntry::new("sort.k32").up_to(1 << 20).set("workgroup", 128);
/// let profile = Profile::new().with(entry);
/// assert_eq!(profile.to_string().parse::<Profile>()?, profile);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Profile {
    entries: Vec<ProfileEntry>,
}

/// The tuning of one class of work, such as `sort.k32.v32`, up to some length.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct ProfileEntry {
    class: String,
    revision: u32,
    up_to: Option<u64>,
    parameters: BTreeMap<String, String>,
}

impl Profile {
    /// A profile with no entries: everything takes its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an entry, in place of any other for the same class and length.
    pub fn with(mut self, entry: ProfileEntry) -> Self {
        self.entries.retain(|other| !other.covers_the_same(&entry));
        self.entries.push(entry);
        self
    }

    /// All entries, stale ones too.
    pub fn entries(&self) -> impl Iterator<Item = &ProfileEntry> {
        self.entries.iter()
    }

    /// The entry for `len` elements of `class`: of the most specific class that has one, the one
    /// with the lowest bound that holds `len`.
    pub(crate) fn find(&self, class: &str, len: u64) -> Option<&ProfileEntry> {
        let covers = |entry: &&ProfileEntry| {
            let rest = class.strip_prefix(&entry.class);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                && entry.up_to.is_none_or(|bound| len <= bound)
                && !entry.is_stale()
        };
        let rank =
            |e: &&ProfileEntry| (std::cmp::Reverse(e.class.len()), e.up_to.unwrap_or(u64::MAX));
        self.entries.iter().filter(covers).min_by_key(rank)
    }
}

impl ProfileEntry {
    /// An entry for all lengths of `class` and its subclasses, for today's kernels.
    pub fn new(class: &str) -> Self {
        let revision = current_revision(class).unwrap_or(0);
        Self { class: class.to_owned(), revision, up_to: None, parameters: BTreeMap::new() }
    }

    /// Limits the entry to operations built for at most `len` elements.
    pub fn up_to(mut self, len: u64) -> Self {
        self.up_to = Some(len);
        self
    }

    /// Sets a parameter. Those that are not set keep their defaults.
    pub fn set(mut self, parameter: &str, value: impl fmt::Display) -> Self {
        self.parameters.insert(parameter.to_owned(), value.to_string());
        self
    }

    /// Whether it names a class or kernels that this version does not have. It is then not used.
    pub fn is_stale(&self) -> bool {
        current_revision(&self.class) != Some(self.revision)
    }

    /// A parameter's value, if it is set.
    pub(crate) fn get<T: FromStr>(&self, parameter: &str) -> Result<Option<T>> {
        let parse = |value: &String| {
            value.parse().map_err(|_| self.illegal(format_args!("{parameter} cannot be {value}")))
        };
        self.parameters.get(parameter).map(parse).transpose()
    }

    /// Refuses any parameter but the `known`, so that a typing mistake is not silently ignored.
    pub(crate) fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.parameters.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                Err(self.illegal(format_args!("{name} is not one of {}", known.join(", "))))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn illegal(&self, why: impl fmt::Display) -> Error {
        Error::InvalidProfile(format!("profile entry `{self}`: {why}"))
    }

    fn covers_the_same(&self, other: &Self) -> bool {
        (&self.class, self.up_to) == (&other.class, other.up_to)
    }

    fn parse(line: &str) -> Result<Self, String> {
        let mut words = line.split_whitespace();
        let class = words.next().filter(|class| !class.contains('=')).ok_or("no class")?;
        let mut parameters = BTreeMap::new();
        for word in words {
            let (name, value) =
                word.split_once('=').ok_or(format!("`{word}` is not NAME=VALUE"))?;
            if parameters.insert(name.to_owned(), value.to_owned()).is_some() {
                return Err(format!("{name} is given twice"));
            }
        }
        let revision = parameters.remove("revision").and_then(|r| r.parse().ok());
        let revision = revision.ok_or("no revision number")?;
        let up_to = parameters.remove("up_to").map(|bound| bound.parse()).transpose();
        let up_to = up_to.map_err(|_| "up_to is not a length")?;
        Ok(Self { class: class.to_owned(), revision, up_to, parameters })
    }
}

impl fmt::Display for ProfileEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} revision={}", self.class, self.revision)?;
        self.up_to.iter().try_for_each(|bound| write!(f, " up_to={bound}"))?;
        self.parameters.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}")?;
        self.entries.iter().try_for_each(|entry| writeln!(f, "{entry}"))?;
        writeln!(f, "{END}")
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        let lines = lines.map(|line| line.split_once('#').map_or(line, |(code, _)| code).trim());
        let lines = lines.zip(1..).filter(|(line, _)| !line.is_empty());
        let mut lines = lines.collect::<Vec<(&str, u32)>>().into_iter();
        let version = lines.next().and_then(|(l, _)| l.strip_prefix(MAGIC)?.trim().parse().ok());
        let version: u32 = version.unwrap_or(0);
        ensure!(version > 0, InvalidProfile, "not a profile: it must begin `{MAGIC} {VERSION}`");
        ensure!(
            version <= VERSION,
            InvalidProfile,
            "the profile has format version {version}, and this vkprim reads up to {VERSION}; \
             upgrade vkprim or tune again"
        );
        ensure!(
            lines.next_back().is_some_and(|(line, _)| line == END),
            InvalidProfile,
            "the profile is cut short: its last line must be `{END}`"
        );
        lines.try_fold(Self::new(), |profile, (line, number)| {
            let bad = |why| Error::InvalidProfile(format!("profile line {number}: {why}"));
            let entry = ProfileEntry::parse(line).map_err(bad)?;
            if profile.entries().any(|earlier| earlier.covers_the_same(&entry)) {
                let class = &entry.class;
                return Err(bad(format!("{class} is given twice for the same lengths; keep one")));
            }
            Ok(profile.with(entry))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn workgroup(profile: &Profile, class: &str, len: u64) -> Option<u32> {
        profile.find(class, len)?.get("workgroup").unwrap()
    }

    #[test]
    fn the_most_specific_class_and_lowest_bound_win() {
        let entry = |class, workgroup| ProfileEntry::new(class).set("workgroup", workgroup);
        let profile = Profile::new()
            .with(entry("sort", 1))
            .with(entry("sort.k32", 2).up_to(100))
            .with(entry("sort.k32", 3).up_to(10));
        assert_eq!(workgroup(&profile, "sort.k32.v32", 10), Some(3));
        assert_eq!(workgroup(&profile, "sort.k32.v32", 11), Some(2));
        assert_eq!(workgroup(&profile, "sort.k32.v32", 101), Some(1));
        assert_eq!(workgroup(&profile, "sort.k320", 1), Some(1));
        assert_eq!(workgroup(&profile, "scan", 1), None);
    }

    #[test]
    fn stale_entries_load_whole_and_are_not_used() {
        let text = "vkprim-profile 1\nsort revision=0 workgroup=7\nlater revision=1 a=b\nend\n";
        let profile: Profile = text.parse().unwrap();
        assert_eq!(profile.entries().filter(|e| e.is_stale()).count(), 2);
        assert_eq!(workgroup(&profile, "sort.k32", 1), None);
        assert_eq!(profile.to_string(), text);
    }

    #[test]
    fn a_comment_may_end_any_line() {
        let plain = "vkprim-profile 1\nsort revision=1 poll=2\nend\n";
        for comment in [" # mine\n", "#a=b\r\n# more\r\n"] {
            let profile: Profile = plain.replace('\n', comment).parse().unwrap();
            assert_eq!(profile.to_string(), plain);
        }
    }

    #[test]
    fn a_bad_profile_names_its_fault() {
        for (text, cause) in [
            ("", "not a profile"),
            ("{}", "not a profile"),
            ("vkprim-profile 2\nend", "format version 2"),
            ("vkprim-profile 1\nsort revision=1 workgroup=12", "cut short"),
            ("vkprim-profile 1\n\nsort workgroup=1\nend", "line 3: no revision"),
            ("vkprim-profile 1\nsort revision=1 x\nend", "`x` is not NAME=VALUE"),
            ("vkprim-profile 1\nsort revision=1 x=1 x=2\nend", "x is given twice"),
            ("vkprim-profile 1\nsort revision=1 up_to=-1\nend", "up_to is not a length"),
            (
                "vkprim-profile 1\nsort revision=1\nsort revision=1\nend",
                "line 3: sort is given twice",
            ),
        ] {
            let error = text.parse::<Profile>().unwrap_err().to_string();
            assert!(error.contains(cause), "{text:?} gave {error}");
        }
    }
}
