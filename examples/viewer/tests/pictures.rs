//! Runs the viewer under the validation layer, and compares what it draws.

use std::io::{BufRead, BufReader, Cursor};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const SMALL: [usize; 2] = [240, 160];
const LARGE: [usize; 2] = [300, 220];

type Picture = Vec<[u8; 3]>;

fn viewer([width, height]: [usize; 2]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_viewer"));
    // Close enough that the cull drops part of the scene.
    command.args(["--validate", "--zoom", "0.8", "--size", &format!("{width}x{height}")]);
    command
}

fn headless(size: [usize; 2], order: &str, yaw: &str) -> Picture {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut command = viewer(size);
    command.args(["--order", order, "--yaw", yaw, "--png"]).arg(file.path());
    assert!(command.env_remove("DISPLAY").status().unwrap().success());
    let mut reader =
        png::Decoder::new(Cursor::new(std::fs::read(file).unwrap())).read_info().unwrap();
    let mut pixels = vec![[0; 3]; size[0] * size[1]];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

/// The part of the pixels that differ by more than rounding.
fn difference(a: &Picture, b: &Picture) -> f64 {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|c| a[c].abs_diff(b[c]) > 1);
    a.iter().zip(b).filter(differs).count() as f64 / a.len() as f64
}

/// Not zero: the CPU rounds depths its own way.
const SAME: f64 = 0.0005;

#[test]
fn the_picture_is_that_of_the_cpus_order_and_not_of_any() {
    let [gpu, cpu, unsorted] =
        ["gpu", "cpu", "unsorted"].map(|order| headless(SMALL, order, "0.6"));
    let (sorted, unsorted) = (difference(&gpu, &cpu), difference(&gpu, &unsorted));
    assert!(sorted <= SAME && unsorted > 0.2, "{sorted} and {unsorted} of the pixels differ");
}

#[test]
fn exposure_brings_any_scene_to_one_brightness() {
    let folder = tempfile::tempdir().unwrap();
    for grey in [40, 200] {
        // One opaque splat, so large that it fills the picture evenly.
        let (color, rotation) = ([grey, grey, grey, 255], [255, 128, 128, 128]);
        let splat = splats::Splat { position: [0.0; 3], scale: [2.0; 3], color, rotation };
        let (scene, png) = (folder.path().join("one.splat"), folder.path().join("one.png"));
        std::fs::write(&scene, bytemuck::bytes_of(&splat)).unwrap();
        assert!(viewer([1, 1]).arg("--png").args([&png, &scene]).status().unwrap().success());
        let mut reader =
            png::Decoder::new(Cursor::new(std::fs::read(png).unwrap())).read_info().unwrap();
        let mut pixel = [0; 3];
        reader.next_frame(&mut pixel).unwrap();
        assert!(pixel.iter().all(|value| value.abs_diff(92) <= 1), "{grey} became {pixel:?}");
    }
}

/// A child process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Asked first, so that Xvfb removes its socket.
        if matches!(self.0.try_wait(), Ok(None)) {
            _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            _ = self.0.wait();
        }
    }
}

/// The top left of the screen, which Xvfb keeps in `folder` in XWD format.
fn screen(folder: &Path, [width, height]: [usize; 2]) -> Picture {
    let file = std::fs::read(folder.join("Xvfb_screen0")).unwrap();
    let field =
        |index: usize| u32::from_be_bytes(file[4 * index..][..4].try_into().unwrap()) as usize;
    let (header_bytes, line_bytes, colors) = (field(0), field(12), field(19));
    let lines = file[header_bytes + 12 * colors..].chunks(line_bytes).take(height);
    lines.flat_map(|line| line.chunks(4).take(width).map(|bgr| [bgr[2], bgr[1], bgr[0]])).collect()
}

fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_window_shows_the_same_picture_and_follows_the_mouse_and_its_size() {
    let (first, turned) = (headless(SMALL, "cpu", "0.6"), headless(LARGE, "cpu", "1.6"));
    let folder = tempfile::tempdir().unwrap();
    let mut server = Command::new("Xvfb");
    server.args([
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-nocursor",
        "-screen",
        "0",
        "320x240x24",
        "-fbdir",
    ]);
    let server = server.arg(folder.path()).stdout(Stdio::piped()).spawn();
    let mut server = Running(server.expect("no Xvfb: run scripts/setup --tests"));
    let mut number = String::new();
    BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
    let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb did not start"));
    let xdotool = |line: &str| {
        let status =
            Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &display).status();
        assert!(status.unwrap().success(), "xdotool {line}");
    };

    let mut viewer = Running(viewer(SMALL).env("DISPLAY", &display).spawn().unwrap());
    let mut shows = |what, size, picture| {
        eventually(what, || {
            assert!(viewer.0.try_wait().unwrap().is_none(), "the viewer ended early");
            difference(&screen(folder.path(), size), picture) <= SAME
        })
    };
    shows("the first picture shows", SMALL, &first);
    xdotool("mousemove 50 80 mousedown 1 mousemove 150 80 mouseup 1");
    xdotool(&format!("search --name vkprim windowsize {} {} windowfocus", LARGE[0], LARGE[1]));
    shows("the turned, larger picture shows", LARGE, &turned);
    xdotool("key Escape");
    eventually("the viewer ends", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());
}
