//! The space that one tuning search moves in.

use std::fmt::Display;

use vkprim::ProfileEntry;

use super::Benchmark;

/// The parameters of one profile entry, and the benchmark that ranks their values.
pub struct Search {
    pub benchmark: Benchmark,
    entry: ProfileEntry,
    parameters: Vec<(&'static str, Vec<String>)>,
}

/// For each parameter the index of its value, or `None` for its default.
pub(super) type Choice = Vec<Option<usize>>;

impl Search {
    /// `entry` gives the class and the bound on the length.
    pub fn new(entry: ProfileEntry, benchmark: Benchmark) -> Self {
        Self { benchmark, entry, parameters: Vec::new() }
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
        let entry = self.entry.to_string();
        let words = entry.split(' ').filter(|word| !word.starts_with("revision="));
        Vec::from_iter(words).join(" ").replace("up_to=", "up to ")
    }

    pub(super) fn defaults(&self) -> Choice {
        vec![None; self.parameters.len()]
    }

    pub(super) fn entry(&self, choice: &Choice) -> ProfileEntry {
        let chosen = self.parameters.iter().zip(choice);
        chosen.fold(self.entry.clone(), |entry, ((name, values), index)| match index {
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
