use std::process::{Command, Output};

fn run(program: &str, args: &[&std::path::Path]) -> Output {
    Command::new(program).args(args).output().unwrap()
}

#[test]
fn depth_sort_culls_some_splats_and_orders_the_rest() {
    let output = run(env!("CARGO_BIN_EXE_depth-sort"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let line = text.lines().find(|line| line.contains("of 31250 splats are visible")).unwrap();
    let visible: u32 = line.split(' ').next().unwrap().parse().unwrap();
    assert!((5000..30_000).contains(&visible), "{line}");
}

#[test]
fn a_file_that_is_not_a_scene_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, [0; 33]).unwrap();
    let output = run(env!("CARGO_BIN_EXE_depth-sort"), &[file.path()]);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("33 bytes are not"));
}

#[test]
fn tile_sort_orders_each_of_many_tiles() {
    let output = run(env!("CARGO_BIN_EXE_tile-sort"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let words: Vec<&str> = text.lines().last().unwrap().split(' ').collect();
    assert!(
        words[0].parse::<u32>().unwrap() > 20_000 && words[3].parse::<u32>().unwrap() > 100,
        "{text}"
    );
}

#[test]
fn a_custom_order_is_the_same_in_a_users_shader_and_recorded() {
    let output = run(env!("CARGO_BIN_EXE_custom-order"), &[]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("16 batches are in the CPU's order"));
}

#[test]
fn a_depth_pyramid_culls_many_splats_and_no_visible_one() {
    let output = run(env!("CARGO_BIN_EXE_occlusion"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let numbers = text.lines().last().unwrap().split(' ').filter_map(|word| word.parse().ok());
    let [passed, on_screen, visible] = numbers.collect::<Vec<u32>>()[..] else { panic!("{text}") };
    assert!(100 < visible && visible <= passed && passed < on_screen * 3 / 4, "{text}");
}

#[test]
fn tile_ranges_reports_an_overflow_and_then_fits() {
    let output = run(env!("CARGO_BIN_EXE_tile-ranges"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(text.contains("overflow: there was room for 15625 of"), "{text}");
    let words: Vec<&str> = text.lines().last().unwrap().split(' ').collect();
    assert!(
        words[0].parse::<u32>().unwrap() > 31_250 && words[3].parse::<u32>().unwrap() > 1000,
        "{text}"
    );
}

#[test]
fn the_grid_finds_every_neighbour() {
    let output = run(env!("CARGO_BIN_EXE_neighbours"), &[]);
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let pairs = text.lines().last().unwrap().split(' ').next().unwrap();
    assert!(pairs.parse::<u32>().unwrap() > 1000, "{text}");
}
