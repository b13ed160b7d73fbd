//! The space that one tuning search moves in.

use std::fmt::Display;

use vkprim::{Profile, ProfileEntry};

use super::Benchmark;

/// The parameters of one profile entry, and the benchmark that ranks their values.
pub struct Search {
    pub benchmark: Benchmark,
    entry: ProfileEntry,
    /// Tells it from another search of the same entry.
    topic: Option<&'static str>,
    parameters: Vec<(&'static str, Vec<String>)>,
}

/// For each parameter the index of its value, or `None` for its default.
pub(super) type Choice = Vec<Option<usize>>;

impl Search {
    /// `entry` gives the class and the bound on the length.
    pub fn new(entry: ProfileEntry, benchmark: Benchmark) -> Self {
        Self { benchmark, entry, topic: None, parameters: Vec::new() }
    }

    /// For a second search of an entry, over other parameters.
    #[must_use]
    pub fn about(self, topic: &'static str) -> Self {
        Self { topic: Some(topic), ..self }
    }

    /// Adds a parameter. They are tried in the order of these calls, so the one that matters most
    /// goes first. Values that are illegal for the device are skipped.
    #[must_use]
    pub fn over(mut self, parameter: &'static str, values: &[impl Display]) -> Self {
        self.parameters.push((parameter, values.iter().map(ToString::to_string).collect()));
        self
    }

    /// Such as `sort.k32.keys up to 1024`: no two searches have the same.
    pub fn name(&self) -> String {
        let coverage = coverage_of(&self.entry);
        self.topic.iter().fold(coverage, |name, topic| format!("{name}, {topic}"))
    }

    pub(super) fn defaults(&self) -> Choice {
        vec![None; self.parameters.len()]
    }

    /// It keeps what `profile` has in the same entry for parameters that are not searched here.
    pub(super) fn entry(&self, choice: &Choice, profile: &Profile) -> ProfileEntry {
        let mut kept = self.entry.clone();
        let is_same = |old: &&ProfileEntry| coverage_of(old) == coverage_of(&self.entry);
        if let Some(old) = profile.entries().filter(|old| !old.is_stale()).find(is_same) {
            for (name, value) in old.to_string().split(' ').filter_map(|word| word.split_once('='))
            {
                let is_searched = self.parameters.iter().any(|searched| searched.0 == name);
                if !is_searched && !["revision", "up_to"].contains(&name) {
                    kept = kept.set(name, value);
                }
            }
        }
        let chosen = self.parameters.iter().zip(choice);
        chosen.fold(kept, |entry, ((name, values), index)| match index {
            Some(index) => entry.set(name, &values[*index]),
            None => entry,
        })
    }

    /// The choices that differ from `choice` in one parameter. Those of the parameters that are
    /// still at their defaults come first, so that a short search gets to each.
    pub(super) fn neighbours(&self, choice: &Choice) -> Vec<Choice> {
        let after_last_set = choice.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let mut all = Vec::new();
        for parameter in (after_last_set..choice.len()).chain(0..after_last_set) {
            let values = 0..self.parameters[parameter].1.len();
            for value in values.map(Some).filter(|&value| value != choice[parameter]) {
                let mut neighbour = choice.clone();
                neighbour[parameter] = value;
                all.push(neighbour);
            }
        }
        all
    }
}

/// An entry's class and bound, such as `sort.k32.keys up to 1024`.
fn coverage_of(entry: &ProfileEntry) -> String {
    let text = entry.to_string();
    let words = text.split(' ').filter(|word| !word.contains('=') || word.starts_with("up_to="));
    Vec::from_iter(words).join(" ").replace("up_to=", "up to ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_keeps_what_another_found_for_the_same_entry() {
        let entry = || ProfileEntry::new("sort").up_to(64);
        let profile = Profile::new().with(entry().set("keys", 7).set("poll", 8));
        let profile = profile.with(ProfileEntry::new("sort").set("spin", 1));
        let benchmark = Benchmark {
            series: "sort".into(),
            size: "64".into(),
            prepare: Box::new(|_| anyhow::bail!("not run")),
        };
        let search = Search::new(entry(), benchmark).over("poll", &[2]);
        assert_eq!(search.entry(&vec![None], &profile), entry().set("keys", 7));
        assert_eq!(search.entry(&vec![Some(0)], &profile), entry().set("keys", 7).set("poll", 2));
    }
}
