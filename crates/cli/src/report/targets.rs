//! The project's speed targets, and how a report stands against them.

use vkprim_suite::bench::{self, Benchmark, Report, Row, bandwidth};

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
    /// The slowest of those whose size has a log2 from the one to the other.
    Between(u32, u32),
    /// The slowest of them all.
    Every,
    GeometricMean,
}

#[derive(Clone, Copy)]
enum Against {
    /// The first of these that has a time for every row.
    Peer(&'static [&'static str]),
    /// Our own series, in items per second at the same size.
    Series(&'static str),
    /// A kernel that only reads, in bytes per second.
    Reading,
    /// A kernel that only copies, in 32-bit words per second.
    Copying,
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
const TARGETS: [Target; 25] = {
    use Against::{Copying, Peer, Reading, Series};
    use Rows::{Between, Every, GeometricMean, Longest};
    const PAIRS: &str = "sort/pairs/random";
    const SEGMENTS: &[&str] = &[
        "segmented/pairs/of-32", "segmented/pairs/of-256",
        "segmented/pairs/of-2048", "segmented/pairs/of-16384",
    ];
    const EXTREMES: &[&str] = &["segmented/pairs/of-1", "segmented/pairs/halves"];
    const REDUCTIONS: &[&str] = &["reduce/sum_u32", "reduce/texture_r32f", "reduce/texture_rgba32f"];
    const ORDER_FREE: &[&str] = &["bincount/order_free/uniform"];
    const INPUT_ORDER: &[&str] = &["bincount/input_order/uniform"];
    const DETERMINISTIC: Against = Peer(&["PyTorch deterministic"]);
    [
        target("sort, keys", &["sort/keys/random"], Longest, Peer(&["CUB"]), [0.8, 1.1]),
        target("sort, pairs", &[PAIRS], Longest, Peer(&["CUB"]), [0.8, 1.1]),
        target("sort, short pairs", &["sort/pairs/short"], Between(12, 16), Peer(&["CUB"]), [1.5, 4.0]),
        target("sort, depth pairs", &["sort/pairs/depth"], Between(17, 22), Peer(&["CUB"]), [0.8, 1.25]),
        target("grade, depths in a range", &["sort/grade/depth-range"], Between(17, 23), Peer(&["CUB"]), [1.2, 2.0]),
        target("sort, narrow i64 keys", &["sort/keys/i64-narrow"], Longest, Peer(&["CUB"]), [2.0, 3.5]),
        target("grade", &["sort/grade/random"], Longest, Series(PAIRS), [1.0, 1.1]),
        target("cull, depth and grade as one", &["cull-and-grade/as-one"], Every, Series("cull-and-grade/in-steps"), [1.1, 1.5]),
        target("sort, custom ordering", &["custom/sort"], Longest, Peer(&["CUB"]), [0.7, 1.1]),
        target("top-k", &["top-k/f32", "top-k/f16"], Every, Peer(&["PyTorch"]), [1.0, 3.0]),
        target("runs, and reduce by key", &["runs/encode", "runs/reduce_by_key"], Longest, Peer(&["CUB"]), [0.8, 1.05]),
        target("segmented sort", SEGMENTS, Longest, Peer(&["CUB"]), [0.7, 1.5]),
        target("extreme segments", EXTREMES, Longest, Series(PAIRS), [0.5, 1.0]),
        target("reduce", REDUCTIONS, Longest, Reading, [0.85, 0.97]),
        target("scan", &["scan/u32"], Longest, Peer(&["CUB"]), [0.8, 1.05]),
        target("bincount, counts", &["bincount/counts/uniform"], GeometricMean, Peer(&["CUB"]), [1.5, 3.0]),
        target("bincount, order-free", ORDER_FREE, GeometricMean, Peer(&["PyTorch atomic"]), [0.4, 1.0]),
        target("bincount, order-free", ORDER_FREE, GeometricMean, DETERMINISTIC, [5.0, 25.0]),
        target("bincount, input order", INPUT_ORDER, GeometricMean, DETERMINISTIC, [5.0, 25.0]),
        target("pyramid", &["pyramid/mean_rgba16f"], Every, Series("pyramid/blits_rgba16f"), [1.2, 2.0]),
        target("bincount, rows of weights", &["bincount/rows_of_768"], Every, DETERMINISTIC, [2.0, 5.0]),
        target("FFT, smooth", &["fft/smooth", "fft/grid"], GeometricMean, Peer(&["VkFFT", "cuFFT"]), [0.85, 1.05]),
        target("FFT, prime", &["fft/prime"], GeometricMean, Peer(&["cuFFT"]), [0.8, 1.5]),
        target("DCT-II", &["fft/dct"], GeometricMean, Peer(&["VkFFT"]), [0.85, 1.2]),
        target("convolution", &["fft/filter/53-taps", "fft/filter/511-taps"], Every, Copying, [0.4, 0.8]),
    ]
};

const PLANS: Target = target(
    "FFT plan creation",
    &[vkprim_suite::fft::PLAN],
    Rows::GeometricMean,
    Against::Peer(&["VkFFT"]),
    [3.0, 20.0],
);
/// This is the host's time alone, so it counts on a software driver too.
const UNCACHED_PLANS: Target =
    Target { name: "FFT plan creation, no cache", floor: 0.7, goal: 2.0, ..PLANS };

/// A line for each target that the report has rows for.
pub fn lines(report: &Report) -> Vec<String> {
    let judged = TARGETS.iter().map(|target| (target, !report.software));
    let plans =
        if report.no_shader_cache { (&UNCACHED_PLANS, true) } else { (&PLANS, !report.software) };
    judged.chain([plans]).filter_map(|(target, counts)| target.line(report, counts)).collect()
}

/// The benchmarks that the targets need: one for each target, then a second for each, and so on.
pub fn benchmarks(all: &[Benchmark]) -> Vec<&Benchmark> {
    let of_series = |series: &str| Vec::from_iter(all.iter().filter(|b| b.series == series));
    let mut wanted = Vec::new();
    for (number, target) in TARGETS.iter().chain([&PLANS]).enumerate() {
        let picked = |series: &&str| target.rows.pick(of_series(series), |b| &b.size);
        for benchmark in target.series.iter().flat_map(picked) {
            wanted.push((number, benchmark));
            if let Against::Series(series) = target.against {
                let rival = of_series(series).into_iter().find(|b| b.size == benchmark.size);
                wanted.extend(rival.map(|rival| (number, rival)));
            }
        }
    }
    let mut ordered = [bandwidth::COPY, bandwidth::READ].map(of_series).concat();
    for (_, benchmark) in bench::in_turns(wanted, |(number, _)| *number) {
        if !ordered.iter().any(|&other| std::ptr::eq(other, benchmark)) {
            ordered.push(benchmark);
        }
    }
    ordered
}

/// The share of its goal that `row` reaches, if it is one of a target's. Where there is no time to
/// hold it against, the device's copy bandwidth stands in for the goal.
pub fn attainment(report: &Report, row: &Row) -> Option<f64> {
    let share = |target: &Target| match target.against.ratios(report, &[row]) {
        Some((_, ratios)) => Some(ratios[0] / target.goal),
        None => report.copy_fraction(row),
    };
    let targets = TARGETS.iter().filter(|target| target.series.contains(&&*row.series));
    targets.filter_map(share).min_by(f64::total_cmp)
}

impl Target {
    /// A device on which the target `counts` gets a verdict, once all its rows are there.
    fn line(&self, report: &Report, counts: bool) -> Option<String> {
        let Self { name, floor, goal, .. } = *self;
        let (rows, missing) = self.rows_in(report);
        let sizes = match (&rows[..], missing) {
            ([], _) => return None,
            ([row], 0) => row.size.clone(),
            (_, 0) => format!("{} rows", rows.len()),
            _ => format!("{} of {} rows", rows.len(), rows.len() + missing),
        };
        let Some((against, ratios)) = self.against.ratios(report, &rows) else {
            return Some(format!("{name} ({sizes}): no time of {}", self.against.name()));
        };
        let ratio = match self.rows {
            Rows::GeometricMean => {
                (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
            }
            _ => ratios.into_iter().fold(f64::INFINITY, f64::min),
        };
        let verdict = match ratio {
            _ if !counts => "not a GPU, so no verdict".to_owned(),
            _ if missing > 0 => "no verdict without the rest".to_owned(),
            _ if ratio >= goal => format!("meets the goal of {goal}"),
            _ if ratio >= floor => format!("meets the floor of {floor}; the goal is {goal}"),
            _ => format!("MISSES the floor of {floor}"),
        };
        Some(format!("{name} ({sizes}): {ratio:.2}x {against}, {verdict}"))
    }

    /// The rows that count, and the number of those that a survey failed at or did not reach.
    fn rows_in<'a>(&self, report: &'a Report) -> (Vec<&'a Row>, usize) {
        let mut wanted: Vec<(&str, Option<&Row>)> = Vec::new();
        for series in self.series {
            let measured = report.rows.iter().filter(|row| row.series == *series);
            let measured = measured.map(|row| (row.size.as_str(), Some(row)));
            let step = format!("bench {series}/");
            let undone = report.not_reached.iter().chain(report.failures.iter().map(|f| &f.step));
            let undone = undone.filter_map(|name| Some((name.strip_prefix(&step)?, None)));
            wanted.extend(self.rows.pick(measured.chain(undone).collect(), |row| row.0));
        }
        let rows: Vec<_> = wanted.iter().filter_map(|row| row.1).collect();
        let missing = wanted.len() - rows.len();
        (rows, missing)
    }
}

impl Rows {
    /// Those of one series that count, going by their sizes, such as `2^20`.
    fn pick<T>(self, all: Vec<T>, size: impl Fn(&T) -> &str) -> Vec<T> {
        let log2 = |row: &T| size(row).strip_prefix("2^")?.parse::<u32>().ok();
        match self {
            Self::Longest => Vec::from_iter(all.into_iter().max_by_key(log2)),
            Self::Between(least, most) => {
                let counts = |row: &T| log2(row).is_some_and(|log2| (least..=most).contains(&log2));
                all.into_iter().filter(counts).collect()
            }
            Self::Every | Self::GeometricMean => all,
        }
    }
}

impl Against {
    fn name(self) -> String {
        match self {
            Self::Peer(names) => names.join(" or "),
            Self::Series(name) => name.into(),
            Self::Reading => bandwidth::READ.into(),
            Self::Copying => bandwidth::COPY.into(),
        }
    }

    /// What the rows are held against, and how many times faster than that each is.
    fn ratios(self, report: &Report, rows: &[&Row]) -> Option<(&'static str, Vec<f64>)> {
        let each = |name: &'static str, ratio: &dyn Fn(&Row) -> Option<f64>| {
            Some((name, rows.iter().map(|row| ratio(row)).collect::<Option<_>>()?))
        };
        let ours =
            |series: &'static str| report.rows.iter().filter(move |row| row.series == series);
        match self {
            Self::Peer(names) => names.iter().find_map(|&name| {
                each(name, &|row| row.ratios().find(|ratio| ratio.0 == name).map(|ratio| ratio.1))
            }),
            Self::Series(name) => each(name, &|row| {
                let other = ours(name).find(|other| other.items == row.items)?;
                Some(other.time.median_us / row.time.median_us)
            }),
            Self::Reading => {
                let read = ours(bandwidth::READ).next()?.gigabytes_per_second();
                each(bandwidth::READ, &|row| Some(row.gigabytes_per_second() / read))
            }
            Self::Copying => {
                let pace = |row: &Row| row.items as f64 / row.time.median_us;
                let copy = pace(ours(bandwidth::COPY).next()?);
                each(bandwidth::COPY, &|row| Some(pace(row) / copy))
            }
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
    fn a_convolution_is_held_against_a_copy_of_as_many_words() {
        let report = report(&[
            ("bandwidth/copy", 26, 40.0, None),
            ("fft/filter/53-taps", 24, 12.5, None),
            ("fft/filter/511-taps", 24, 20.0, None),
        ]);
        let expected = "convolution (2 rows): 0.50x bandwidth/copy, meets the floor of 0.4";
        assert!(lines(&report)[0].starts_with(expected), "{:?}", lines(&report));
    }

    #[test]
    fn smooth_transforms_are_held_against_cufft_where_vkfft_is_missing() {
        let mut report = report(&[("fft/smooth", 6, 10.0, Some(9.0))]);
        let mut peer = report.rows[0].peers[0].clone();
        report.rows[0].peers[0].name = "cuFFT".into();
        assert!(lines(&report)[0].starts_with("FFT, smooth (2^6): 0.90x cuFFT, meets the floor"));
        (peer.name, peer.time) = ("VkFFT".into(), Some(report.rows[0].time));
        report.rows[0].peers.push(peer);
        assert!(lines(&report)[0].starts_with("FFT, smooth (2^6): 1.00x VkFFT"));
    }

    #[test]
    fn a_target_with_rows_that_were_not_reached_gets_no_verdict() {
        let mut report =
            report(&[("sort/pairs/depth", 17, 1.0, Some(2.0)), ("scan/u32", 21, 1.0, Some(2.0))]);
        let steps = ["sort/pairs/depth/2^10", "sort/pairs/depth/2^18", "scan/u32/2^26"];
        report.not_reached = steps.map(|name| format!("bench {name}")).into();
        let expected = "sort, depth pairs (1 of 2 rows): 2.00x CUB, no verdict without the rest";
        assert_eq!(lines(&report), [expected]);
    }

    #[test]
    fn every_series_of_a_target_is_a_benchmark() {
        let benchmarks = vkprim_suite::benchmarks(vkprim::Gpu::new().unwrap().device());
        for series in TARGETS.iter().flat_map(|target| target.series) {
            assert!(benchmarks.iter().any(|benchmark| benchmark.series == *series), "{series}");
        }
    }
}
