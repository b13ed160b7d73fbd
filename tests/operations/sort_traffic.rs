//! The words that sorts move under the limits of large GPUs, and the README's plot of them.

use std::fmt::Write;
use std::process::Command;

use vkprim::{Gpu, testing};
use vkprim_cases::drivers::{Driver, in_child};
use vkprim_cases::sort::traffic;
use vkprim_suite::hardware::families::H200_WIDE_WORKGROUPS;
use vkprim_suite::{Depth, Rig, Setup};

/// In the order of `traffic::count`: the work, the words per element that the kernels count and
/// that `cost()` states for any keys, the dispatches, and CUB's words. CUB reads the keys once for
/// its histogram, then moves keys and values once for each 8 bits; a grade is a pair sort to it.
const EXPECTED: [(&str, u32, u32, u32, u32); 9] = [
    ("grade of f32 depths in a range", 9, 9, 5, 17),
    ("the same as pairs, out of place", 13, 13, 5, 17),
    ("the same without the sorted keys", 12, 12, 5, 17),
    ("grade of any 32-bit keys", 13, 13, 6, 17),
    ("grade of 18-bit cell numbers", 5, 5, 4, 13),
    ("i64 keys in ±1,000, no hint", 10, 34, 10, 34),
    ("u32 keys below 65,536, no hint", 5, 9, 6, 9),
    ("random u32 keys", 9, 9, 6, 9),
    ("random u32 pairs", 17, 17, 6, 17),
];

/// With one thread, tiles run one after the other, so none gives up on one that is merely slow.
fn alone(child: &mut Command) -> anyhow::Result<()> {
    Driver::Lavapipe(8).select(child.env("LP_NUM_THREADS", "1")).map(drop)
}

/// Each tile reads its own keys and its predecessor's. If recounts were not published, it would read
/// those of all earlier tiles: 4.5 times each key.
#[test]
fn a_stalled_tile_is_recounted_once() {
    let count = || {
        let rig = Rig { gpu: Setup::Native.open(Gpu::builder())?, depth: Depth::Normal };
        assert_eq!(traffic::reads_with_every_tile_stalled(&rig, 8)?, 15.0 / 8.0);
        Ok(())
    };
    in_child("sort_traffic::a_stalled_tile_is_recounted_once", alone, count).unwrap();
}

/// Lavapipe runs NVIDIA's tiles though it states less shared memory, so this is not validated.
fn moves_as_expected(test: &str, shared_kib: u32, is_nvidia: bool) {
    let count = || {
        let gpu = testing::with_limits(&Setup::Emulated(32).open(Gpu::builder())?, |limits| {
            limits.max_invocations = 1024;
            limits.shared_bytes = shared_kib << 10;
            limits.ordered_atomics = is_nvidia;
            limits.wide_workgroups = if is_nvidia { H200_WIDE_WORKGROUPS } else { 0 };
        })?;
        let rig = Rig { gpu, depth: Depth::Normal };
        let words = vkprim_cases::computed::words_per_splat(&rig)?;
        // Beyond nine, only the two words that hold the count.
        assert!((9.0..9.001).contains(&words), "a cull and grade moves {words} words per splat");
        let all = traffic::count(&rig)?;
        for (moved, (work, counted, stated, dispatches, _)) in all.into_iter().zip(EXPECTED) {
            let found = (moved.counted, moved.stated, moved.dispatches);
            assert_eq!(found, (counted.into(), stated.into(), dispatches), "{work}");
            if !work.contains("i64") {
                assert_eq!(moved.tile, if is_nvidia { 512 * 15 } else { 256 * 15 }, "{work}");
            }
        }
        Ok(())
    };
    in_child(&format!("sort_traffic::{test}"), alone, count).unwrap();
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn under_nvidias_limits() {
    moves_as_expected("under_nvidias_limits", 48, true);
}

/// AMD has at least Apple's shared memory and lanes, and more of either only leaves more room.
#[test]
#[ignore = "long: .ci/run runs it"]
fn under_apples_and_amds_limits() {
    moves_as_expected("under_apples_and_amds_limits", 32, false);
}

#[test]
fn the_plot_is_current() {
    const LEFT: u32 = 250;
    const PER_WORD: u32 = 12;
    const COLORS: [&str; 2] = ["#0072b2", "#b0b0b0"];
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='700' height='380' font-family='sans-serif' \
         font-size='13'>\n<rect width='700' height='380' fill='white'/>\n\
         <text x='350' y='24' font-size='16' text-anchor='middle'>\
         32-bit words moved per element (counted, not timed)</text>\n",
    );
    for ((work, counted, _, _, cub), top) in EXPECTED.into_iter().zip((42..).step_by(37)) {
        let (x, y) = (LEFT - 8, top + 19);
        writeln!(svg, "<text x='{x}' y='{y}' text-anchor='end'>{work}</text>").unwrap();
        for (bar, (who, words)) in [("vkprim", counted), ("CUB", cub)].into_iter().enumerate() {
            let (y, width, color) = (top + 15 * bar, words * PER_WORD, COLORS[bar]);
            let (name_x, value_x, text_y) = (LEFT + 4, LEFT + width + 5, y + 11);
            let ink = if bar == 0 { "white" } else { "black" };
            writeln!(
                svg,
                "<rect x='{LEFT}' y='{y}' width='{width}' height='14' fill='{color}'/>\
                 <text x='{name_x}' y='{text_y}' font-size='11' fill='{ink}'>{who}</text>\
                 <text x='{value_x}' y='{text_y}' font-size='11'>{words}</text>"
            )
            .unwrap();
        }
    }
    svg += "</svg>\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/traffic.svg");
    if std::env::var_os("VKPRIM_WRITE_PLOT").is_some() {
        std::fs::write(path, &svg).unwrap();
    }
    let is_current = std::fs::read_to_string(path).unwrap() == svg;
    assert!(is_current, "docs/traffic.svg is out of date; run this with VKPRIM_WRITE_PLOT=1");
}
