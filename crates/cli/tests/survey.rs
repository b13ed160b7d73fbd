//! `vkprim survey` and `vkprim kernels`.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use common::{Folder, assert_failed};
use vkprim::{Profile, ProfileEntry};
use vkprim_suite::bench::Report;

fn report(dir: &Folder) -> Report {
    Report::from_json(&fs::read(dir.path("out/report.json")).unwrap()).unwrap()
}

#[test]
fn a_survey_that_is_killed_leaves_files_that_open_and_say_what_was_not_reached() {
    let dir = Folder::new();
    // Before any step, and after the first.
    for sign in ["[0:", "ok "] {
        let mut survey = dir.command("survey out").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(survey.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(sign)));
        survey.kill().unwrap();
        survey.wait().unwrap();

        dir.succeeds("bench --compare out/report.json out/report.json --html again.html");
        dir.succeeds("devices --profile out/profile.txt");
        let text = |name: &str| fs::read_to_string(dir.path(name)).unwrap();
        assert!(text("out/selftest.txt").contains("\nnot reached  "));
        assert!(text("out/report.html").contains("Not reached"));
    }
    assert!(report(&dir).not_reached.iter().any(|step| step == "bench scan/u32/2^17"));
}

#[cfg(unix)]
#[test]
fn a_survey_builds_its_peers_goes_on_after_a_failure_and_ends_in_time() {
    let dir = Folder::new();
    // No operation can be built with this, so their steps fail, and at once.
    let classes = ["sort", "segmented", "quicksort", "scan", "reduce", "select", "bincount", "fft"];
    let entries = classes.map(|class| ProfileEntry::new(class).set("workgroup", 7));
    let profile = entries.into_iter().fold(Profile::new(), Profile::with);
    fs::write(dir.path("p"), profile.to_string()).unwrap();
    fs::create_dir_all(dir.path("peers/src")).unwrap();
    fs::write(dir.path("peers/src/build"), "echo building into \"$1\"").unwrap();
    let start = Instant::now();
    let output =
        dir.command("survey out --minutes 0.2 --profile p --peers peers").output().unwrap();
    assert!(start.elapsed() < Duration::from_secs(22));
    assert_failed(&output, 1, "steps failed");
    assert_eq!(fs::read_to_string(dir.path("out/peers.log")).unwrap(), "building into peers\n");

    let report = report(&dir);
    assert_eq!(report.rows[0].kernels[0].0, "bandwidth");
    let failure = &report.failures[0];
    assert!(String::from_utf8_lossy(&output.stdout).contains(&failure.repeat));
    let words = shell_words::split(&failure.repeat).unwrap();
    let repeated = dir.command("").args(&words[1..]).output().unwrap();
    assert_failed(&repeated, 1, "failed");
    assert!(String::from_utf8_lossy(&repeated.stdout).contains(&failure.error), "{failure:?}");
}

#[test]
fn a_survey_refuses_bad_arguments_before_it_begins() {
    let dir = Folder::new();
    for minutes in ["0", "nan", "1e9", "soon"] {
        dir.fails(&format!("survey out --minutes {minutes}"), 2, "a number above 0");
    }
    dir.fails("survey out --peers nowhere", 1, "no such folder of peers");
    fs::write(dir.path("file"), "").unwrap();
    dir.fails("survey file", 1, "cannot create the folder file");
    assert!(!dir.path("out").exists());
}

#[test]
fn kernels_prints_the_compilers_figures_where_the_driver_has_them() {
    let dir = Folder::new();
    let mut command = dir.command("kernels reduce/sum$ --json k.json");
    let driver = vkprim_cases::drivers::Driver::Amd("navi21");
    let output = driver.select(&mut command).unwrap().output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("reduce_tiles") && text.contains("; 0 spill"), "{output:?}");
    let json: serde_json::Value =
        serde_json::from_slice(&fs::read(dir.path("k.json")).unwrap()).unwrap();
    assert!(json["kernels"][0]["statistics"]["VGPRs"].as_f64().unwrap() > 0.0, "{json}");

    dir.fails("kernels abacus", 1, "no operation has `abacus`");
    let profile = Profile::new().with(ProfileEntry::new("sort").set("workgroup", 7));
    fs::write(dir.path("p"), profile.to_string()).unwrap();
    dir.fails("kernels sort/keys$ --profile p", 1, "1 operations failed to build");
}
