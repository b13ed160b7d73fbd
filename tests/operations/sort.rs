//! Grades against another program's.

use vkprim::Gpu;

#[test]
fn grades_equal_those_of_bqn() {
    let gpu = Gpu::builder().validation(true).build().unwrap();
    let file: serde_json::Value =
        serde_json::from_str(include_str!("../../data/grade_cases.json")).unwrap();
    let cases = file.as_array().unwrap();
    assert_eq!(cases.len(), 11);
    for case in cases {
        let number = |n: &serde_json::Value| {
            n.as_f64().unwrap_or_else(|| n.as_str().unwrap().parse().unwrap())
        };
        let keys: Vec<f64> = case["input"].as_array().unwrap().iter().map(number).collect();
        let expected = |name| serde_json::from_value::<Vec<u32>>(case[name].clone()).unwrap();
        assert_eq!(gpu.grade(&keys).unwrap(), expected("up"), "{case}");
        assert_eq!(gpu.sorting().descending().grade(&keys).unwrap(), expected("down"), "{case}");
    }
}
