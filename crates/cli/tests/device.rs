//! The commands that try a device: `devices`, `selftest`, `bench` and `tune`.

mod common;

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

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
    dir.fails("selftest abacus", 1, "no case has `abacus`");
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
fn mistakes_in_a_profile_are_never_silent() {
    let dir = Folder::new();
    for (entry, status, cause) in [
        ("sort.k23 revision=1 workgroup=7", 0, "unknown class"),
        ("sort revision=1 algorithm=quicksort wrokgroup=7", 1, "wrokgroup is not one of"),
    ] {
        fs::write(dir.path("p"), format!("vkprim-profile 1\n{entry}\nend\n")).unwrap();
        let output = dir.command("sort @float32.npy -o out.npy --profile p").output().unwrap();
        assert_failed(&output, status, cause);
    }
}

#[test]
fn a_dash_is_standard_output() {
    let dir = Folder::new();
    dir.succeeds("sort @float32.npy -o out.npy");
    let output = dir.command("sort @float32.npy -o -").output().unwrap();
    assert_eq!(output.stdout, fs::read(dir.path("out.npy")).unwrap());
    assert!(!dir.path("-").exists());
}

#[test]
fn bench_gives_a_rate_and_a_fraction_of_the_copy() {
    let text = Folder::new().succeeds("bench sort/pairs/depth/2^12");
    let row = text.lines().find(|line| line.starts_with("sort/pairs/depth/2^12")).unwrap();
    let numbers: Vec<f64> = row.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let [micros, _, millions_per_second, ..] = numbers[..] else { panic!("{row}") };
    assert!((4096.0 / micros - millions_per_second).abs() < 0.1, "{row}");
}

#[test]
fn bench_cuts_its_inputs_and_ends_with_the_targets() {
    let text = Folder::new().succeeds("bench reduce/sum_u32,fft/plan/64$ --max-mib 1");
    assert!(text.contains("bandwidth/copy/2^18") && !text.contains("2^20"), "{text}");
    let (_, targets) = text.split_once("Targets").unwrap();
    assert!(targets.contains("reduce (2^18): ") && targets.contains("x bandwidth/read"), "{text}");
    assert!(targets.contains("FFT plan creation (64): no time of VkFFT"), "{text}");
}

#[test]
fn bench_writes_reports_and_compares_them() {
    let dir = Folder::new();
    let text = dir.succeeds(
        "bench sort/keys/random/2^10,sort/keys/random/2^12 --json a.json --html a.html --kernels",
    );
    assert!(text.contains("CUB missing") && text.contains("single"), "{text}");
    let html = fs::read_to_string(dir.path("a.html")).unwrap();
    assert!(html.matches("<svg").count() >= 3 && html.contains("sort/keys/random/2^12"));
    assert!(!html.contains("<script") && !html.contains("href="), "the page must stand alone");

    let mut report: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path("a.json")).unwrap()).unwrap();
    let time = &mut report["rows"][2]["time"]["median_us"];
    *time = (2.0 * time.as_f64().unwrap()).into();
    fs::write(dir.path("b.json"), report.to_string()).unwrap();
    let text = dir.succeeds("bench --compare a.json b.json");
    assert!(
        text.lines().any(|l| l.starts_with("sort/keys/random/2^10") && l.contains("0.50x")),
        "{text}"
    );

    report["version"] = 2.into();
    fs::write(dir.path("b.json"), report.to_string()).unwrap();
    dir.fails("bench --compare a.json b.json", 1, "format version 2");
    dir.fails("bench --compare a.html", 1, "not a whole JSON");
    dir.fails("bench --json nowhere/a.json", 1, "nowhere");
    dir.fails("bench --peers nowhere", 1, "nowhere");
}

#[cfg(unix)]
#[test]
fn a_peer_gets_the_input_and_gives_a_ratio_or_an_error() {
    use std::os::unix::fs::PermissionsExt;
    let dir = Folder::new();
    // Its time is the size of its input file, and it refuses pairs.
    let peer = r#"#!/bin/sh
        while read -r id _ _ values keys; do
            if [ "$values" = values=1 ]; then echo "$id error no pairs"; continue; fi
            echo "$id ok $(wc -c < "${keys#keys=}") 1 9999"
        done"#;
    fs::write(dir.path("cub_sort"), peer).unwrap();
    fs::set_permissions(dir.path("cub_sort"), fs::Permissions::from_mode(0o755)).unwrap();
    let text =
        dir.succeeds("bench sort/keys/random/2^10,sort/pairs/random/2^10 --peers . --json a.json");
    assert!(text.contains("CUB failed: cub_sort: no pairs"), "{text}");
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path("a.json")).unwrap()).unwrap();
    assert_eq!(report["rows"][2]["peers"][0]["time"]["median_us"], 4096.0);
}

