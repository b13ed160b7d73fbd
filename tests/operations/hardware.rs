//! The default tuning on the limits of hardware GPUs, and through AMD's shader compiler.

use std::process::Command;

use vkprim::{Device, Gpu, Kernel, Profile, ProfileEntry, testing};
use vkprim_cases::drivers::{Driver, in_child};
use vkprim_suite::hardware::families::{FAMILIES, StandIn};
use vkprim_suite::hardware::{Entry, Needs, catalog, compiled};
use vkprim_suite::kernels::bandwidth;

/// The kernels that touch every element.
const BULK: [&str; 8] = [
    "sweep",
    "histogram",
    "scan_sweep",
    "scan_tiles",
    "reduce_tiles",
    "select",
    "bincount_accumulate",
    "fft_pass",
];

#[test]
fn defaults_fit_and_fill_every_family_of_gpus() {
    let (gpu, mut seen) = (Gpu::new().unwrap(), std::collections::BTreeSet::new());
    for family in FAMILIES {
        let stand_in = StandIn::new(&gpu, family).unwrap();
        for entry in catalog() {
            let what = format!("{} on {}", entry.name, family.name);
            let build = |len| (entry.build)(stand_in.gpu.device(), len).expect(&what);
            // The widest element has 16 bytes, and Bluestein's scratch nearly three for each point.
            let len = (1 << 24).min(family.binding_bytes / 64);
            build(len);
            for (kernel, footprint) in stand_in.take().into_iter().filter(|k| BULK.contains(&k.0)) {
                // Two subgroups, so that one computes while the other waits for memory.
                let least = (2 * family.lanes[0]).clamp(32, 64);
                assert!(footprint.invocations >= least, "{what}: {kernel} has {footprint:?}");
                seen.insert(kernel);
            }
            let is_large =
                ["NVIDIA", "AMD", "Apple"].iter().any(|maker| family.name.starts_with(maker));
            if entry.name == "sort/depth-range" && is_large {
                assert_eq!(build(1 << 23).cost.data_bytes, 9 * (4 << 23), "{what}");
                stand_in.take();
            }
            if ["sort/keys", "sort/pairs", "sort/grade"].contains(&&*entry.name) {
                assert_eq!(build(2048).cost.dispatches, 1, "{what}");
                assert_eq!(build(len).cost.dispatches, 6, "{what}");
                stand_in.take();
            }
        }
    }
    assert_eq!(seen.len(), BULK.len(), "{seen:?}");
}

