//! The project's speed targets, and how a report stands against them.

use vkprim_suite::bench::{Report, Row, bandwidth};

struct Target {
    name: &'static str,
    series: &'static [&'static str],
    rows: Rows,
    against: Against,
    floor: f64,
    goal: f64,
}

/// Which rows of the series count, and how.
#[derive(Clone, Copy)]
enum Rows {
    /// The slowest of each series' longest input.
    Longest,
    /// The slowest of those with 2^17 to 2^22 items.
    FrameSized,
    GeometricMean,
}

#[derive(Clone, Copy)]
enum Against {
    Peer(&'static str),
    /// Our own series, in items per second at the same size.
    Series(&'static str),
    /// A kernel that only reads, in bytes per second.
    Reading,
}

const fn target(
    name: &'static str,
    series: &'static [&'static str],
    rows: Rows,
    against: Against,
    [floor, goal]: [f64; 2],
) -> Target {
    Target { name, series, rows, against, floor, goal }
}

/// `docs/performance.md` has the same list.
#[rustfmt::skip]
const TARGETS: [Target; 15] = {
    use Against::{Peer, Reading, Series};
    use Rows::{FrameSized, GeometricMean, Longest};
    const PAIRS: &str = "sort/pairs/random";
    const SEGMENTS: &[&str] = &[
        "segmented/pairs/of-32", "segmented/pairs/of-256",
        "segmented/pairs/of-2048", "segmented/pairs/of-16384",
    ];
    const EXTREMES: &[&str] = &["segmented/pairs/of-1", "segmented/pairs/halves"];
    const REDUCTIONS: &[&str] = &["reduce/sum_u32", "reduce/texture_r32f", "reduce/texture_rgba32f"];
    const ORDER_FREE: &[&str] = &["bincount/order_free/uniform"];
    const INPUT_ORDER: &[&str] = &["bincount/input_order/uniform"];
    const DETERMINISTIC: Against = Peer("PyTorch deterministic");
    [
        target("sort, keys", &["sort/keys/random"], Longest, Peer("CUB"), [0.8, 1.1]),
        target("sort, pairs", &[PAIRS], Longest, Peer("CUB"), [0.8, 1.1]),
        target("sort, depth pairs", &["sort/pairs/depth"], FrameSized, Peer("CUB"), [0.8, 1.25]),
        target("grade", &["sort/grade/random"], Longest, Series(PAIRS), [1.0, 1.1]),
        target("segmented sort", SEGMENTS, Longest, Peer("CUB"), [0.7, 1.5]),
        target("extreme segments", EXTREMES, Longest, Series(PAIRS), [0.5, 1.0]),
        target("reduce", REDUCTIONS, Longest, Reading, [0.85, 0.97]),
        target("scan", &["scan/u32"], Longest, Peer("CUB"), [0.8, 1.05]),
        target("bincount, counts", &["bincount/counts/uniform"], GeometricMean, Peer("CUB"), [1.5, 3.0]),
        target("bincount, order-free", ORDER_FREE, GeometricMean, Peer("PyTorch atomic"), [0.4, 1.0]),
        target("bincount, order-free", ORDER_FREE, GeometricMean, DETERMINISTIC, [5.0, 25.0]),
        target("bincount, input order", INPUT_ORDER, GeometricMean, DETERMINISTIC, [5.0, 25.0]),
        target("FFT, smooth", &["fft/smooth", "fft/grid"], GeometricMean, Peer("VkFFT"), [0.85, 1.05]),
        target("FFT, prime", &["fft/prime"], GeometricMean, Peer("cuFFT"), [0.8, 1.5]),
        target("FFT plan creation", &["fft/plan"], GeometricMean, Peer("VkFFT"), [3.0, 20.0]),
    ]
};

/// A line for each target that the report has rows for.
pub fn lines(report: &Report) -> Vec<String> {
    TARGETS.iter().filter_map(|target| target.line(report)).collect()
}

impl Target {
    fn line(&self, report: &Report) -> Option<String> {
        let Self { name, floor, goal, .. } = *self;
        let rows: Vec<_> =
            self.series.iter().flat_map(|series| self.rows.of(report, series)).collect();
        let sizes = match rows[..] {
            [] => return None,
            [row] => row.size.clone(),
            _ => format!("{} rows", rows.len()),
        };
        let against = self.against.name();
        let ratios: Option<Vec<_>> =
            rows.iter().map(|row| self.against.ratio(report, row)).collect();
        let Some(ratios) = ratios else {
            return Some(format!("{name} ({sizes}): no time of {against}"));
        };
        let ratio = match self.rows {
            Rows::GeometricMean => {
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
            }
            _ => ratios.into_iter().fold(f64::INFINITY, f64::min),
        };
        let verdict = match ratio {
            _ if report.software => "not a GPU, so no verdict".to_owned(),
            _ if ratio >= goal => format!("meets the goal of {goal}"),
            _ if ratio >= floor => format!("meets the floor of {floor}; the goal is {goal}"),
            _ => format!("MISSES the floor of {floor}"),
        };
        Some(format!("{name} ({sizes}): {ratio:.2}x {against}, {verdict}"))
    }
}

impl Rows {
    fn of<'a>(self, report: &'a Report, series: &str) -> Vec<&'a Row> {
        let rows = report.rows.iter().filter(|row| row.series == series);
        match self {
            Self::Longest => Vec::from_iter(rows.max_by_key(|row| row.items)),
            Self::FrameSized => {
                rows.filter(|row| (1 << 17..=1 << 22).contains(&row.items)).collect()
            }
            Self::GeometricMean => rows.collect(),
        }
    }
}

