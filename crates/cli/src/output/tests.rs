use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;
use tempfile::TempDir;

use super::{Output, write_all};

fn new_text(path: impl AsRef<Path>) -> Output<'static> {
    Output::new(path, |out| Ok(out.write_all(b"new")?))
}

/// A directory that holds one file, `a`, which reads "old".
fn directory() -> (TempDir, PathBuf) {
    let dir = TempDir::new().unwrap();
    let a = dir.path().join("a");
    fs::write(&a, "old").unwrap();
    (dir, a)
}

/// Every entry as `name=text`, so that a stray temporary file shows too.
fn listing(dir: &TempDir) -> Vec<String> {
    let describe = |entry: fs::DirEntry| {
        let text = fs::read_to_string(entry.path()).unwrap_or_default();
        format!("{}={text}", entry.file_name().display())
    };
    let mut entries: Vec<_> = fs::read_dir(dir).unwrap().map(|e| describe(e.unwrap())).collect();
    entries.sort();
    entries
}

#[test]
fn files_are_replaced_and_created_with_nothing_left_over() {
    let (dir, a) = directory();
    write_all([new_text(a), new_text(dir.path().join("b"))]).unwrap();
    assert_eq!(listing(&dir), ["a=new", "b=new"]);
}

#[test]
fn a_failure_while_writing_changes_no_file() {
    let (dir, a) = directory();
    let failing = Output::new(dir.path().join("b"), |out| {
        out.write_all(b"half")?;
        bail!("no space")
    });
    assert!(write_all([new_text(a), failing]).is_err());
    assert_eq!(listing(&dir), ["a=old"]);
}

#[test]
fn a_failed_rename_undoes_the_earlier_ones() {
    let (dir, a) = directory();
    let c = dir.path().join("c");
    let blocked = Output::new(&c, |_| Ok(fs::create_dir(&c)?));
    assert!(write_all([new_text(a), new_text(dir.path().join("b")), blocked]).is_err());
    assert_eq!(listing(&dir), ["a=old", "c="]);
}

#[test]
fn bad_targets_are_refused_with_their_cause_and_change_nothing() {
    let (dir, a) = directory();
    for (name, cause) in [
        ("missing/b", "cannot find the directory"),
        (".", "names a directory"),
        ("b/", "names a directory"),
        ("./a", "same file"),
        ("./fresh", "same file"),
    ] {
        let outputs = [a.clone(), dir.path().join("fresh"), dir.path().join(name)].map(new_text);
        let message = format!("{:#}", write_all(outputs).unwrap_err());
        assert!(message.contains(cause) && message.contains(name), "{message}");
        assert_eq!(listing(&dir), ["a=old"]);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn old_files_keep_their_permissions_and_new_ones_get_the_usual() {
        let (dir, a) = directory();
        let b = dir.path().join("b");
        let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        let usual = mode(&a);
        fs::set_permissions(&a, fs::Permissions::from_mode(0o750)).unwrap();
        write_all([new_text(&a), new_text(&b)]).unwrap();
        assert_eq!([mode(&a), mode(&b)], [0o750, usual]);
    }

    #[test]
    fn symbolic_links_are_followed_even_to_a_missing_file() {
        let (dir, a) = directory();
        let [to_a, to_b] = ["to_a", "to_b"].map(|name| dir.path().join(name));
        symlink("a", &to_a).unwrap();
        symlink("b", &to_b).unwrap();
        assert!(write_all([new_text(a), new_text(&to_a)]).is_err());
        write_all([new_text(&to_a), new_text(&to_b)]).unwrap();
        assert!(to_a.is_symlink() && to_b.is_symlink());
        assert_eq!(listing(&dir), ["a=new", "b=new", "to_a=new", "to_b=new"]);
    }

    #[test]
    fn pipes_and_open_descriptors_are_written_in_place() {
        let (dir, a) = directory();
        let log = fs::OpenOptions::new().append(true).open(a).unwrap();
        let (reader, writer) = std::io::pipe().unwrap();
        let descriptors = [log.as_raw_fd(), writer.as_raw_fd()];
        write_all(descriptors.map(|fd| new_text(format!("/dev/fd/{fd}")))).unwrap();
        drop(writer);
        assert_eq!(std::io::read_to_string(reader).unwrap(), "new");
        assert_eq!(listing(&dir), ["a=oldnew"]);
    }

    #[test]
    fn a_failing_stream_changes_no_file() {
        let (dir, a) = directory();
        let (_reader, writer) = std::io::pipe().unwrap();
        let failing = Output::new(format!("/dev/fd/{}", writer.as_raw_fd()), |_| bail!("closed"));
        assert!(write_all([new_text(a), failing]).is_err());
        assert_eq!(listing(&dir), ["a=old"]);
    }

    #[test]
    fn the_null_device_is_a_stream_that_outputs_may_share() {
        use crate::output::target::{Kind, Target};
        let null = Target::resolve(Path::new("/dev/null")).unwrap();
        assert!(null.kind == Kind::Stream && !null.clashes_with(&null));
    }
}
