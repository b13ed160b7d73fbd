//! Runs other libraries' driver programs. `benches/peers/README.md` has the protocol.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

use super::Timing;

/// One job for a peer.
pub struct PeerJob {
    /// The library, as reports name it.
    pub peer: &'static str,
    /// Its driver program's file name.
    pub program: &'static str,
    /// The operation and its plain arguments, such as `sort type=u32 values=1`.
    pub job: String,
    /// Arguments that are files, with their contents.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

/// The driver programs in one folder. Each is started once, since starting CUDA takes a second.
pub struct Peers {
    folder: Option<PathBuf>,
    running: HashMap<&'static str, (Child, BufReader<ChildStdout>)>,
}

impl Peers {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, running: HashMap::new() }
    }

    /// The peer's time, or `None` if its program is missing.
    pub fn run(&mut self, job: &PeerJob) -> Result<Option<Timing>> {
        let path = self.folder.as_ref().map(|folder| folder.join(job.program));
        let Some(path) = path.filter(|path| path.is_file()) else { return Ok(None) };
        let inputs = tempfile::tempdir()?;
        let mut line = format!("0 {}", job.job);
        for (name, bytes) in &job.files {
            let path = inputs.path().join(name);
            std::fs::write(&path, bytes).with_context(|| path.display().to_string())?;
            line += &format!(" {name}={}", path.display());
        }
        let (mut child, mut replies) = match self.running.remove(job.program) {
            Some(running) => running,
            None => start(Command::new(&path)).with_context(|| path.display().to_string())?,
        };
        let mut reply = String::new();
        let sent = child.stdin.as_mut().map(|jobs| writeln!(jobs, "{line}"));
        if !matches!(sent, Some(Ok(()))) || replies.read_line(&mut reply)? == 0 {
            bail!("{} ended with {}", job.program, child.wait()?);
        }
        self.running.insert(job.program, (child, replies));
        match reply.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "ok", median, min, max, ..] => Ok(Some(Timing {
                median_us: median.parse()?,
                min_us: min.parse()?,
                max_us: max.parse()?,
            })),
            _ => bail!("{}: {}", job.program, reply.trim().trim_start_matches("0 error ")),
        }
    }
}

fn start(mut command: Command) -> Result<(Child, BufReader<ChildStdout>)> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let replies = child.stdout.take().context("no pipe from the program")?;
    Ok((child, BufReader::new(replies)))
}

impl Drop for Peers {
    fn drop(&mut self) {
        // `wait` closes the program's input, which ends it.
        for (child, _) in self.running.values_mut() {
            let _ = child.wait();
        }
    }
}