impl Against {
    fn name(self) -> &'static str {
        match self {
            Self::Peer(name) | Self::Series(name) => name,
            Self::Reading => bandwidth::READ,
        }
    }

    fn ratio(self, report: &Report, row: &Row) -> Option<f64> {
        let mut ours = report.rows.iter().filter(|other| other.series == self.name());
        match self {
            Self::Peer(name) => row.ratios().find(|ratio| ratio.0 == name).map(|ratio| ratio.1),
            Self::Series(_) => {
                let other = ours.find(|other| other.items == row.items)?;
                Some(other.time.median_us / row.time.median_us)
            }
            Self::Reading => Some(row.gigabytes_per_second() / ours.next()?.gigabytes_per_second()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Rows of (series, log2 of the items, our time, CUB's time).
    fn report(rows: &[(&str, u32, f64, Option<f64>)]) -> Report {
        let time = |us: f64| json!({ "median_us": us, "min_us": us, "max_us": us });
        let row = |&(series, log2, ours, cub): &(&str, u32, f64, Option<f64>)| {
            json!({
                "series": series, "size": format!("2^{log2}"), "items": 1u64 << log2,
                "time": time(ours), "dispatches": 1, "data_bytes": 4u64 << log2, "status_bytes": 0,
                "scratch_bytes": 1u64 << log2, "build_ms": 0, "record_us": 0, "kernels": [],
                "peers": [{ "name": "CUB", "time": cub.map(time) }],
            })
        };
        let report = json!({
            "format": "vkprim-bench", "version": 1, "vkprim": "", "device": "", "driver": "",
            "software": false, "profile": "", "rows": rows.iter().map(row).collect::<Vec<_>>(),
        });
        Report::from_json(report.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn each_target_combines_its_rows_as_stated() {
        let report = report(&[
            ("bandwidth/read", 26, 90.0, None),
            ("sort/pairs/random", 21, 10.0, Some(90.0)),
            ("sort/pairs/random", 25, 120.0, Some(60.0)),
            ("sort/pairs/depth", 16, 10.0, Some(1.0)),
            ("sort/pairs/depth", 17, 10.0, Some(9.0)),
            ("sort/pairs/depth", 22, 10.0, Some(20.0)),
            ("sort/grade/random", 25, 100.0, None),
            ("reduce/sum_u32", 25, 50.0, None),
            ("scan/u32", 26, 1.0, None),
            ("bincount/counts/uniform", 26, 1.0, Some(2.0)),
            ("bincount/counts/uniform", 26, 1.0, Some(8.0)),
        ]);
        let expected = [
            "sort, pairs (2^25): 0.50x CUB, MISSES the floor of 0.8",
            "sort, depth pairs (2 rows): 0.90x CUB, meets the floor of 0.8; the goal is 1.25",
            "grade (2^25): 1.20x sort/pairs/random, meets the goal of 1.1",
            "reduce (2^25): 0.90x bandwidth/read, meets the floor of 0.85; the goal is 0.97",
            "scan (2^26): no time of CUB",
            "bincount, counts (2 rows): 4.00x CUB, meets the goal of 3",
        ];
        assert_eq!(lines(&report), expected);
        let growth =
            "sort/pairs/random from 2^21 to 2^25: 16x the items, 12.0x the time, 16.0x the scratch";
        assert_eq!(super::super::table::growth(&report), [growth]);
    }

    #[test]
    fn every_series_of_a_target_is_a_benchmark() {
        let benchmarks = vkprim_suite::benchmarks(vkprim::Gpu::new().unwrap().device());
        for series in TARGETS.iter().flat_map(|target| target.series) {
            assert!(benchmarks.iter().any(|benchmark| benchmark.series == *series), "{series}");
        }
    }
}
