//! What a survey has found so far. Each change goes to its files at once, and each file is replaced
//! whole, so they are valid whenever the survey ends.

use std::collections::HashMap;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use vkprim::{DeviceInfo, Gpu, Profile};
use vkprim_suite::bench::{Benchmark, Failure, Outcome, Report, Row};
use vkprim_suite::hardware::Entry;
use vkprim_suite::hardware::compiled::{Compiled, Kernel};

use super::Settings;
use crate::output::{self, Output};
use crate::report::{self, html, table, targets};

pub const PROFILE: &str = "profile.txt";
/// The first word of a self-test's steps.
const SELFTEST: &str = "selftest ";

pub struct Findings {
    start: Instant,
    state: Mutex<State>,
}

struct State {
    folder: PathBuf,
    info: DeviceInfo,
    report: Report,
    /// The names of all benchmarks, in the order that the report keeps.
    row_order: Vec<String>,
    /// The self-test's steps that passed, and their times.
    passed: Vec<(String, Duration)>,
    profile: Profile,
    compiled: Compiled,
    /// What each file holds, so that only those which change are written.
    written: HashMap<&'static str, Vec<u8>>,
    /// Once the summary is out, a step that ends late changes nothing.
    closed: bool,
}

impl Findings {
    /// Writes the files, with nothing found yet.
    pub fn new(settings: &Settings, gpu: &Gpu) -> Result<Self> {
        let mut state = State {
            folder: settings.folder.clone(),
            info: gpu.device().info().clone(),
            report: Report::new(gpu),
            row_order: Vec::new(),
            passed: Vec::new(),
            profile: gpu.device().profile().clone(),
            compiled: Compiled::new(gpu),
            written: HashMap::new(),
            closed: false,
        };
        state.report.not_reached = vec![format!("{SELFTEST}and all that follows")];
        state.save()?;
        let device = table::device(&state.report);
        let findings = Self { start: settings.start, state: Mutex::new(state) };
        findings.say(&device);
        Ok(findings)
    }

    /// Opens `steps`.
    pub fn plan(&self, steps: Vec<String>, row_order: Vec<String>) -> Result<()> {
        self.change(|state| {
            let line = format!("{} steps to take", steps.len());
            (state.report.not_reached, state.row_order) = (steps, row_order);
            line
        })
    }

    pub fn is_open(&self, step: &str) -> bool {
        self.lock().report.not_reached.iter().any(|open| open == step)
    }

    pub fn profile(&self) -> Profile {
        self.lock().profile.clone()
    }

    pub fn has_row(&self, benchmark: &Benchmark) -> bool {
        self.lock().report.rows.iter().any(|row| row.name() == benchmark.name())
    }

    /// The share of its goal that the row of `benchmark` reaches, if it has both.
    pub fn attainment(&self, benchmark: &Benchmark) -> Option<f64> {
        let report = &self.lock().report;
        targets::attainment(report, report.rows.iter().find(|row| row.name() == benchmark.name())?)
    }

    pub fn passed(&self, step: &str, time: Duration) -> Result<()> {
        self.end(step, |state| {
            state.passed.push((step.to_owned(), time));
            format!("ok      {step}")
        })
    }

    pub fn failed(&self, step: &str, error: &anyhow::Error, repeat: String) -> Result<()> {
        self.end(step, |state| state.fail(step, format!("{error:#}"), repeat))
    }

    /// A row that is there already keeps its peers, and its first time as the untuned one.
    pub fn measured(&self, step: &str, mut row: Row) -> Result<()> {
        self.end(step, |State { report, row_order, .. }| {
            if let Some(index) = report.rows.iter().position(|old| old.name() == row.name()) {
                let old = report.rows.remove(index);
                row.untuned_us = old.untuned_us.or(Some(old.time.median_us));
                row.slow_clock |= old.slow_clock;
                row.peers = old.peers;
            }
            let line =
                format!("ok      {step}: {:.1} us  {}", row.time.median_us, table::peers(&row));
            report.rows.push(row);
            report.rows.sort_by_cached_key(|row| {
                let name = row.name();
                row_order.iter().position(|other| *other == name)
            });
            line
        })
    }

