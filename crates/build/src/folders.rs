//! Where includes are found and output goes.

use std::env;
use std::path::PathBuf;

use crate::Error;

#[derive(Debug)]
pub(crate) struct Folders {
    pub includes: Vec<PathBuf>,
    pub out: Option<PathBuf>,
}

/// The folders that Cargo gives a build script.
impl Default for Folders {
    fn default() -> Self {
        let from_env = |name| env::var_os(name).map(PathBuf::from);
        Self { includes: Vec::from_iter(from_env("DEP_VKPRIM_INCLUDE")), out: from_env("OUT_DIR") }
    }
}

impl Folders {
    /// The output folder's absolute path, since generated code names files in it.
    pub fn out(&self) -> Result<PathBuf, Error> {
        let out = self.out.as_ref().ok_or_else(|| {
            Error::Io("OUT_DIR is not set; call this from a build script, or use out_dir".into())
        })?;
        std::path::absolute(out).map_err(|e| Error::io(out, e))
    }
}