#[test]
fn traffic_and_scratch_grow_no_faster_than_the_length() {
    let stand_in = StandIn::new(&Gpu::new().unwrap(), FAMILIES[0]).unwrap();
    let mut failures = Vec::new();
    for entry in catalog() {
        let [short, long] =
            [1 << 21, 1 << 25].map(|len| (entry.build)(stand_in.gpu.device(), len).unwrap());
        let what = format!("{}: {short:?}, then {long:?}", entry.name);
        // Tiles and batch items fill the shorter length a little less well.
        let (factor, more) = extra_growth(&entry.name);
        let most = 16.6 * factor;
        let bytes = |cost: vkprim::Cost| (cost.data_bytes + cost.status_bytes) as f64;
        let holds = bytes(long.cost) <= most * bytes(short.cost)
            && long.scratch_bytes as f64 <= most * short.scratch_bytes as f64
            && long.cost.dispatches <= short.cost.dispatches + more;
        failures.extend((!holds).then_some(what));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// What 16 times the length may add: a factor on the bytes, and dispatches.
fn extra_growth(entry: &str) -> (f64, u32) {
    match entry {
        // A longer grade has wider indices, and so packs a trip fewer and keeps a copy more.
        "sort/grade" | "sort/depth-range" | "top-k/segments" | "computed/cull-and-grade" => {
            (1.5, 0)
        }
        // Four rounds more, of two dispatches each.
        "sort/merging" => (1.5, 8),
        // Four steps more for each needle.
        "search/f32" => (1.2, 0),
        // Its few indices outgrow the sort by one workgroup, and take a stretch more.
        "bincount/rows-of-768" => (1.0, 2),
        // One step more, in which tiles keep their best.
        "top-k/f32" | "top-k/u64" => (1.0, 1),
        // Sums in input order cut a long run into stretches, for the watchdog's sake.
        _ if entry.contains("InputOrder") => (1.0, 60),
        // Two levels more.
        _ if entry.starts_with("pyramid/") => (1.0, 1),
        _ => (1.0, 0),
    }
}

/// RADV compiles for `chip` without the hardware.
fn keeps_its_data_in_registers(test: &str, chip: &'static str) {
    let select = |child: &mut Command| Driver::Amd(chip).select(child).map(drop);
    in_child(test, select, check_for_spills).unwrap();
}

fn check_for_spills() -> anyhow::Result<()> {
    let gpu = testing::with_statistics(Gpu::builder()).build()?;
    // The other way of ranking is the default elsewhere.
    let atomics = Profile::new().with(ProfileEntry::new("sort").set("ranking", "atomics"));
    let sorts = catalog().into_iter().filter(|entry| entry.name.starts_with("sort/")).collect();
    for (gpu, entries) in [(&gpu, catalog()), (&gpu.with_profile(atomics)?, sorts)] {
        let spilling = spilling(gpu, &entries);
        assert!(spilling.is_empty(), "{spilling:#?}");
    }
    let control = Entry { name: "control".into(), build: Box::new(build_a_copy_that_spills) };
    assert_eq!(spilling(&gpu, &[control]).len(), 1, "spills are not seen");
    Ok(())
}

fn spilling(gpu: &Gpu, entries: &[Entry]) -> Vec<compiled::Kernel> {
    let all = compiled::compile(gpu, entries);
    assert!(all.left_out.is_empty() && all.failures.is_empty(), "{all:?}");
    all.kernels.into_iter().filter(|kernel| kernel.uses_memory().expect("no statistics")).collect()
}

/// It holds 1,024 words an invocation, and AMD's GPUs have 256 registers.
fn build_a_copy_that_spills(device: &Device, _len: u64) -> vkprim::Result<Needs> {
    let spec = bandwidth::Spec { workgroup: 64, rows: 256, copy: true };
    // SAFETY: it is never dispatched.
    unsafe { Kernel::new(device, bandwidth::shader(device, bandwidth::Variant {}, spec)?) }?;
    Ok(Needs { cost: Default::default(), scratch_bytes: 0 })
}

#[test]
fn no_kernel_spills_on_rdna2() {
    keeps_its_data_in_registers("hardware::no_kernel_spills_on_rdna2", "navi21");
}

/// The compilers for Apple's GPUs and for Adreno cannot run here. AMD's stands in for them: it tells
/// how many registers a kernel needs before its scheduler spends more.
#[test]
fn crowded_fft_passes_fit_few_registers() {
    let select = |child: &mut Command| Driver::Amd("navi21").select(child).map(drop);
    in_child("hardware::crowded_fft_passes_fit_few_registers", select, check_fft_registers)
        .unwrap();
}

fn check_fft_registers() -> anyhow::Result<()> {
    const APPLE_REGISTERS: u32 = 128;
    let gpu = testing::with_statistics(Gpu::builder()).build()?;
    let most_needed = |invocation_registers, len: u64| {
        let gpu = testing::with_limits(&gpu, |limits| {
            limits.shared_bytes = 32 << 10;
            limits.invocation_registers = invocation_registers;
        })?;
        let name = format!("fft/complex/[{len}]");
        let entry = catalog().into_iter().find(|entry| entry.name == name).expect(&name);
        let kernels = compiled::kernels_of(&gpu, &entry)?;
        let needed = kernels.iter().map(|kernel| kernel.statistics["Pre-Sched VGPRs"] as u32);
        anyhow::Ok(needed.max().expect("no kernels"))
    };
    for len in [31, 3313, 3844] {
        let needed = most_needed(Some(APPLE_REGISTERS), len)?;
        // Those compilers need a few more than this one.
        assert!(needed <= APPLE_REGISTERS - 16, "length {len} needs {needed} registers");
    }
    assert!(most_needed(None, 31)? > APPLE_REGISTERS, "the need for registers is not seen");
    Ok(())
}

#[test]
#[ignore = "long: .ci/run runs it"]
fn no_kernel_spills_on_gcn5() {
    keeps_its_data_in_registers("hardware::no_kernel_spills_on_gcn5", "vega10");
}
