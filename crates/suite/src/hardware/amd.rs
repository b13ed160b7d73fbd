//! Compiles the catalog for AMD GPUs. RADV does that without the hardware, and prints what each
//! kernel takes.

use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use vkprim::{Gpu, Profile, ProfileEntry, Sort, testing};

use super::catalog;
use crate::drivers::{Driver, in_child};

/// An operation that is tuned to spill, which shows that spills are seen.
pub const CONTROL: &str = "a sort with too many keys for the registers";
const OPERATION: &str = "operation: ";
const KERNEL: &str = "kernel: ";

/// What the compiler made of one kernel.
#[derive(Clone, Debug)]
pub struct Compiled {
    pub operation: String,
    pub kernel: String,
    /// What the code needs. The scheduler then spends more, as far as that costs no occupancy.
    pub registers: u32,
    pub spilled_registers: u32,
    /// Of private arrays that did not become registers, and of spills.
    pub scratch_bytes: u32,
    pub shared_bytes: u32,
    pub instructions: u32,
}

/// The body of the test with the path `test`, for a chip such as `navi21`. None in the child.
pub fn compile(test: &str, chip: &'static str) -> Result<Option<Vec<Compiled>>> {
    let select = |child: &mut Command| Driver::Amd(chip).select(child).map(drop);
    in_child(test, select, build_all)?.map(|log| parse(&log)).transpose()
}

fn build_all() -> Result<()> {
    let announce = |kernel: &testing::KernelView| {
        eprintln!("{KERNEL}{}", kernel.name);
        Ok(None)
    };
    let gpu = testing::with_hooks(&Gpu::new()?, |hooks| hooks.inspector = Some(Arc::new(announce)));
    // The other way of ranking is the default elsewhere.
    let atomics = Profile::new().with(ProfileEntry::new("sort").set("ranking", "atomics"));
    let ranking_by_atomics = gpu.with_profile(atomics)?;
    for entry in catalog() {
        if entry.name.starts_with("sort/") {
            eprintln!("{OPERATION}{} by atomics", entry.name);
            (entry.build)(ranking_by_atomics.device(), 1 << 24)?;
        }
        for len in [2048, 1 << 24] {
            eprintln!("{OPERATION}{} of {len}", entry.name);
            (entry.build)(gpu.device(), len).with_context(|| entry.name.clone())?;
        }
    }
    let huge_tile = ProfileEntry::new("sort").set("workgroup", 64).set("keys", 99);
    let gpu = gpu.with_profile(Profile::new().with(huge_tile))?;
    eprintln!("{OPERATION}{CONTROL}");
    Sort::keys::<u32>().values::<u64>().max_len(1 << 20).build(gpu.device())?;
    Ok(())
}

/// A kernel that was compiled before has no statistics, and is left out.
fn parse(log: &str) -> Result<Vec<Compiled>> {
    let mut all = Vec::new();
    for operation in log.split(OPERATION).skip(1) {
        for kernel in operation.split(KERNEL).filter(|text| text.contains("SHADER STATS")) {
            let name = |text: &str| text.lines().next().unwrap_or_default().to_owned();
            let number = |label: &str| {
                let value =
                    kernel.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": "));
                value
                    .and_then(|value| value.parse().ok())
                    .with_context(|| format!("no {label} in {kernel}"))
            };
            all.push(Compiled {
                operation: name(operation),
                kernel: name(kernel),
                registers: number("Pre-Sched VGPRs")?,
                spilled_registers: number("Spilled VGPRs")?,
                scratch_bytes: number("Scratch size")?,
                shared_bytes: number("LDS size")?,
                instructions: number("Instructions")?,
            });
        }
    }
    ensure!(!all.is_empty(), "RADV printed no statistics: {log}");
    Ok(all)
}