#[cfg(unix)]
#[test]
fn a_peer_that_is_ready_is_timed_by_our_stopwatch_and_counts_only_if_it_ends_well() {
    use std::os::unix::fs::PermissionsExt;
    let dir = Folder::new();
    // Each run takes 250 us, and its pairs turn out wrong.
    let peer = r#"#!/bin/sh
        while read -r id request runs values _; do
            case $request in
            sort) ending=ok; [ "$values" = values=1 ] && ending="error wrong pairs"; echo "$id ready" ;;
            run) echo "$id times $(yes 250 | head -n "$runs" | xargs)" ;;
            end) echo "$id $ending" ;;
            esac
        done"#;
    fs::write(dir.path("cub_sort"), peer).unwrap();
    fs::set_permissions(dir.path("cub_sort"), fs::Permissions::from_mode(0o755)).unwrap();
    let text = dir.succeeds(
        "bench sort/keys/random/2^10,sort/pairs/random/2^10 --max-mib 1 --peers . --json a.json",
    );
    assert!(text.contains("CUB failed: cub_sort: wrong pairs"), "{text}");
    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path("a.json")).unwrap()).unwrap();
    assert_eq!(report["rows"][2]["peers"][0]["time"]["median_us"], 250.0);
}

#[test]
fn a_report_with_figures_that_no_run_gives_is_damaged() {
    let dir = Folder::new();
    for (field, value) in [
        ("/rows/1/items", 0.into()),
        ("/rows/1/time/median_us", 0.into()),
        ("/rows/1/time/median_us", 1e-320.into()),
        ("/rows/1/time/max_us", (-1).into()),
        ("/rows/1/cpu_us", 1e308.into()),
        ("/rows/0/data_bytes", 0.into()),
    ] {
        let mut report: serde_json::Value =
            serde_json::from_str(include_str!("stored/report-1.json")).unwrap();
        *report.pointer_mut(field).unwrap() = value;
        fs::write(dir.path("a.json"), report.to_string()).unwrap();
        dir.fails("bench --compare a.json a.json --html a.html", 1, "the report is damaged");
    }
}

#[test]
fn a_report_may_have_a_byte_order_mark_and_come_from_standard_input() {
    let dir = Folder::new();
    fs::write(dir.path("a.json"), ["\u{feff}", include_str!("stored/report-1.json")].concat())
        .unwrap();
    let input = fs::File::open(dir.path("a.json")).unwrap();
    let output = dir.command("bench --compare a.json -").stdin(input).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("1.00x"), "{output:?}");
}

#[test]
fn a_profile_or_report_in_utf16_is_named_as_that() {
    let dir = Folder::new();
    for (mark, encode) in [("\u{feff}", u16::to_le_bytes as fn(_) -> _), ("", u16::to_be_bytes)] {
        let write = |name, text| {
            let bytes = Vec::from_iter([mark, text].concat().encode_utf16().flat_map(encode));
            fs::write(dir.path(name), bytes).unwrap();
        };
        write("p", include_str!("stored/profile-1.txt"));
        write("a.json", include_str!("stored/report-1.json"));
        dir.fails("sort @int32.npy -o out.npy --profile p", 1, "UTF-16");
        dir.fails("bench --compare a.json a.json", 1, "UTF-16");
    }
}

#[test]
fn tune_writes_a_profile_that_loads() {
    let dir = Folder::new();
    let output =
        dir.command("tune sort/keys/random/2^10 -o p --seconds 4 --verbose").output().unwrap();
    assert_failed(&output, 0, "candidates");
    dir.succeeds("sort @numpy_python3.npy -o out.npy --profile p");
    dir.fails("tune -o nowhere/p", 1, "nowhere");
}

#[test]
fn stored_profiles_and_reports_of_every_version_open_whole() {
    let text = include_str!("stored/profile-1.txt");
    let profile: vkprim::Profile = text.parse().unwrap();
    let lines: Vec<_> = text.lines().filter(|line| line.contains("revision=")).collect();
    assert_eq!(profile.entries().map(ToString::to_string).collect::<Vec<_>>(), lines);

    let (dir, json) = (Folder::new(), include_str!("stored/report-1.json"));
    fs::write(dir.path("p"), text).unwrap();
    fs::write(dir.path("old.json"), json).unwrap();
    dir.succeeds("sort @numpy_python3.npy -o out.npy --profile p");
    dir.succeeds("bench --compare old.json old.json --json new.json --html new.html");
    let parse = |json: &str| serde_json::from_str::<serde_json::Value>(json).unwrap();
    assert_eq!(parse(&fs::read_to_string(dir.path("new.json")).unwrap()), parse(json));
}

#[test]
fn every_peer_that_a_benchmark_names_is_one_that_the_build_script_makes() {
    let gpu = vkprim::Gpu::new().unwrap();
    let small = vkprim::testing::with_limits(&gpu, |limits| limits.max_binding_bytes = 1 << 20);
    let mut benchmarks = vkprim_suite::benchmarks(small.unwrap().device());
    benchmarks.dedup_by(|a, b| a.series == b.series);
    let jobs = benchmarks.iter().flat_map(|benchmark| (benchmark.prepare)(&gpu).unwrap().peers());
    let named: BTreeSet<_> = jobs.map(|job| job.program.to_owned()).collect();

    // The script names each program after its source, less the extension.
    let sources =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../benches/peers")).unwrap();
    let is_peer = |path: &PathBuf| match path.extension() {
        Some(extension) => ["cu", "cpp", "py"].iter().any(|known| extension == *known),
        None => path.join("Cargo.toml").is_file(),
    };
    let stem = |path: PathBuf| path.file_stem().unwrap().to_string_lossy().into_owned();
    assert_eq!(
        named,
        sources.map(|entry| entry.unwrap().path()).filter(is_peer).map(stem).collect()
    );
}
