//! The benchmarks and tuning searches of the sorts.

use anyhow::Result;
use vkprim::{Algorithm, Device, Gpu, Key, ProfileEntry, Sort};

use super::keys::{Pattern, depths, spanning};
use super::operation::Mode;
use super::twin::{Order, TwinKey};
use super::workload::{Sorted, Task};
use crate::bench::{Benchmark, InTurn, Search, largest_log2};

/// The log2 of the most keys of 32 and of 64 bits to sort.
fn tops(device: &Device) -> (u32, u32) {
    (largest_log2(device, 25, 4), largest_log2(device, 24, 8))
}

pub fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let (top, wide_top) = tops(device);
    let sizes =
        |odd_from: u32| (10..=top).filter(move |&log2| log2 % 2 == 0 || log2 >= odd_from.min(top));
    let mut all = Vec::new();
    all.extend(sizes(21).map(|log2| random::<u32>(Mode::Keys, log2)));
    all.extend(sizes(21).map(|log2| random::<u32>(Mode::Pairs32, log2)));
    all.extend(
        sizes(21)
            .filter(|log2| [10, 21, top].contains(log2))
            .map(|log2| random::<u32>(Mode::Grade, log2)),
    );
    all.extend((12..=16).filter(|&log2| log2 <= top).map(|log2| short_pairs(log2, top.min(22))));
    all.extend(sizes(17).map(depth_pairs));
    all.extend(sizes(17).filter(|log2| (17.min(top)..=23).contains(log2)).map(depth_grade));
    all.push(narrow_i64(wide_top));
    all.extend([Mode::Keys, Mode::Pairs32].map(|mode| random::<u64>(mode, wide_top)));
    for (name, pattern) in [
        ("sorted", Pattern::Sorted),
        ("few-distinct", Pattern::FewDistinct),
        ("all-equal", Pattern::AllEqual),
    ] {
        all.push(of::<u32>(format!("sort/pairs/{name}"), Mode::Pairs32.into(), pattern, wide_top));
    }
    let task = Task { capacity: Some(1 << wide_top), ..Mode::Pairs32.into() };
    let few_of_many = move |gpu: &Gpu| Sorted::new(gpu, task, depths(1000));
    all.push(Benchmark::new(format!("sort/pairs/depth-in-2^{wide_top}"), "1000", few_of_many));

    all.extend([32, 256, 2048, 16384].map(|len| segmented(Algorithm::Auto, len, wide_top)));
    let huge = wide_top.min(23) - 1;
    all.push(segmented(Algorithm::Auto, 1, huge));
    let halves = segmented(Algorithm::Auto, 1 << huge, huge + 1);
    all.push(Benchmark { series: "segmented/pairs/halves".into(), ..halves });
    let can_build = |algorithm, log2: u32| {
        Sort::keys::<u32>()
            .values::<u32>()
            .algorithm(algorithm)
            .max_len(1 << log2)
            .build(device)
            .is_ok()
    };
    if device.limits().loop_budget.is_none() {
        all.extend([256, 2048, 16384].map(|len| segmented(Algorithm::Quicksort, len, wide_top)));
    }
    for (name, algorithm) in [
        ("radix", Algorithm::Radix),
        ("quicksort", Algorithm::Quicksort),
        ("enumeration", Algorithm::Enumeration),
    ] {
        let task = Task { algorithm, ..Mode::Pairs32.into() };
        let sizes = [6, 8, 10, 12, 14, 16].into_iter().filter(|&log2| can_build(algorithm, log2));
        all.extend(
            sizes.map(|log2| of::<u32>(format!("algorithm/{name}"), task, Pattern::Random, log2)),
        );
    }
    all
}

fn of<K: Key + TwinKey>(series: String, task: Task, pattern: Pattern, log2: u32) -> Benchmark {
    Benchmark::new(series, format!("2^{log2}"), move |gpu| {
        Sorted::new(gpu, task, pattern.keys::<K>(1 << log2))
    })
}

