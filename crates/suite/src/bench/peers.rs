//! Runs other libraries' driver programs. `benches/peers/README.md` has the protocol.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use vkprim::DeviceInfo;

use super::report::check_timing;
use super::{Runs, Timing};

/// A program that is silent for this long has hung.
const PATIENCE: Duration = Duration::from_secs(120);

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
    device: DeviceInfo,
    running: HashMap<&'static str, Program>,
}

impl Peers {
    /// They will run on `device`.
    pub fn new(folder: Option<PathBuf>, device: &DeviceInfo) -> Self {
        Self { folder, device: device.clone(), running: HashMap::new() }
    }

    /// The peer's time as `measure` finds it, or `None` if its program is missing.
    pub fn time(
        &mut self,
        job: &PeerJob,
        measure: &mut dyn FnMut(&mut dyn Runs) -> Result<Timing>,
    ) -> Result<Option<Timing>> {
        let path = self.folder.as_ref().map(|folder| folder.join(job.program));
        let Some(path) = path.filter(|path| path.is_file()) else { return Ok(None) };
        let (inputs, mut line) = (tempfile::tempdir()?, job.job.clone());
        for (name, bytes) in &job.files {
            let path = inputs.path().join(name);
            std::fs::write(&path, bytes).with_context(|| path.display().to_string())?;
            line += &format!(" {name}={}", path.display());
        }
        let program = match self.running.entry(job.program) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(place) => {
                let started = Program::start(&path, &self.device);
                place.insert(started.with_context(|| path.display().to_string())?)
            }
        };
        let timing = program.time(&line, measure).context(job.program);
        // A fault on the GPU spoils a CUDA process for good, so the next job gets a new one.
        if timing.is_err() {
            self.running.remove(job.program);
        }
        timing.map(Some)
    }
}

struct Program {
    child: Child,
    replies: Receiver<String>,
}

impl Program {
    fn start(path: &Path, device: &DeviceInfo) -> Result<Self> {
        let uuid = format!("{:032x}", u128::from_be_bytes(device.uuid));
        let mut command = Command::new(path);
        command.env("PEER_DEVICE_UUID", uuid).env("PEER_DEVICE_NAME", &device.name);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().context("no pipe from the program")?);
        let (sender, replies) = mpsc::channel();
        // A thread, since a pipe cannot be read with a time limit.
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Self { child, replies })
    }

    fn time(
        &mut self,
        job: &str,
        measure: &mut dyn FnMut(&mut dyn Runs) -> Result<Timing>,
    ) -> Result<Timing> {
        let reply = self.ask(job)?;
        if reply == "ready" {
            let timing = measure(self)?;
            numbers_after("ok", &self.ask("end")?)?;
            return Ok(timing);
        }
        // A program may also time itself.
        let [median_us, min_us, max_us, ..] = numbers_after("ok", &reply)?[..] else {
            bail!("it answered `{reply}`, which lacks a time");
        };
        let timing = Timing { median_us, min_us, max_us };
        check_timing(timing).map(|()| timing)
    }

    /// The reply without its id. One that tells of an error is an error.
    fn ask(&mut self, request: &str) -> Result<String> {
        let input = self.child.stdin.as_mut().context("no pipe to the program")?;
        // If the program has ended, the wait below tells how.
        let _ = input.write_all(format!("0 {request}\n").as_bytes());
        let line = match self.replies.recv_timeout(PATIENCE) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => bail!("it gave no answer in {PATIENCE:?}"),
            Err(RecvTimeoutError::Disconnected) => bail!("it ended with {}", self.child.wait()?),
        };
        let reply = line.trim().trim_start_matches("0 ");
        reply.strip_prefix("error ").map_or(Ok(reply.to_owned()), |error| Err(anyhow!("{error}")))
    }
}

impl Runs for Program {
    fn run(&mut self, runs: usize) -> Result<Vec<Duration>> {
        let times = numbers_after("times", &self.ask(&format!("run {runs}"))?)?;
        ensure!(times.len() == runs, "it gave {} times for {runs} runs", times.len());
        let duration = |micros: f64| Duration::try_from_secs_f64(micros / 1e6);
        times.into_iter().map(|micros| Ok(duration(micros)?)).collect()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // It holds nothing worth saving, and one that has hung would not end by itself.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn numbers_after(first_word: &str, reply: &str) -> Result<Vec<f64>> {
    let mut words = reply.split_whitespace();
    let numbers = words.next().filter(|&word| word == first_word);
    let numbers = numbers.and_then(|_| words.map(|word| word.parse().ok()).collect());
    numbers.with_context(|| format!("it answered `{reply}`, not `{first_word}` and numbers"))
}
