//! Finds out what an output's path really names.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A regular file, or nothing yet: replaced by a rename.
    File,
    /// A device, a pipe or an inherited descriptor: written in place.
    Stream,
    /// Written through our own descriptor, so that it shares a position with what we print.
    StandardOutput,
}

pub(super) struct Target {
    /// The path as the user gave it.
    pub name: PathBuf,
    /// The path with symbolic links followed, even one to a file that does not exist yet.
    pub path: PathBuf,
    pub kind: Kind,
    pub existing: Option<Metadata>,
}

impl Target {
    pub fn resolve(name: &Path) -> Result<Self> {
        if name == Path::new("-") {
            let (name, existing) = (name.to_owned(), fs::metadata("/dev/stdout").ok());
            return Ok(Self { path: name.clone(), name, kind: Kind::StandardOutput, existing });
        }
        let existing = match fs::metadata(name) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        ensure!(
            !existing.as_ref().is_some_and(Metadata::is_dir)
                && !name.to_string_lossy().ends_with(path::is_separator),
            "it names a directory, not a file"
        );
        let path = follow_links(name)?;
        let kind = if is_descriptor(&path) && path.ends_with("1") {
            Kind::StandardOutput
        } else if is_descriptor(&path) || existing.as_ref().is_some_and(|file| !file.is_file()) {
            Kind::Stream
        } else {
            Kind::File
        };
        Ok(Self { name: name.to_owned(), path, kind, existing })
    }

    /// Whether writing both would lose one or mix the two.
    pub fn clashes_with(&self, other: &Self) -> bool {
        #[cfg(unix)]
        if let (Some(ours), Some(theirs)) = (&self.existing, &other.existing) {
            use std::os::unix::fs::MetadataExt;
            let identity = |file: &Metadata| (file.dev(), file.ino());
            let discarded =
                fs::metadata("/dev/null").is_ok_and(|null| identity(&null) == identity(ours));
            return identity(ours) == identity(theirs) && !discarded;
        }
        self.path == other.path
    }
}

/// `/dev/stdout` and its like lead here. Even if the descriptor is open on a regular file, a rename
/// would leave whoever opened it holding the old one.
fn is_descriptor(path: &Path) -> bool {
    let ours = Path::new("/proc").join(std::process::id().to_string()).join("fd");
    path.starts_with("/dev/fd") || path.starts_with(ours)
}

fn follow_links(name: &Path) -> Result<PathBuf> {
    let mut path = path::absolute(name)?;
    for _ in 0..=MAX_LINKS {
        let (parent, file) = path.parent().zip(path.file_name()).context("it names no file")?;
        let directory = (parent.canonicalize())
            .with_context(|| format!("cannot find the directory {}", parent.display()))?;
        path = directory.join(file);
        if is_descriptor(&path) || !path.is_symlink() {
            return Ok(path);
        }
        path = directory.join(fs::read_link(&path)?);
    }
    bail!("it leads through more than {MAX_LINKS} symbolic links")
}
