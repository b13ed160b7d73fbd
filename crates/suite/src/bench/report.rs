//! The results of a benchmark run, and their JSON form.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use vkprim::{Gpu, Profile};

use super::{Row, Timing, bandwidth};

const FORMAT: &str = "vkprim-bench";
const VERSION: u32 = 1;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// From a nanosecond, which is the least that is ever written, to about two weeks.
const POSSIBLE_US: RangeInclusive<f64> = 1e-3..=1e12;

/// `docs/performance.md` describes the fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    format: String,
    version: u32,
    pub vkprim: String,
    pub device: String,
    pub driver: String,
    pub software: bool,
    pub profile: String,
    /// Whether Mesa's shader cache was off, which sets the target for making a plan.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_shader_cache: bool,
    pub rows: Vec<Row>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
    /// The steps of a survey that have not ended, such as `bench scan/u32/2^26`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_reached: Vec<String>,
}

/// A step of a survey that gave a wrong result, or none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub step: String,
    pub error: String,
    /// The command that repeats it.
    pub repeat: String,
}

impl Report {
    pub fn new(gpu: &Gpu) -> Self {
        let info = gpu.device().info();
        let cache_off = std::env::var("MESA_SHADER_CACHE_DISABLE");
        let cache_off = cache_off.is_ok_and(|value| ["true", "1"].contains(&value.as_str()));
        let mut report = Self {
            format: FORMAT.into(),
            version: VERSION,
            vkprim: env!("CARGO_PKG_VERSION").into(),
            device: info.name.clone(),
            driver: info.driver.clone(),
            software: info.software,
            profile: String::new(),
            no_shader_cache: cache_off && info.driver.contains("Mesa"),
            rows: Vec::new(),
            failures: Vec::new(),
            not_reached: Vec::new(),
        };
        report.set_profile(gpu.device().profile());
        report
    }

    pub fn set_profile(&mut self, profile: &Profile) {
        let is_default = profile.entries().next().is_none();
        self.profile = if is_default { "default".into() } else { profile.to_string() };
    }

    pub fn from_json(json: &[u8]) -> Result<Self> {
        let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
        let value: serde_json::Value =
            serde_json::from_slice(json).context("not a whole JSON file")?;
        ensure!(value["format"] == FORMAT, "not a report of vkprim bench");
        let version = value["version"].as_u64().context("the report has no version")?;
        ensure!(
            version <= VERSION.into(),
            "the report has format version {version}, and this vkprim reads up to {VERSION}"
        );
        let report: Self = serde_json::from_value(value).context("the report is damaged")?;
        for row in &report.rows {
            check(row).with_context(|| format!("the report is damaged: {}", row.name()))?;
        }
        Ok(report)
    }

    /// The share of the device's copy bandwidth that the row's data traffic reaches.
    pub fn copy_fraction(&self, row: &Row) -> Option<f64> {
        let copy = self.rows.iter().find(|row| row.series == bandwidth::COPY)?;
        (row.data_bytes > 0).then(|| row.gigabytes_per_second() / copy.gigabytes_per_second())
    }
}

/// Refuses figures that no run gives. Rates and plots divide by them.
fn check(row: &Row) -> Result<()> {
    ensure!(row.items > 0, "it has 0 items");
    let is_bandwidth = [bandwidth::COPY, bandwidth::READ].contains(&&*row.series);
    ensure!(row.data_bytes > 0 || !is_bandwidth, "it moves 0 bytes");
    let mut timings = row.peers.iter().filter_map(|peer| peer.time).chain([row.time]);
    timings.try_for_each(check_timing)?;
    row.untuned_us.into_iter().try_for_each(check_time)?;
    // The host's clock may be too coarse for a short input.
    row.cpu_us.filter(|&time| time != 0.0).into_iter().try_for_each(check_time)
}

pub(super) fn check_timing(timing: Timing) -> Result<()> {
    [timing.median_us, timing.min_us, timing.max_us].into_iter().try_for_each(check_time)
}

fn check_time(micros: f64) -> Result<()> {
    ensure!(POSSIBLE_US.contains(&micros), "no run takes {micros:?} us");
    Ok(())
}