fn random<K: Key + TwinKey>(mode: Mode, log2: u32) -> Benchmark {
    let width = if K::BITS == 64 { "-u64" } else { "" };
    let what = match mode {
        Mode::Keys => "keys",
        Mode::Pairs32 => "pairs",
        Mode::Pairs64 => "wide-pairs",
        Mode::Grade => "grade",
    };
    of::<K>(format!("sort/{what}{width}/random"), mode.into(), Pattern::Random, log2)
}

/// Few of the many keys that a renderer has built for, by a device length.
fn short_pairs(log2: u32, capacity_log2: u32) -> Benchmark {
    let task = Task { capacity: Some(1 << capacity_log2), ..Mode::Pairs32.into() };
    of::<u32>("sort/pairs/short".into(), task, Pattern::Random, log2)
}

/// With a device length, as a renderer has it.
fn depth_pairs(log2: u32) -> Benchmark {
    let task = Task { capacity: Some(1 << log2), ..Mode::Pairs32.into() };
    Benchmark::new("sort/pairs/depth", format!("2^{log2}"), move |gpu| {
        Sorted::new(gpu, task, depths(1 << log2))
    })
}

/// The same depths with the range of a camera.
fn depth_grade(log2: u32) -> Benchmark {
    let range = Order::default().within(0.1f32, 1000.0).range;
    let task = Task { capacity: Some(1 << log2), range, ..Mode::Grade.into() };
    Benchmark::new("sort/grade/depth-range", format!("2^{log2}"), move |gpu| {
        Sorted::new(gpu, task, depths(1 << log2))
    })
}

/// From -1,000 to 1,000, with no hint of that.
fn narrow_i64(log2: u32) -> Benchmark {
    let task = Task { needed_bits: Some(16), ..Mode::Keys.into() };
    Benchmark::new("sort/keys/i64-narrow", format!("2^{log2}"), move |gpu| {
        Sorted::new(gpu, task, narrow_keys(1 << log2))
    })
}

fn narrow_keys(len: usize) -> Vec<i64> {
    spanning(len, (-1000i64).encoded(), 2000)
}

fn segmented(algorithm: Algorithm, len: usize, log2: u32) -> Benchmark {
    let name = if algorithm == Algorithm::Quicksort { "quicksort" } else { "pairs" };
    let task = Task { algorithm, segment: Some(len), ..Mode::Pairs32.into() };
    of::<u32>(format!("segmented/{name}/of-{len}"), task, Pattern::Random, log2)
}

pub fn searches(device: &Device) -> Vec<Search> {
    let (top, wide_top) = tops(device);
    let search = |class: &str, up_to: Option<u32>, benchmark| {
        let entry =
            up_to.iter().fold(ProfileEntry::new(class), |entry, log2| entry.up_to(1 << log2));
        over_radix_parameters(Search::new(entry, benchmark), up_to)
    };
    let long_segments = Task { segment: Some(16384), ..Mode::Pairs32.into() };
    let mut all = vec![
        search("sort.k32.keys", None, random::<u32>(Mode::Keys, top)),
        search("sort.k32.v32", None, random::<u32>(Mode::Pairs32, top)),
        search("sort.k32.v64", None, random::<u32>(Mode::Pairs64, wide_top)),
        search("sort.k64.keys", None, random::<u64>(Mode::Keys, wide_top)),
        search("sort.k64.v32", None, random::<u64>(Mode::Pairs32, wide_top)),
        search("sort.k64.v64", None, random::<u64>(Mode::Pairs64, wide_top)),
        search(
            "segmented.k64",
            None,
            of::<u64>(
                "segmented/pairs-u64/of-16384".into(),
                long_segments,
                Pattern::Random,
                wide_top,
            ),
        ),
        search("segmented.k32", None, segmented(Algorithm::Auto, 16384, wide_top)),
    ];
    for log2 in [10, 12, 16, 18, 20, 22].into_iter().filter(|&log2| log2 < top) {
        all.push(search("sort.k32.keys", Some(log2), random::<u32>(Mode::Keys, log2)));
        all.push(search("sort.k32.v32", Some(log2), depth_pairs(log2)));
    }
    all.extend(bounds_of_lengths(top.min(22), wide_top));
    for log2 in [18, 20, 23].into_iter().filter(|&log2| log2 == 18 || log2 <= top) {
        let entry = ProfileEntry::new("sort.k32.v32.grade").up_to(1 << log2);
        let digits = Search::new(entry, depth_grade(log2.min(top))).over("digit_bits", &[8, 9]);
        all.push(over_radix_parameters(digits, Some(log2)));
    }
    if device.limits().loop_budget.is_none() {
        let benchmark = segmented(Algorithm::Quicksort, 16384, wide_top.min(22));
        all.push(
            Search::new(ProfileEntry::new("quicksort.k32"), benchmark)
                .over("workgroup", &[128, 256, 512, 1024])
                .over("short", &[256, 512, 1024, 2048]),
        );
    }
    all
}

