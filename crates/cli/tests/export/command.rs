//! The files that `vkprim export` leaves, what it refuses, and the C programs that use them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::Folder;
use crate::header_host::{WARNINGS, succeeds};
use crate::read_json;

const SORT: &str = "export sort --type f32 --values u32 --max-len 100000";
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/exported");

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())
    };
    fs::read_dir(folder).unwrap().map(|entry| read(entry.unwrap())).collect()
}

/// Compiles and runs a C program in `folder`, under the validation layer.
fn run_program(folder: &Folder, source: &str) -> String {
    let mut compile = Command::new("cc");
    compile
        .current_dir(folder.path(""))
        .args(WARNINGS)
        .args(["-std=c99", "-I.", "-I", EXAMPLE, source]);
    succeeds(compile.args(["-lvulkan", "-o", "program"]));
    let checks = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT";
    let mut run = Command::new(folder.path("program"));
    succeeds(
        run.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .env("VK_LAYER_ENABLES", checks),
    )
}

#[test]
fn it_needs_no_driver_and_gives_the_same_bytes_with_each_kernel_once() {
    let folder = Folder::new();
    fs::write(
        folder.path("key.glsl"),
        "#define Key uint\nbool less(Key a, Key b) { return a < b; }",
    )
    .unwrap();
    for line in [SORT, "export merge --ordering key.glsl --max-len 1000 --for mali"] {
        for out in ["first", "second/deeper"] {
            let mut command = folder.command(&format!("{line} --name {} -o {out}", &line[7..11]));
            succeeds(command.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none"));
        }
        assert!(files(&folder.path("first")) == files(&folder.path("second/deeper")), "{line}");
    }

    let (all, json) = (files(&folder.path("first")), read_json(&folder.path("first"), "sort"));
    let classes =
        Vec::from_iter(json["plans"].as_array().unwrap().iter().map(|plan| &plan["class"]));
    assert_eq!(classes, ["nvidia", "amd", "intel", "apple", "mali", "adreno", "portable"]);
    let kernels = json["kernels"].as_array().unwrap();
    let codes = std::collections::BTreeSet::from_iter(
        kernels.iter().map(|it| &all[it["file"].as_str().unwrap()]),
    );
    assert_eq!(codes.len(), kernels.len());
    assert_eq!(kernels.iter().filter(|kernel| kernel["name"] == "prepare").count(), 1);
}

#[test]
fn a_short_c_program_sorts_pairs_with_a_small_header_that_is_cpp_too() {
    let folder = Folder::new();
    folder.succeeds(&format!("{SORT} --for portable --name pair_sort -o ."));
    assert!(fs::metadata(folder.path("pair_sort.h")).unwrap().len() < 400_000);
    let source = format!("{EXAMPLE}/sort.c");
    assert!(fs::read_to_string(&source).unwrap().lines().count() < 40);
    assert_eq!(run_program(&folder, &source), "100000 pairs are sorted by the portable plan\n");
    let as_cpp =
        ["-std=c++11", "-Wconversion", "-Wshadow", "-fsyntax-only", "-x", "c++", "pair_sort.h"];
    succeeds(Command::new("c++").current_dir(folder.path("")).args(WARNINGS).args(as_cpp));
}

#[test]
fn a_header_refuses_wrong_arguments_and_devices_that_it_does_not_fit() {
    let folder = Folder::new();
    folder.succeeds(
        "export fft --type f32 --length 100 --max-len 2 --for nvidia,portable --name fft -o .",
    );
    folder.succeeds(
        "export reduce --type f64 --op sum --max-len 99 --for portable --name doubles -o .",
    );
    folder.succeeds("export fill --type u32 --max-len 99 --for portable --name fill -o .");
    folder.succeeds("export select --indices --max-len 9999 --for nvidia --name lanes -o .");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/refusals.c");
    assert_eq!(run_program(&folder, source), "");
}

#[test]
fn wrong_options_are_refused_and_leave_nothing() {
    let folder = Folder::new();
    fs::write(folder.path("bad.glsl"), "#define Key uint\nbool less(Key a, Key b) { return c; }")
        .unwrap();
    for name in ["3d", "depth-sort", "int", "class", "__x", "a/b", "tiefe_\u{fc}", "x;*/"] {
        folder.fails(&format!("{SORT} --name {name} -o out"), 1, "is no C identifier");
    }
    folder.fails("export sort --type f32 --max-len 9 --name string -o out", 1, "standard header");
    for (line, status, cause) in [
        ("sort --type f32 --max-len 9 --for voodoo", 2, "the classes are nvidia, amd"),
        ("sort --type f32 --max-len 0", 2, "--max-len"),
        ("sort --max-len 9", 2, "--type"),
        ("sort --type f32 --values f16 --max-len 9", 1, "--values must have 32 or 64 bits"),
        ("sort --type u64 --max-len 1000000000", 1, "4 GiB"),
        ("sort --ordering bad.glsl --max-len 9", 1, "bad.glsl:2"),
        ("sort --ordering none.glsl --max-len 9", 1, "none.glsl"),
        ("top-k --type f32 -k 10 --max-len 9", 1, "k"),
        ("fft --type u32 --length 8 --max-len 1", 1, "--type must be one of f32, f64"),
        ("fft --type f32 --length 8 --axes 1 --max-len 1", 1, "there is no axis 1"),
        ("convolve --type f32 --length 8 --kernel-length 9 --mode valid --max-len 1", 1, "kernel"),
        ("fill --type f16 --max-len 9", 1, "--width 2"),
    ] {
        folder.fails(&format!("export {line} --name fine -o out"), status, cause);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_real_device_refuses_the_slices_of_a_capture() {
    let gpu = crate::gpu();
    let fill = vkprim::Fill::values::<u32>().build(gpu.device()).unwrap();
    let outcome = vkprim_export::Exporter::new("smuggled").capture(|plan| {
        let target = plan.buffer("target", 9)?;
        assert!(gpu.read(target).is_err());
        gpu.run(|rec| fill.record(rec, target, 0, vkprim::Len::Host(9)))
    });
    assert!(outcome.unwrap_err().to_string().contains("belongs to another"));
}

#[test]
fn a_profile_tunes_the_classes_that_it_suits() {
    let folder = Folder::new();
    fs::write(folder.path("profile"), "vkprim-profile 1\nselect revision=1 workgroup=512\nend\n")
        .unwrap();
    let line = "export select --indices --max-len 99999 --profile profile --name tuned -o .";
    let warning = succeeds(&mut folder.command(&format!("{line} --for amd,portable")));
    assert!(
        warning.contains("does not suit the class portable") && !warning.contains("amd"),
        "{warning}"
    );
    let json = read_json(&folder.path(""), "tuned");
    let widths =
        json["kernels"].as_array().unwrap().iter().filter(|kernel| kernel["name"] == "select");
    assert_eq!(Vec::from_iter(widths.map(|kernel| &kernel["workgroup_size"][0])), [512, 128]);
    folder.fails(&format!("{line} --for portable"), 1, "does not suit the class portable");
}

#[test]
fn an_array_over_a_classs_binding_is_exported_with_that_need() {
    let folder = Folder::new();
    folder.succeeds(
        "export sort --type u32 --max-len 40000000 --for adreno,portable --name long_sort -o .",
    );
    for plan in read_json(&folder.path(""), "long_sort")["plans"].as_array().unwrap() {
        assert_eq!(plan["needs"]["binding_bytes"], 160_000_000);
    }
}