    /// A winner joins the profile, and opens the steps `again`.
    pub fn tuned(
        &self,
        step: &str,
        outcome: Outcome,
        again: Vec<String>,
        repeat: &str,
    ) -> Result<()> {
        self.end(step, |state| {
            let mut lines = vec![format!("ok      {step}: {outcome}")];
            for (entry, why) in outcome.faults {
                lines.push(state.fail(step, format!("with `{entry}`, {why}"), repeat.to_owned()));
            }
            if let Some((entry, _)) = outcome.winner {
                state.profile = state.profile.clone().with(entry);
                state.report.set_profile(&state.profile);
                state.report.not_reached.retain(|open| !again.contains(open));
                state.report.not_reached.extend(again);
            }
            lines.join("\n")
        })
    }

    pub fn compiled(
        &self,
        step: &str,
        operation: &Entry,
        kernels: vkprim::Result<Vec<Kernel>>,
        repeat: String,
    ) -> Result<()> {
        self.end(step, |state| {
            state.compiled.add(operation, kernels);
            match state.compiled.failures.get(&operation.name).cloned() {
                Some(error) => state.fail(step, error, repeat),
                None => format!("ok      {step}"),
            }
        })
    }

    /// Shows progress. The files matter more, so output that cannot be written is no error.
    pub fn say(&self, line: &str) {
        let seconds = self.start.elapsed().as_secs();
        let _ = writeln!(stdout(), "[{}:{:02}] {line}", seconds / 60, seconds % 60);
    }

    /// Writes the summary, and gives the number of failures. The files then stay as they are.
    pub fn close(&self, out: &mut impl Write) -> Result<usize> {
        let mut state = self.lock();
        state.closed = true;
        table::write_summary(out, &state.report)?;
        writeln!(out, "\nSelf-test: {}", state.tally())?;
        if !state.compiled.kernels.is_empty() {
            writeln!(out, "Compiler: {}", report::kernels::summary(&state.compiled))?;
        }
        writeln!(out, "The results are in {}", state.folder.display())?;
        out.flush()?;
        Ok(state.report.failures.len())
    }

    fn end(&self, step: &str, change: impl FnOnce(&mut State) -> String) -> Result<()> {
        self.change(|state| {
            state.report.not_reached.retain(|open| open != step);
            change(state)
        })
    }

    /// `change` gives the line to show.
    fn change(&self, change: impl FnOnce(&mut State) -> String) -> Result<()> {
        let mut state = self.lock();
        ensure!(!state.closed, "the survey has ended");
        let line = change(&mut state);
        state.save()?;
        self.say(&line);
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Gives the line to show.
    fn fail(&mut self, step: &str, error: String, repeat: String) -> String {
        let failure = Failure { step: step.to_owned(), error, repeat };
        let line = table::failure(&failure);
        self.report.failures.push(failure);
        line
    }

    fn save(&mut self) -> Result<()> {
        let mut page = Vec::new();
        html::write(&mut page, &self.report)?;
        let files = [
            (PROFILE, report::profile_text(&self.info, &self.profile).into_bytes()),
            ("report.json", serde_json::to_vec_pretty(&self.report)?),
            ("selftest.txt", self.selftest_text().into_bytes()),
            ("report.html", page),
            ("kernels.json", serde_json::to_vec_pretty(&self.compiled)?),
        ];
        for (name, bytes) in files {
            if self.written.get(name) != Some(&bytes) {
                let path = self.folder.join(name);
                output::write_all([Output::new(path, |out| Ok(out.write_all(&bytes)?))])?;
                self.written.insert(name, bytes);
            }
        }
        Ok(())
    }

    fn selftest_text(&self) -> String {
        let case = |step: &str| step.trim_start_matches(SELFTEST).to_owned();
        let passed = self
            .passed
            .iter()
            .map(|(step, time)| format!("ok      {} ({:.1} s)", case(step), time.as_secs_f64()));
        let lines = [table::device(&self.report), self.tally()]
            .into_iter()
            .chain(self.failed_checks().map(table::failure))
            .chain(passed)
            .chain(self.open_checks().map(|step| format!("not reached  {}", case(step))));
        lines.map(|line| line + "\n").collect()
    }

    fn tally(&self) -> String {
        let (failed, open) = (self.failed_checks().count(), self.open_checks().count());
        format!("{} passed, {failed} failed, {open} not reached", self.passed.len())
    }

    fn failed_checks(&self) -> impl Iterator<Item = &Failure> {
        self.report.failures.iter().filter(|failure| failure.step.starts_with(SELFTEST))
    }

    fn open_checks(&self) -> impl Iterator<Item = &String> {
        self.report.not_reached.iter().filter(|step| step.starts_with(SELFTEST))
    }
}