/// The searches for the bounds at which a sort changes its ways. A bound is judged by the sum of
/// the times of lengths on both sides of it.
fn bounds_of_lengths(top: u32, wide_top: u32) -> [Search; 2] {
    let task = Task { capacity: Some(1 << top), ..Mode::Pairs32.into() };
    let lengths = Benchmark::new("sort/pairs/short", "every-length", move |gpu| {
        let sorted = |log2: u32| Sorted::new(gpu, task, Pattern::Random.keys::<u32>(1 << log2));
        Ok(InTurn((top.min(13)..=top.min(20)).map(sorted).collect::<Result<_>>()?))
    });
    let lengths = Search::new(ProfileEntry::new("sort.k32.v32").up_to(1 << top), lengths)
        .over("short_up_to", &[1 << 14, 1 << 15, 1 << 16, 1 << 17])
        .over("half_tiles_up_to", &[0, 1 << 18, 1 << 19, 1 << 20])
        .over("few_tiles", &[32, 128, 1024])
        .over("wide_poll", &[8, 16]);

    // Grids for the passes serve narrow keys, and cost the others a little.
    let narrow_and_not = Benchmark::new("sort/keys/i64-narrow", "every-length", move |gpu| {
        let lens = (wide_top.min(17)..=wide_top.min(21)).map(|log2| 1 << log2);
        let inputs = lens.flat_map(|len| [narrow_keys(len), Pattern::Random.keys(len)]);
        let sorted = inputs.map(|keys| Sorted::new(gpu, Mode::Keys.into(), keys));
        Ok(InTurn(sorted.collect::<Result<_>>()?))
    });
    let dropping = Search::new(ProfileEntry::new("sort.k64.keys"), narrow_and_not)
        .over("skip_from", &[256, 1024, 16_384]);
    [over_short_tiles(lengths).about("lengths"), dropping.about("dropped passes")]
}

fn over_short_tiles(search: Search) -> Search {
    search.over("short_workgroup", &[128, 256, 512, 1024]).over("short_keys", &[3, 5, 7, 9])
}

/// `up_to` is the log2 of the entry's bound.
fn over_radix_parameters(search: Search, up_to: Option<u32>) -> Search {
    const RANKINGS: &[&str] = &["atomics", "ballots", "masks"];
    if let Some(12..=16) = up_to {
        return over_short_tiles(search).over("ranking", RANKINGS).over("short_up_to", &[0]);
    }
    let (keys, polls): (&[u32], &[u32]) = match up_to {
        Some(_) => (&[5, 7, 11, 15], &[8, 16]),
        None => (&[9, 11, 15, 19, 23], &[2, 4, 8]),
    };
    let search = search
        .over("workgroup", &[128, 256, 384, 512, 1024])
        .over("keys", keys)
        .over("ranking", RANKINGS)
        .over("poll", polls);
    match up_to {
        Some(..12) => search
            .over("strategy", &["one-workgroup", "one-sweep", "three-step"])
            .over("algorithm", &["quicksort", "enumeration"]),
        _ => search.over("strategy", &["three-step"]),
    }
}
