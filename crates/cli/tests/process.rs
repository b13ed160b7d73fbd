//! Standard streams, signals and a cap on memory.
#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use common::{Folder, assert_failed};
use vkprim_suite::drivers::Driver;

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

#[test]
fn an_array_over_the_limit_is_refused_before_it_is_read() {
    let folder = Folder::new();
    folder.write::<u8>("in.npy", "|u1", "(268435456,)", &[]);
    for line in ["scan - -o out", "reduce - --op sum", "fft - -o out", "bincount - -o out"] {
        // Only the header ever arrives, so reading on would give another error.
        let (reader, mut writer) = std::io::pipe().unwrap();
        writer.write_all(&fs::read(folder.path("in.npy")).unwrap()).unwrap();
        drop(writer);
        let mut command = folder.command(line);
        let output = Driver::Lavapipe(8).select(&mut command).unwrap().stdin(reader).output();
        assert_failed(&output.unwrap(), 1, "over the limit of 134217728");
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
