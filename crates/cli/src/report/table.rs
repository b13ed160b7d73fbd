//! Reports as text.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use vkprim_suite::bench::{Failure, Report, Row};

use super::targets;

pub const COLUMNS: [&str; 7] =
    ["median us", "spread %", "million/s", "of copy", "scratch MB", "build ms", "record us"];
const NAME_WIDTH: usize = 42;
/// Below this many items, launching a kernel is too much of its time to speak of growth.
const GROWTH_FROM: u64 = 1 << 21;

pub fn device(report: &Report) -> String {
    let note = if report.software { " (runs on the CPU: these are not GPU times)" } else { "" };
    format!("{}, {}{note}", report.device, report.driver)
}

/// In the order of [`COLUMNS`].
pub fn cells(report: &Report, row: &Row) -> [String; 7] {
    [
        format!("{:.1}", row.time.median_us),
        format!("{:.0}", row.spread()),
        format!("{:.1}", row.millions_per_second()),
        report.copy_fraction(row).map_or("-".into(), |fraction| format!("{fraction:.2}")),
        format!("{:.1}", row.scratch_bytes as f64 / 1e6),
        format!("{:.1}", row.build_ms),
        format!("{:.1}", row.record_us),
    ]
}

/// How many times faster than each peer, or why that is not known.
pub fn peers(row: &Row) -> String {
    let absent =
        row.peers.iter().filter(|peer| peer.time.is_none()).map(|peer| match &peer.error {
            Some(error) => format!("{} failed: {error}", peer.name),
            None => format!("{} missing", peer.name),
        });
    let ratios = row.ratios().map(|(name, ratio)| format!("{ratio:.2}x {name}"));
    let tuning = row.untuned_us.map(|time| format!("{:.2}x untuned", time / row.time.median_us));
    let clock = row.slow_clock.then(|| "THE GPU WAS BELOW ITS BEST SPEED".to_owned());
    ratios.chain(tuning).chain(absent).chain(clock).collect::<Vec<_>>().join(", ")
}

pub fn kernels(row: &Row) -> String {
    row.kernels
        .iter()
        .map(|(name, time)| format!("{name} {time:.1}"))
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn write_head(out: &mut impl Write, report: &Report) -> Result<()> {
    writeln!(out, "{}\nprofile: {}", device(report), report.profile.trim_end())?;
    write_line(out, "", &COLUMNS.map(String::from), "speed beside")
}

pub fn write_row(out: &mut impl Write, report: &Report, row: &Row) -> Result<()> {
    write_line(out, &row.name(), &cells(report, row), &peers(row))?;
    if !row.kernels.is_empty() {
        writeln!(out, "    {}", kernels(row))?;
    }
    Ok(())
}

/// A line for each series that spans long inputs: how its time and scratch grow with them.
pub(super) fn growth(report: &Report) -> Vec<String> {
    let line = |rows: &[Row]| {
        let (short, long) = (rows.iter().find(|row| row.items >= GROWTH_FROM)?, rows.last()?);
        let ratio = |of: fn(&Row) -> f64| of(long) / of(short);
        (long.items / 2 >= short.items).then(|| {
            format!(
                "{} from {} to {}: {:.0}x the items, {:.1}x the time, {:.1}x the scratch",
                long.series,
                short.size,
                long.size,
                ratio(|row| row.items as f64),
                ratio(|row| row.time.median_us),
                ratio(|row| row.scratch_bytes.max(1) as f64),
            )
        })
    };
    report.rows.chunk_by(|a, b| a.series == b.series).filter_map(line).collect()
}

pub fn failure(failure: &Failure) -> String {
    let Failure { step, error, repeat } = failure;
    format!("FAILED  {step}: {error}\n        repeat with: {repeat}")
}

/// How many steps of each kind a survey did not end. The kind is a step's first word.
fn not_reached(report: &Report) -> Vec<String> {
    let mut kinds = BTreeMap::<&str, usize>::new();
    for step in &report.not_reached {
        *kinds.entry(step.split(' ').next().unwrap_or(step)).or_default() += 1;
    }
    kinds.into_iter().map(|(kind, steps)| format!("{kind}: {steps} steps")).collect()
}

/// What follows the rows: each part that has lines, under its title.
pub fn summary(report: &Report) -> impl Iterator<Item = (&'static str, String)> {
    let parts = [
        ("Failures", report.failures.iter().map(failure).collect()),
        ("Targets", targets::lines(report)),
        ("Growth", growth(report)),
        ("Not reached", not_reached(report)),
    ];
    parts.into_iter().filter(|part| !part.1.is_empty()).map(|part| (part.0, part.1.join("\n")))
}

pub fn write_summary(out: &mut impl Write, report: &Report) -> Result<()> {
    summary(report).try_for_each(|(title, lines)| writeln!(out, "\n{title}\n{lines}"))
}

pub fn write_comparison(out: &mut impl Write, old: &Report, new: &Report) -> Result<()> {
    writeln!(out, "old: {}\nnew: {}", device(old), device(new))?;
    write_line(out, "", &["old us", "new us", "speed"].map(String::from), "")?;
    let find = |report: &Report, row: &Row| {
        report.rows.iter().find(|r| r.name() == row.name()).map(|r| r.time)
    };
    for row in new.rows.iter().chain(old.rows.iter().filter(|row| find(new, row).is_none())) {
        let times = [find(old, row), find(new, row)];
        let [before, after] =
            times.map(|time| time.map_or("-".into(), |time| format!("{:.1}", time.median_us)));
        let (speed, note) = match times {
            [Some(old), Some(new)] => {
                let overlap = old.min_us <= new.max_us && new.min_us <= old.max_us;
                (
                    format!("{:.2}x", old.median_us / new.median_us),
                    if overlap { "within the spread" } else { "" },
                )
            }
            _ => ("-".into(), "in one report only"),
        };
        write_line(out, &row.name(), &[before, after, speed], note)?;
    }
    Ok(())
}

fn write_line(out: &mut impl Write, name: &str, cells: &[String], rest: &str) -> Result<()> {
    write!(out, "{name:NAME_WIDTH$}")?;
    cells.iter().try_for_each(|cell| write!(out, " {cell:>10}"))?;
    writeln!(out, "  {rest}")
}
