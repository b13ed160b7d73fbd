//! One module per command.

mod bench;
mod devices;
mod fft;
mod selftest;
mod sort;
mod tune;

use anyhow::Result;

use crate::device::Options;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Vulkan devices and their limits
    Devices,
    /// Check the operations against their CPU twins on this driver
    Selftest(selftest::Args),
    /// Time the operations
    Bench(bench::Args),
    /// Search for the fastest tuning, and write it as a profile
    Tune(tune::Args),
    /// Sort keys along the last axis, stably, with or without values
    Sort(sort::SortArgs),
    /// Write the permutation that sorts keys along the last axis (a stable argsort)
    Grade(sort::GradeArgs),
    /// Fourier transform along the last axis, or others
    Fft(fft::Args),
}

impl Command {
    pub fn run(self, device: &Options) -> Result<()> {
        match self {
            Self::Devices => devices::run(device),
            Self::Selftest(args) => selftest::run(&args, device),
            Self::Bench(args) => bench::run(&args, device),
            Self::Fft(args) => fft::run(&args, device),
            Self::Tune(args) => tune::run(&args, device),
            Self::Sort(args) => sort::sort(&args, device),
            Self::Grade(args) => sort::grade(&args, device),
        }
    }
}
