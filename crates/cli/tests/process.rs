//! Standard streams, signals and a cap on memory.
#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use common::{Folder, assert_failed};
use vkprim_cases::drivers::Driver;

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    for (name, expected) in [("@int32.npy", "-2\n"), ("@../rooitou_park_1k.hdr", "[0.")] {
        let mut command = folder.command("reduce - --op min");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&fs::read(folder.path(name)).unwrap()).unwrap();
        let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(printed.starts_with(expected), "{printed}");
    }
    let mut twice = folder.command("bincount - --weights - -o out.npy");
    let output = twice.stdin(File::open(folder.path("@int32.npy")).unwrap()).output().unwrap();
    assert_failed(&output, 1, "only one input can be standard input");
}

/// Runs `line` where a binding holds 128 MiB. Of the array on its standard input, only the header
/// ever arrives, so a command that reads on says that it is truncated.
fn with_header_only(folder: &Folder, line: &str, descr: &str, shape: &str) -> Output {
    folder.write::<u8>("header.npy", descr, shape, &[]);
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(&fs::read(folder.path("header.npy")).unwrap()).unwrap();
    drop(writer);
    Driver::Lavapipe(8).select(&mut folder.command(line)).unwrap().stdin(reader).output().unwrap()
}

#[test]
fn an_array_over_the_limit_is_refused_before_it_is_read() {
    let folder = Folder::new();
    folder.write("in.npy", "<u4", "(1,)", &[0u32]);
    let refused = |line, descr, shape| {
        let output = with_header_only(&folder, line, descr, shape);
        assert_failed(&output, 1, "over the limit of 4294967295");
    };
    for line in [
        "scan - -o out",
        "reduce - --op sum",
        "fft - -o out",
        "dct - -o out",
        "convolve - in.npy -o out",
        "bincount - -o out",
        "grade - -o out",
        "unique - -o out",
        "search in.npy - -o out",
        "sort in.npy --segments - -o out",
        "scan in.npy --segments - -o out",
        "reduce in.npy --segments - --op sum",
    ] {
        refused(line, "|u1", "(2000000000,)");
    }
    refused("sort - -o out", "<f2", "(2000000000,)");
    refused("top-k - -k 1 -o out", "<f2", "(2147483648,)");
    refused("reduce - --op sum --axis 2", "<f4", "(1099511627776, 0, 1)");
}

#[test]
fn elements_and_results_count_at_their_own_size() {
    let folder = Folder::new();
    for (line, descr, shape) in [
        ("top-k - -k 1 -o out", "<f2", "(2147483647,)"),
        ("reduce - --op sum --axis 1 -o out", "<f4", "(1073741823, 1)"),
        ("reduce - --op argmax --axis 1 -o out", "<i4", "(1073741823, 1)"),
    ] {
        assert_failed(&with_header_only(&folder, line, descr, shape), 1, "truncated");
    }
}

#[test]
fn a_full_standard_error_changes_no_outcome() {
    let folder = Folder::new();
    fs::write(folder.path("p"), "vkprim-profile 1\nquicksort.typo revision=1\nend\n").unwrap();
    for (line, status) in [("devices --profile p", 0), ("reduce absent.npy --op sum", 1)] {
        let output = folder.command(line).stderr(File::create("/dev/full").unwrap()).output();
        assert_eq!(output.unwrap().status.code(), Some(status), "{line}");
    }
}

#[test]
fn a_signal_while_writing_leaves_no_file_unless_it_is_ignored() {
    let folder = Folder::new();
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let files = || fs::read_dir(folder.path("")).unwrap().count();
    for (signal, action) in [
        (libc::SIGINT, libc::SIG_DFL),
        (libc::SIGTERM, libc::SIG_DFL),
        (libc::SIGHUP, libc::SIG_IGN),
    ] {
        // With its first output staged, it waits for a reader of the second.
        let mut sort =
            folder.command("sort @int32.npy -o out --values @int32.npy --values-out pipe");
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            sort.pre_exec(move || {
                libc::signal(signal, action);
                Ok(())
            })
        };
        let (mut child, start) = (sort.spawn().unwrap(), Instant::now());
        while files() == 1 {
            assert!(start.elapsed() < Duration::from_secs(100), "nothing was staged");
            std::thread::sleep(Duration::from_millis(10));
        }
        // SAFETY: the child has not been waited for, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, signal) };
        if action == libc::SIG_IGN {
            fs::read(folder.path("pipe")).unwrap();
            assert!(child.wait().unwrap().success() && folder.path("out").exists());
        } else {
            assert_eq!((child.wait().unwrap().signal(), files()), (Some(signal), 1));
        }
    }
}
