//! `vkprim fft` as a user runs it.

use std::fs;
use std::path::Path;
use std::process::Command;

use vkprim_suite::fft::twin::{self, Complex64, relative_error};

fn npy(descr: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

/// The output file, or the exit status and the message. A failure must leave the old output.
fn fft(input: &[u8], options: &str) -> Result<Vec<u8>, (i32, String)> {
    let folder = tempfile::tempdir().unwrap();
    let (from, to) = (folder.path().join("in.npy"), folder.path().join("out.npy"));
    fs::write(&from, input).unwrap();
    fs::write(&to, "old").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_vkprim"));
    let run = command
        .arg("fft")
        .arg(&from)
        .arg("-o")
        .arg(&to)
        .args(options.split_whitespace())
        .output()
        .unwrap();
    let output = fs::read(to).unwrap();
    if run.status.success() {
        return Ok(output);
    }
    assert_eq!(output, b"old");
    Err((run.status.code().unwrap(), String::from_utf8_lossy(&run.stderr).into_owned()))
}

/// The elements of a file that must have this type and shape.
fn elements<T: bytemuck::Pod>(file: &[u8], descr: &str, shape: &str) -> Vec<T> {
    let (header, data) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    let header = String::from_utf8_lossy(header);
    assert!(header.contains(descr) && header.contains(shape), "{header}");
    bytemuck::pod_collect_to_vec(data)
}

#[test]
fn sunspots_go_to_their_spectrum_and_back_at_an_odd_length() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../cases/data/fft/sunspots_yearly.npy");
    let years = fs::read(path).unwrap();
    let spectrum = fft(&years, "--real").unwrap();
    let [re, im] = elements::<[f64; 2]>(&spectrum, "c16", "(155,)")[28];
    assert!((re + 4391.782265).hypot(im + 1253.691784) < 1e-6, "{re} {im}");

    let back =
        elements::<f64>(&fft(&spectrum, "--real --inverse --length 309").unwrap(), "f8", "(309,)");
    let years = elements::<f64>(&years, "f8", "(309,)");
    assert!(back.iter().zip(years).all(|(got, want)| (got - want).abs() < 1e-12));
}

#[test]
fn precision_and_length_follow_numpy() {
    let padded = fft(&npy("<i2", "(2, 1)", &[3, 0, 5, 0]), "--length 2 --norm forward").unwrap();
    assert_eq!(
        elements::<[f64; 2]>(&padded, "c16", "(2, 2)"),
        [[1.5, 0.0], [1.5, 0.0], [2.5, 0.0], [2.5, 0.0]]
    );
    // The halves 1, 2 and 4.
    let cut = fft(&npy("<f2", "(3,)", &[0, 0x3c, 0, 0x40, 0, 0x44]), "--length 2").unwrap();
    assert_eq!(elements::<[f32; 2]>(&cut, "c8", "(2,)"), [[3.0, 0.0], [-1.0, 0.0]]);
    let empty = fft(&npy("<f4", "(0, 6)", &[]), "--real").unwrap();
    assert!(elements::<f32>(&empty, "c8", "(0, 4)").is_empty());
}

#[test]
fn any_axes_of_any_rank_are_transformed() {
    let reals: Vec<f32> = (0..96).map(|index| (index * index % 17) as f32).collect();
    let input = npy("<f4", "(2, 2, 3, 2, 4)", bytemuck::cast_slice(&reals));
    let signal: Vec<Complex64> = reals.iter().map(|&real| f64::from(real).into()).collect();
    for (options, axes, shape) in [
        ("--real --axes -1,1", [4, 1], "(2, 2, 3, 2, 4)"),
        ("--real --axes 0,2", [0, 2], "(2, 2, 2, 2, 4)"),
    ] {
        let got = elements::<[f32; 2]>(&fft(&input, options).unwrap(), "c8", shape);
        let got: Vec<_> =
            got.iter().map(|&[re, im]| Complex64::new(re.into(), im.into())).collect();
        assert!(
            relative_error(&got, &twin::real_to_complex(&signal, &[2, 2, 3, 2, 4], &axes)) <= 3e-7,
            "{options}"
        );
    }
}

#[test]
fn each_axis_takes_its_own_length() {
    let input = npy("<f4", "(3, 2)", bytemuck::cast_slice(&[1f32, 2.0, 3.0, 5.0, 70.0, 90.0]));
    let spectrum = fft(&input, "--real --axes 1,0 --length 3,2").unwrap();
    let resized = [1.0, 2.0, 0.0, 3.0, 5.0, 0.0];
    let expected = twin::real_to_complex(&resized.map(Complex64::from), &[2, 3], &[1, 0]);
    let got = elements::<[f32; 2]>(&spectrum, "c8", "(2, 3)");
    let got = Vec::from_iter(got.iter().map(|&[re, im]| Complex64::new(re.into(), im.into())));
    assert!(relative_error(&got, &expected) <= 3e-7, "{got:?}");

    let back = fft(&spectrum, "--real --inverse --axes 1,0 --length 3,2").unwrap();
    let back = elements::<f32>(&back, "f4", "(2, 3)");
    assert!(back.iter().zip(resized).all(|(&got, want)| (f64::from(got) - want).abs() < 1e-5));
    // One length is the last axis's.
    elements::<[f32; 2]>(&fft(&input, "--axes 1,0 --length 2").unwrap(), "c8", "(2, 2)");
}

#[test]
fn bad_requests_name_their_cause_and_keep_the_old_output() {
    let (point, scalar) = (npy("<c8", "(1,)", &[0; 8]), npy("<f4", "()", &[0; 4]));
    for (input, options, status, cause) in [
        (&point, "--real", 1, "needs a real array"),
        (&point, "--real --inverse", 1, "set --length"),
        (&point, "--axes 1", 1, "no axis 1"),
        (&point, "--axes 0,-1", 1, "twice"),
        (&point, "--length 4000000000", 1, "for one array"),
        (&point, "--length 2,2", 1, "one for each axis"),
        (&point, "--length 0", 2, "--length"),
        (&scalar, "", 1, "array of 0 axes"),
    ] {
        let (code, message) = fft(input, options).unwrap_err();
        assert!(code == status && message.contains(cause), "{options}: {code} {message}");
    }
}
