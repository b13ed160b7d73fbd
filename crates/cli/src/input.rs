//! Opens a command's input files.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

/// The file or pipe at `path`, or standard input for `-`.
pub fn open(path: &Path) -> Result<BufReader<File>> {
    static STANDARD_INPUT_TAKEN: AtomicBool = AtomicBool::new(false);
    if path == Path::new("-") {
        let taken = STANDARD_INPUT_TAKEN.swap(true, Ordering::Relaxed);
        ensure!(!taken, "only one input can be standard input");
        return Ok(BufReader::new(standard_input()?));
    }
    ensure!(!path.is_dir(), "it is a directory, not a file");
    Ok(BufReader::new(File::open(path)?))
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// As a `File`, which can tell its length where the shell has opened a real one.
fn standard_input() -> io::Result<File> {
    #[cfg(unix)]
    let own = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let own = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    own.map(File::from)
}
