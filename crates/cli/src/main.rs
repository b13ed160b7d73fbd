//! The `vkprim` command line.

// The printing macros panic on a stream that is full or closed.
#![deny(clippy::print_stderr, clippy::print_stdout)]

mod commands;
mod device;
mod input;
mod npy;
mod output;
mod report;
mod survey;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Try, check, benchmark and tune vkprim's GPU primitives on a Vulkan driver.
///
/// Arrays are NumPy .npy files. A file named - is standard input or output.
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
    let outcome = output::clean_up_on_signals().map_err(anyhow::Error::from);
    let Err(error) = outcome.and_then(|()| cli.command.run(&cli.device)) else {
        return ExitCode::SUCCESS;
    };
    // A reader such as `head` that has seen enough needs no message.
    if error.downcast_ref::<std::io::Error>().is_none_or(|e| e.kind() != ErrorKind::BrokenPipe) {
        output::warn(format_args!("{error:#}"));
    }
    ExitCode::FAILURE
}
