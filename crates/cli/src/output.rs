//! Writes a command's output files so that a failure leaves every one of them as it was.

mod interrupt;
mod target;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::{Builder, NamedTempFile, TempPath};

pub use interrupt::clean_up_on_signals;
use target::{Kind, Target};

type Contents<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + 'a>;

/// A file to write, and the function that produces its bytes.
pub struct Output<'a> {
    path: PathBuf,
    contents: Contents<'a>,
}

impl<'a> Output<'a> {
    /// Nothing is written until this is passed to [`write_all`].
    pub fn new(
        path: impl AsRef<Path>,
        contents: impl FnOnce(&mut dyn Write) -> Result<()> + 'a,
    ) -> Self {
        Self { path: path.as_ref().to_owned(), contents: Box::new(contents) }
    }
}

/// Writes all of `outputs`, or on an error or a signal changes no file.
///
/// Each file is written beside its target and renamed over it once all are complete. It keeps the
/// target's permissions, and symbolic links are followed. Devices, pipes and standard output cannot
/// be taken back, so they are written once the files are ready, just before the renames.
pub fn write_all<'a>(outputs: impl IntoIterator<Item = Output<'a>>) -> Result<()> {
    let mut resolved: Vec<(Target, Contents)> = Vec::new();
    for Output { path, contents } in outputs {
        let target = Target::resolve(&path).with_context(|| cannot_write(&path))?;
        if let Some((other, _)) = resolved.iter().find(|(other, _)| other.clashes_with(&target)) {
            bail!(
                "the outputs {} and {} are the same file; give each its own",
                other.name.display(),
                path.display()
            );
        }
        resolved.push((target, contents));
    }

    let (files, streams): (Vec<_>, Vec<_>) =
        resolved.into_iter().partition(|(target, _)| target.kind == Kind::File);
    let mut staged = Vec::new();
    for (target, contents) in files {
        let temporary = stage(&target, contents).with_context(|| cannot_write(&target.name))?;
        staged.push((target, temporary));
    }
    for (target, contents) in streams {
        write_through(&target, contents).with_context(|| cannot_write(&target.name))?;
    }
    // A signal between two renames would leave one file new and another old.
    let _held = interrupt::hold();
    commit(staged)
}

/// Writes a line to standard error. If that is full or closed, the command's outcome is the same.
pub fn warn(message: impl Display) {
    let _ = writeln!(io::stderr(), "vkprim: {message}");
}

/// Fails if `path` cannot be written, so that a mistake does not cost a long run. Leaves no trace.
pub fn check(path: &Path) -> Result<()> {
    let try_it = || match Target::resolve(path)? {
        target if target.kind == Kind::File => stage(&target, Box::new(|_| Ok(()))).map(drop),
        _ => Ok(()),
    };
    try_it().with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn fill(out: impl Write, contents: Contents) -> Result<()> {
    let mut out = BufWriter::new(out);
    contents(&mut out)?;
    Ok(out.flush()?)
}

fn write_through(target: &Target, contents: Contents) -> Result<()> {
    if target.kind == Kind::StandardOutput {
        return fill(io::stdout().lock(), contents);
    }
    // Appending keeps what a shell's `3>>log` asked to keep.
    fill(OpenOptions::new().append(true).open(&target.path)?, contents)
}

/// Has `create` make a file under a fresh name in the target's directory, the one place from which
/// a rename is sure to be atomic.
fn create_beside<T>(
    target: &Target,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> Result<NamedTempFile<T>> {
    let directory = target.path.parent().unwrap_or(Path::new("."));
    (Builder::new().prefix(".vkprim-").make_in(directory, create))
        .with_context(|| format!("cannot create a file in {}", directory.display()))
}

fn stage(target: &Target, contents: Contents) -> Result<TempPath> {
    let mut unfinished = interrupt::hold();
    let (file, temporary) = create_beside(target, |path| File::create_new(path))?.into_parts();
    unfinished.push(temporary.to_path_buf());
    drop(unfinished);
    if let Some(existing) = &target.existing {
        // A rename would replace even a file that its owner has made read-only.
        OpenOptions::new().write(true).open(&target.path)?;
        file.set_permissions(existing.permissions())?;
    }
    fill(&file, contents)?;
    // Some file systems report a full disk only now.
    file.sync_all()?;
    Ok(temporary)
}

/// Renames each staged file over its target. If one fails, the earlier ones are undone.
fn commit(staged: Vec<(Target, TempPath)>) -> Result<()> {
    let count = staged.len();
    let mut replaced = Vec::new();
    for (target, temporary) in staged {
        let may_be_undone = replaced.len() + 1 < count;
        match replace(&target, temporary, may_be_undone) {
            Ok(backup) => replaced.push((target, backup)),
            Err(error) => {
                let mut error = error.context(cannot_write(&target.name));
                for (target, backup) in replaced {
                    if let Err(failure) = undo(&target, backup) {
                        error = error.context(format!("{failure:#}"));
                    }
                }
                return Err(error);
            }
        }
    }
    Ok(())
}

/// Returns the former file under another name, if there was one and it may be needed.
fn replace(target: &Target, temporary: TempPath, may_be_undone: bool) -> Result<Option<TempPath>> {
    let backup =
        (may_be_undone && target.existing.is_some()).then(|| back_up(target)).transpose()?;
    temporary.persist(&target.path).map_err(|failure| failure.error)?;
    Ok(backup)
}

fn back_up(target: &Target) -> Result<TempPath> {
    if let Ok(link) = create_beside(target, |path| fs::hard_link(&target.path, path)) {
        return Ok(link.into_temp_path());
    }
    // Not every file system has hard links.
    let copy = create_beside(target, |path| File::create_new(path))?.into_temp_path();
    fs::copy(&target.path, &copy)?;
    Ok(copy)
}

fn undo(target: &Target, backup: Option<TempPath>) -> Result<()> {
    let name = target.name.display();
    let Some(backup) = backup else {
        return fs::remove_file(&target.path).with_context(|| format!("cannot remove {name}"));
    };
    let backup = backup.keep()?;
    fs::rename(&backup, &target.path)
        .with_context(|| format!("cannot restore {name} from {}", backup.display()))
}
