//! `vkprim bincount`.

mod common;

use common::Folder;
use serde_json::Value;

/// The numbers of a list or of a list of rows, and its shape up to the last axis.
fn flatten(list: &Value) -> (Vec<f64>, String) {
    let list = list.as_array().unwrap();
    match list.first() {
        Some(Value::Array(_)) => {
            (list.iter().flat_map(|row| flatten(row).0).collect(), format!("{}, ", list.len()))
        }
        _ => (list.iter().map(|number| number.as_f64().unwrap()).collect(), String::new()),
    }
}

fn shape_of(list: &Value) -> String {
    match flatten(list) {
        (all, rows) if rows.is_empty() => format!("({},)", all.len()),
        (_, rows) => format!("({rows}{})", flatten(&list[0]).0.len()),
    }
}

#[test]
fn the_cases_of_numpy_pytorch_and_tensorflow_pass() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../../data/bincount_cases.json")).unwrap();
    let (folder, mut compared) = (Folder::new(), 0);
    for case in &cases {
        let values: Vec<i64> = flatten(&case["input"]).0.iter().map(|&v| v as i64).collect();
        folder.write("values.npy", "<i8", &shape_of(&case["input"]), &values);
        let mut line = "bincount values.npy -o out.npy".to_owned();
        let needed = values.iter().max().map_or(0, |most| most + 1);
        let limit = |name: &str| case[name].as_i64();
        let least =
            limit("minlength").map(|least| if least < 0 { least } else { least.max(needed) });
        if let Some(bins) = limit("size").or(least).or(limit("maxlength").map(|m| m.min(needed))) {
            line += &format!(" --bins={bins}");
        }
        let weights = case.get("weights");
        if let Some(weights) = weights {
            folder.write("weights.npy", "<f8", &shape_of(weights), &flatten(weights).0);
            line += " --weights weights.npy";
        }
        let Some(expected) = case.get("expected") else {
            // Where the others refuse a negative value, we ignore it and say so.
            let output = folder.command(&line).output().unwrap();
            let negative = values.iter().any(|&value| value < 0);
            assert_eq!(output.status.success(), negative, "{case}");
            assert_eq!(
                String::from_utf8_lossy(&output.stderr).contains("1 of"),
                negative,
                "{case}"
            );
            continue;
        };
        for summation in &["input-order", "order-free"][..1 + usize::from(weights.is_some())] {
            folder.succeeds(&format!("{line} --summation {summation}"));
            let shape = shape_of(expected);
            let most = if case["binary_output"] == true { 1 } else { i64::MAX };
            let got: Vec<f64> = match weights {
                Some(_) => folder.read("out.npy", "<f8", &shape),
                None => {
                    let counts = folder.read::<i64>("out.npy", "<i8", &shape);
                    counts.iter().map(|&count| count.min(most) as f64).collect()
                }
            };
            let close = got.iter().zip(flatten(expected).0).all(|(a, b)| (a - b).abs() < 1e-12);
            assert!(close, "{case} gave {got:?}");
        }
        compared += 1;
    }
    assert_eq!(compared, 33);
}

#[test]
fn wide_values_are_ignored_and_not_truncated() {
    let folder = Folder::new();
    folder.write("values.npy", "<i8", "(4,)", &[1i64, (1 << 32) + 1, -(1 << 32), 1]);
    folder.write("weights.npy", "<i4", "(4,)", &[i32::MAX; 4]);
    let line = "bincount values.npy --weights weights.npy -o out.npy --bins 3";
    let output = folder.command(line).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("2 of 4 values ignored"));
    assert_eq!(folder.read::<i64>("out.npy", "<i8", "(3,)"), [0, 4_294_967_294, 0]);
    folder.fails("bincount values.npy -o out.npy", 1, "4294967298 bins");
}

#[test]
fn the_summations_differ_as_documented() {
    let folder = Folder::new();
    folder.write("values.npy", "|u1", "(3,)", &[0u8; 3]);
    folder.write("weights.npy", "<f4", "(3,)", &[1e8f32, 1.0, -1e8]);
    for (option, sum) in [("", 0.0), ("--summation order-free", 1.0)] {
        folder.succeeds(&format!("bincount values.npy --weights weights.npy -o out.npy {option}"));
        assert_eq!(folder.read::<f32>("out.npy", "<f4", "(1,)"), [sum]);
    }
}

#[test]
fn bad_input_is_refused_and_the_output_stays() {
    let folder = Folder::new();
    std::fs::write(folder.path("out.npy"), "kept").unwrap();
    folder.write("values.npy", "<i4", "(2,)", &[0, 1]);
    folder.write("one.npy", "<i4", "()", &[1]);
    folder.fails("bincount @float32.npy -o out.npy", 1, "the values are float32");
    folder.write("no_rows.npy", "<i4", "(0, 4)", &[0; 0]);
    folder.fails("bincount no_rows.npy -o out.npy --bins 18446744073709551615", 1, "give fewer");
    folder.write("far.npy", "<i8", "(2,)", &[1i64, 2_000_000_000]);
    folder.fails("bincount far.npy -o out.npy", 1, "give --bins");
    folder.fails("bincount one.npy -o out.npy", 1, "no axis");
    folder.fails("bincount values.npy --weights one.npy -o out.npy", 1, "have shape []");
    assert_eq!(std::fs::read(folder.path("out.npy")).unwrap(), b"kept");
}

#[test]
fn weights_with_one_more_axis_are_added_as_rows() {
    let folder = Folder::new();
    folder.write("values.npy", "<i8", "(3,)", &[2i64, 0, 2]);
    folder.write("weights.npy", "<f4", "(3, 2)", &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    folder.succeeds("bincount values.npy --weights weights.npy -o out.npy");
    assert_eq!(folder.read::<f32>("out.npy", "<f4", "(3, 2)"), [3.0, 4.0, 0.0, 0.0, 6.0, 8.0]);
    folder.write("weights.npy", "<f4", "(2, 3)", &[0f32; 6]);
    folder.fails("bincount values.npy --weights weights.npy -o out.npy", 1, "have shape [2, 3]");
}
