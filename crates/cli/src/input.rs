//! Opens a command's input files.

use std::fs::File;
use std::io::{self, BufReader, Read};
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

/// Up to `most` bytes of a file that should hold text in UTF-8.
pub fn read_text(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(most).read_to_end(&mut bytes)?;
    // A byte order mark or, without one, ASCII with a zero beside each character.
    let is_utf16 = matches!(
        bytes[..],
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [1..=127, 0, 1..=127, 0, ..]
            | [0, 1..=127, 0, 1..=127, ..]
    );
    ensure!(!is_utf16, "it is encoded in UTF-16, as PowerShell's > writes; save it as UTF-8");
    Ok(bytes)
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
