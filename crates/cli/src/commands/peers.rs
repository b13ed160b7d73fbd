//! The option that names the folder of the peers' programs.

use std::path::PathBuf;

use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct PeerFolder {
    /// The folder of the peers' programs, which benches/peers/build makes [default: `peers`
    /// beside this program]
    #[arg(long, value_name = "DIR")]
    peers: Option<PathBuf>,
}

impl PeerFolder {
    /// One that was named must exist. The default need not: its peers are then missing.
    pub fn find(&self) -> Result<Option<PathBuf>> {
        if let Some(folder) = &self.peers {
            ensure!(folder.is_dir(), "{}: no such folder of peers", folder.display());
        }
        let beside = || Some(std::env::current_exe().ok()?.with_file_name("peers"));
        Ok(self.peers.clone().or_else(beside))
    }
}
