//! `vkprim devices`

use std::io::{Write, stdout};

use anyhow::Result;
use vkprim::Gpu;

use crate::device::Options;

pub fn run(options: &Options) -> Result<()> {
    let (chosen, builder) = (options.open()?, options.builder()?);
    for (index, info) in Gpu::devices()?.iter().enumerate() {
        let (major, minor) = info.api_version;
        let kind = if info.software { ", runs on the CPU" } else { "" };
        let mark = if info == chosen.device().info() { " (selected)" } else { "" };
        let mut out = stdout();
        writeln!(
            out,
            "{index}: {}{mark}\n   {}, Vulkan {major}.{minor}{kind}",
            info.name, info.driver
        )?;
        match builder.clone().device(&index.to_string()).build() {
            Ok(gpu) => describe(&mut out, &gpu)?,
            Err(error) => writeln!(out, "   cannot be opened: {error}")?,
        }
    }
    Ok(())
}

fn describe(out: &mut impl Write, gpu: &Gpu) -> Result<()> {
    let limits = gpu.device().limits();
    let lanes = match (limits.min_lanes, limits.max_lanes) {
        (min, _) if limits.emulated_subgroups => format!("{min} emulated"),
        (min, max) if min == max => min.to_string(),
        (min, max) => format!("{min} to {max}"),
    };
    writeln!(
        out,
        "   {lanes} lanes, {} invocations, {} KiB of shared memory, bindings up to {} MiB\n   features: {:?}",
        limits.max_invocations,
        limits.shared_bytes >> 10,
        limits.max_binding_bytes >> 20,
        gpu.device().features()
    )?;
    Ok(())
}
