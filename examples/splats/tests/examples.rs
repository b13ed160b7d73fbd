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

fn file_of(bytes: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// With these `float` properties, and the values of one vertex.
fn ply(vertices: u64, properties: &str, values: &[f32]) -> Vec<u8> {
    let lines =
        String::from_iter(properties.split(' ').flat_map(|it| ["property float ", it, "\n"]));
    let header = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n{lines}end_header\n"
    );
    header.bytes().chain(values.iter().flat_map(|value| value.to_le_bytes())).collect()
}

const GAUSSIAN: &str = "x y z nx f_dc_0 f_dc_1 f_dc_2 f_rest_0 opacity scale_0 scale_1 scale_2 rot_0 rot_1 rot_2 rot_3";

#[test]
fn a_file_that_is_not_a_scene_is_refused() {
    let two_splats_long = |start: &[u8]| [start, &[0; 64][start.len()..]].concat();
    for (bytes, cause) in [
        (vec![0; 33], "33 bytes are not"),
        (two_splats_long(b"\x93NUMPY\x01"), "a NumPy array"),
        (two_splats_long(b"\x1F\x8B\x08"), ".spz"),
        (two_splats_long(b"NGSP"), ".spz"),
        (ply(1, "x y z", &[0.0; 3]), "scene of 3D Gaussian Splatting"),
        (ply(1 << 40, GAUSSIAN, &[0.0; 16]), "not a whole"),
        (ply(0, GAUSSIAN, &[]), "no splats"),
    ] {
        let output = run(env!("CARGO_BIN_EXE_depth-sort"), &[file_of(&bytes).path()]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_ply_scene_is_decoded() {
    let values = [1., 2., 3., 9., 0., 9., -1., 9., 0., 0., 1., -1., 0., 3., 0., -4.];
    let scene = splats::load(Some(file_of(&ply(1, GAUSSIAN, &values)).path())).unwrap();
    let [splat] = scene[..] else { panic!("{scene:?}") };
    assert_eq!((splat.position, splat.scale), ([1.0, 2.0, 3.0], [0.0, 1.0, -1.0].map(f32::exp)));
    assert_eq!((splat.color, splat.rotation), ([128, 255, 56, 128], [128, 205, 128, 26]));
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
