//! The `vkprim` command line.

mod commands;
mod device;
mod npy;
mod output;
mod report;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

/// Try, check, benchmark and tune vkprim's GPU primitives on a Vulkan driver.
///
/// Arrays are NumPy .npy files.
#[derive(Parser)]
#[command(name = "vkprim", version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    device: device::Options,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let Err(error) = cli.command.run(&cli.device) else { return ExitCode::SUCCESS };
    // A reader such as `head` that has seen enough needs no message.
    if error.downcast_ref::<std::io::Error>().is_none_or(|e| e.kind() != ErrorKind::BrokenPipe) {
        let _ = writeln!(std::io::stderr(), "vkprim: {error:#}");
    }
    ExitCode::FAILURE
}
