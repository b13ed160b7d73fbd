//! The files of an export.

use std::io::{self, Write};
use std::path::Path;

/// The files of an export, in memory. The same description always gives the same bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct Export {
    files: Vec<(String, Vec<u8>)>,
    warnings: Vec<String>,
}

impl Export {
    pub(crate) fn new(files: Vec<(String, Vec<u8>)>, warnings: Vec<String>) -> Self {
        Self { files, warnings }
    }

    /// Each file's name and contents.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(name, contents)| (&**name, &**contents))
    }

    /// What was asked for and is not in it: a line for each class that a profile does not suit.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Writes the files into `folder`, which is made if need be. None takes the place of an older one
    /// until all are complete.
    pub fn write(&self, folder: impl AsRef<Path>) -> io::Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder)?;
        let mut staged = Vec::new();
        for (name, contents) in self.files() {
            // Made by `File`, so that it has the usual permissions.
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().make_in(folder, create)?;
            file.write_all(contents)?;
            staged.push((file.into_temp_path(), folder.join(name)));
        }
        staged.into_iter().try_for_each(|(file, path)| Ok(file.persist(path)?))
    }
}

impl std::fmt::Debug for Export {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_map().entries(self.files().map(|(name, bytes)| (name, bytes.len()))).finish()
    }
}
