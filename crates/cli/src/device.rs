//! The options that every command takes: which device, and which tuning.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use vkprim::{Gpu, GpuBuilder, Profile};

use crate::input;
use crate::output::warn;

/// More than any profile; a wrong file, or one without end, is refused quickly.
const MAX_PROFILE_BYTES: u64 = 1 << 20;

#[derive(Clone, clap::Args)]
pub struct Options {
    /// The device: its index in `vkprim devices`, or part of its name
    #[arg(long, global = true, value_name = "INDEX|NAME", env = "VKPRIM_DEVICE")]
    pub device: Option<String>,
    /// A tuning profile, as `vkprim tune` writes
    #[arg(long, global = true, value_name = "FILE")]
    pub profile: Option<PathBuf>,
}

impl Options {
    pub fn builder(&self) -> Result<GpuBuilder> {
        let mut builder = Gpu::builder();
        if let Some(device) = &self.device {
            builder = builder.device(device);
        }
        if let Some(profile) = self.read_profile()? {
            builder = builder.profile(profile);
        }
        Ok(builder)
    }

    pub fn read_profile(&self) -> Result<Option<Profile>> {
        let read = |path: &Path| read_profile(path).with_context(|| path.display().to_string());
        self.profile.as_deref().map(read).transpose()
    }

    pub fn open(&self) -> Result<Gpu> {
        Ok(self.builder()?.build()?)
    }
}

fn read_profile(path: &Path) -> Result<Profile> {
    let bytes = input::read_text(path, MAX_PROFILE_BYTES)?;
    let profile: Profile = String::from_utf8_lossy(&bytes).parse()?;
    for entry in profile.entries().filter(|entry| entry.is_stale()) {
        warn(format_args!(
            "{}: `{entry}` is for an unknown class or other kernels, and is not used",
            path.display()
        ));
    }
    Ok(profile)
}
