//! Exported plans give the library's own results, through `NAME.h` and through `NAME.json`.
//!
//! They run for the class portable. `VKPRIM_TEST_CLASS` names another, whose limits the device must
//! have; the header is then told that it is of that class's vendor. `VKPRIM_TEST_CASE` narrows the cases.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod command;
mod header_host;
mod json_host;
mod memory;

use std::path::Path;

use serde_json::Value;
use vkprim::{Features, Gpu, testing};
use vkprim_export::{Class, Exporter};

use cases::{Case, Library, Source};
use common::Folder;
use memory::{Contents, Placed, number};

fn gpu() -> Gpu {
    Gpu::builder().validation(true).features(Features::FLOAT64).build().unwrap()
}

fn read_json(folder: &Path, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join(format!("{name}.json"))).unwrap()).unwrap()
}

fn export(folder: &Folder, case: &Case, class: Class) {
    match case.source {
        Source::Command(line) => {
            let operators = concat!(env!("CARGO_MANIFEST_DIR"), "/../suite/glsl/operators/");
            let path = |word: &str| {
                if word.ends_with(".glsl") { operators.to_owned() + word } else { word.into() }
            };
            let mut command =
                folder.command(&format!("export {}", line.split(' ').next().unwrap()));
            command.args(line.split(' ').skip(1).map(path));
            let output = command
                .args(["--for", class.name(), "--name", case.name, "-o", "."])
                .output()
                .unwrap();
            assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        }
        Source::Library(describe) => {
            let export = Exporter::new(case.name).classes([class]).capture(describe);
            export.unwrap().write(folder.path("")).unwrap();
        }
    }
}

/// Floats from -1 to 1 wherever the case gives nothing else.
fn contents_before(case: &Case, json: &Value) -> Contents {
    let (mut given, mut seed) = ((case.inputs)(), 0);
    let mut contents = Contents::new();
    for buffer in json["buffers"].as_array().unwrap() {
        let (name, size) = (buffer["name"].as_str().unwrap(), number(&buffer["size"]) as usize);
        seed += 1;
        let mut bytes = cases::floats(size / 4, seed);
        let start = given.remove(name).unwrap_or_default();
        bytes[..start.len()].copy_from_slice(&start);
        contents.insert(name.to_owned(), bytes);
    }
    given.remove("params");
    assert!(given.is_empty(), "{} has no buffers {:?}", case.name, given.keys());
    contents
}

/// Second forms of operations, whose kernels take a software driver long to compile.
const SLOW: [&str; 8] = [
    "scan_in_place",
    "scan_by_key",
    "reduce_by_key",
    "histogram",
    "windowed_prime_fft",
    "walls_and_period",
    "by_predicate",
    "fused_fft",
];

#[test]
fn each_operation_gives_the_librarys_bits_through_its_header_and_through_its_json() {
    compare(|name| !SLOW.contains(&name));
}

#[test]
#[ignore = "slow"]
fn so_does_each_further_form() {
    compare(|name| SLOW.contains(&name));
}

fn compare(is_chosen: fn(&str) -> bool) {
    let class =
        std::env::var("VKPRIM_TEST_CLASS").map_or(Class::Portable, |name| name.parse().unwrap());
    let wanted = std::env::var("VKPRIM_TEST_CASE").unwrap_or_default();
    let cases = Vec::from_iter(
        cases::all().into_iter().filter(|case| is_chosen(case.name) && case.name.contains(&wanted)),
    );
    let (folder, gpu) = (Folder::new(), gpu());
    // Float sums depend on the tuning, and that on the limits.
    let of_class = testing::with_limits(&gpu, |limits| *limits = class.limits()).unwrap();
    folder.write("window.npy", "<f4", "(8,)", &cases::WINDOW);
    cases.iter().for_each(|case| export(&folder, case, class));
    let plans = Vec::from_iter(cases.iter().map(|case| read_json(&folder.path(""), case.name)));
    let headers = header_host::Headers::compile(&folder.path(""), &plans);

    for (case, json) in cases.iter().zip(&plans) {
        // Some classes' devices have no f64. The portable plans are never left out.
        let needs_doubles = json["plans"][0]["needs"]["features"][0] == "shaderFloat64";
        if needs_doubles
            && class != Class::Portable
            && !gpu.device().features().contains(Features::FLOAT64)
        {
            println!("{class} {}: left out, for lack of shaderFloat64", case.name);
            continue;
        }
        let before = contents_before(case, json);
        let params = (case.inputs)().remove("params").unwrap_or_default();
        let library = Library::new(&of_class, &before, &params);
        (case.library)(&library).unwrap_or_else(|error| panic!("{}: {error}", case.name));
        let expected = library.contents();
        assert!(expected != before, "{} changes nothing", case.name);

        let check = |host: &str, run: &dyn Fn(&Placed)| {
            let placed = Placed::new(&gpu, json, &before);
            run(&placed);
            for (name, bytes) in placed.contents() {
                assert!(
                    bytes == expected[&name],
                    "{}: {name} differs through the {host}",
                    case.name
                );
            }
        };
        check("header", &|placed| headers.run(&gpu, json, class, placed, &params));
        check("JSON", &|placed| json_host::run(&gpu, &folder.path(""), json, placed, &params));
        println!("{class} {}: equal", case.name);
    }
}

#[test]
fn a_stored_plan_of_version_1_runs_and_has_the_members_of_todays() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/plan-1");
    let (gpu, json) = (gpu(), read_json(&stored, "sample"));
    let words = |words: &[u32]| bytemuck::cast_slice(words).to_vec();
    let input = Vec::from_iter(0..10_000u32);
    let given = [("input", words(&input)), ("output", words(&[0; 10_000])), ("count", words(&[0]))];
    let given = given.into_iter().chain([("length", words(&[9000]))]);
    let placed =
        Placed::new(&gpu, &json, &given.map(|(name, bytes)| (name.to_owned(), bytes)).collect());
    json_host::run(&gpu, &stored, &json, &placed, &words(&[7]));
    let (after, kept) = (placed.contents(), Vec::from_iter((0..9000).step_by(7)));
    assert_eq!(after["count"], words(&[kept.len() as u32]));
    assert!(after["output"].starts_with(&words(&kept)));

    let folder = Folder::new();
    std::fs::copy(stored.join("multiples.glsl"), folder.path("multiples.glsl")).unwrap();
    folder.succeeds("export select --predicate multiples.glsl --max-len 10000 --for portable --name sample -o .");
    let today = read_json(&folder.path(""), "sample");
    assert_eq!(today["version"], 1, "store a sample of the new version, and keep this one");
    let (old, new) = (members(&json, ""), members(&today, ""));
    assert_eq!(Vec::from_iter(old.difference(&new)), [] as [&String; 0]);
}

/// The paths of all members, whichever element of a list has them.
fn members(value: &Value, path: &str) -> std::collections::BTreeSet<String> {
    match value {
        Value::Object(all) => {
            all.iter().flat_map(|(name, it)| members(it, &format!("{path}/{name}"))).collect()
        }
        Value::Array(all) => {
            all.iter().flat_map(|it| members(it, path)).chain([path.to_owned()]).collect()
        }
        _ => [path.to_owned()].into(),
    }
}
