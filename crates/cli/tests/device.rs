//! The commands that try a device: `devices`, `selftest`, `bench` and `tune`.

mod common;

use std::fs;

use common::{Folder, assert_failed};

#[test]
fn devices_lists_the_selected_one_and_its_limits() {
    let dir = Folder::new();
    let text = dir.succeeds("devices");
    assert!(
        text.starts_with("0: ") && text.contains("(selected)") && text.contains("lanes"),
        "{text}"
    );
    let output = dir.command("devices").env("VKPRIM_DEVICE", "abacus").output().unwrap();
    assert_failed(&output, 1, "no device matches `abacus`");
}

#[test]
fn selftest_runs_the_cases_that_match() {
    let dir = Folder::new();
    let text = dir.succeeds("selftest record/grids,record/slices --setup smallest --validate");
    assert_eq!(text.lines().filter(|line| line.starts_with("ok")).count(), 2, "{text}");
    dir.fails("selftest nothing", 1, "no case has `nothing`");
}

#[test]
fn selftest_fails_when_a_case_does() {
    let dir = Folder::new();
    let entry = vkprim::ProfileEntry::new("sort").set("workgroup", 7);
    fs::write(dir.path("p"), vkprim::Profile::new().with(entry).to_string()).unwrap();
    dir.fails("selftest sort/default/narrow --profile p", 1, "1 of 1 cases failed");
}

#[test]
fn a_stale_profile_is_reported_and_not_used() {
    let dir = Folder::new();
    fs::write(dir.path("p"), "vkprim-profile 1\nsort revision=0 workgroup=7\nend\n").unwrap();
    let output = dir.command("sort @numpy_python3.npy -o out.npy --profile p").output().unwrap();
    assert_failed(&output, 0, "is not used");
}

#[test]
fn bench_gives_a_rate_and_a_fraction_of_the_copy() {
    let text = Folder::new().succeeds("bench sort/pairs/depth/2^12");
    let row = text.lines().find(|line| line.starts_with("sort/pairs/depth/2^12")).unwrap();
    let numbers: Vec<f64> = row.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [micros, millions_per_second, ..] = numbers[..] else { panic!("{row}") };
    assert!((4096.0 / micros - millions_per_second).abs() < 0.1, "{row}");
}

#[test]
fn tune_writes_a_profile_that_loads() {
    let dir = Folder::new();
    let output =
        dir.command("tune sort/keys/random/2^11 -o p --seconds 4 --verbose").output().unwrap();
    assert_failed(&output, 0, "candidates");
    dir.succeeds("sort @numpy_python3.npy -o out.npy --profile p");
    dir.fails("tune -o nowhere/p", 1, "nowhere");
}
