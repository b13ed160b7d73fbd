//! Builds the peers while the self-test runs, where their sources lie in their folder.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Findings, Settings};

/// Within the folder of the peers, as `scripts/bundle` lays it out.
const SCRIPT: &str = "src/build";
const LOG: &str = "peers.log";
const POLL: Duration = Duration::from_millis(100);

/// Once the build has ended, whether it went well.
pub struct PeerBuild(Arc<OnceLock<bool>>);

impl PeerBuild {
    pub fn start(settings: &Settings) -> Result<Self> {
        let Some(folder) = settings.peers.as_ref().filter(|folder| folder.join(SCRIPT).is_file())
        else {
            return Ok(Self(Arc::new(true.into())));
        };
        let path = settings.folder.join(LOG);
        let log =
            File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        // Through bash, since copying a folder often loses its files' modes.
        let mut command = Command::new("bash");
        command.arg(folder.join(SCRIPT)).arg(folder);
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        let ended = Arc::new(OnceLock::new());
        let shared = ended.clone();
        thread::spawn(move || shared.set(command.status().is_ok_and(|status| status.success())));
        Ok(Self(ended))
    }

    pub fn is_running(&self) -> bool {
        self.0.get().is_none()
    }

    /// A program that is ready only after `end` still serves the rows that come after it.
    pub fn wait(&self, end: Instant, findings: &Findings) {
        while self.is_running() && Instant::now() < end {
            thread::sleep(POLL);
        }
        match self.0.get() {
            None => findings.say("some peers are still being built, and may be missing at first"),
            Some(false) => findings.say(&format!("some peers did not build; see {LOG}")),
            Some(true) => {}
        }
    }
}
