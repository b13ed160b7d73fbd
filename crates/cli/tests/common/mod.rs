//! Runs `vkprim` in a folder of its own.
#![allow(dead_code, reason = "each test file uses a part")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use bytemuck::Pod;

/// Holds a test's files. Files that NumPy wrote can be named as `@name.npy`.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        match name.strip_prefix('@') {
            Some(name) => {
                PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../data/npy").join(name)
            }
            None => self.0.path().join(name),
        }
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vkprim"));
        let argument =
            |word: &str| if word.starts_with('@') { self.path(word) } else { word.into() };
        command
            .args(line.split_whitespace().map(argument))
            .current_dir(&self.0)
            .env_remove("VKPRIM_DEVICE");
        command
    }

    /// Its standard output.
    #[track_caller]
    pub fn succeeds(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) {
        assert_failed(&self.command(line).output().unwrap(), status, cause);
    }

    /// Writes an array of NumPy's type `descr`, such as `<f4`, and `shape`, such as `(3,)`.
    pub fn write<T: Pod>(&self, name: &str, descr: &str, shape: &str, data: &[T]) {
        let header =
            format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}, }}\n");
        let length = (header.len() as u16).to_le_bytes();
        let parts =
            [&b"\x93NUMPY\x01\x00"[..], &length, header.as_bytes(), bytemuck::cast_slice(data)];
        fs::write(self.path(name), parts.concat()).unwrap();
    }

    /// The elements of an array that must have this type and shape.
    #[track_caller]
    pub fn read<T: Pod>(&self, name: &str, descr: &str, shape: &str) -> Vec<T> {
        let bytes = fs::read(self.path(name)).unwrap();
        let (header, data) =
            bytes.split_at(10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])));
        let header = String::from_utf8_lossy(header);
        assert!(header.contains(&format!("'{descr}'")) && header.contains(shape), "{header}");
        bytemuck::pod_collect_to_vec(data)
    }
}

#[track_caller]
pub fn assert_failed(output: &Output, status: i32, cause: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(message.contains(cause), "expected `{cause}` in: {message}");
}

/// What `vkprim reduce` prints.
#[track_caller]
pub fn reduce(folder: &Folder, input: &str, op: &str) -> serde_json::Value {
    serde_json::from_str(&folder.succeeds(&format!("reduce {input} --op {op}"))).unwrap()
}
