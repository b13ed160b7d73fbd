//! Stand-ins for families of GPUs, on which operations can be built but not run.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use rspirv::binary::Assemble;
use rspirv::spirv;
use vkprim::{Gpu, testing};

use crate::probe::{self, Footprint};

#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub name: &'static str,
    pub invocations: u32,
    pub shared_kib: u32,
    /// The least and the most that a pipeline may get.
    pub lanes: [u32; 2],
    pub emulated: bool,
    pub binding_bytes: u64,
}

const fn family(name: &'static str, invocations: u32, shared_kib: u32, lanes: [u32; 2]) -> Family {
    Family { name, invocations, shared_kib, lanes, emulated: false, binding_bytes: u32::MAX as u64 }
}

impl Family {
    const fn binding_mib(self, mib: u64) -> Self {
        Self { binding_bytes: mib << 20, ..self }
    }
}

/// Typical limits. Where the host enables subgroup size control, the range of lanes is one size.
pub const FAMILIES: [Family; 14] = [
    family("NVIDIA", 1024, 48, [32, 32]),
    family("AMD RDNA on Windows", 1024, 32, [32, 64]),
    family("AMD RDNA, size control", 1024, 64, [32, 32]),
    family("AMD GCN", 1024, 64, [64, 64]),
    family("AMD GCN on Windows", 1024, 32, [64, 64]),
    family("Intel on Windows", 1024, 32, [8, 32]).binding_mib(1024),
    family("Intel Gen9", 896, 64, [8, 32]),
    family("Intel Gen9, size control", 896, 64, [16, 16]),
    family("Apple", 1024, 32, [32, 32]),
    family("Mali Valhall", 512, 32, [16, 16]),
    family("Mali Bifrost", 384, 32, [4, 4]),
    Family { emulated: true, ..family("Adreno", 1024, 32, [32, 32]).binding_mib(128) },
    family("Adreno's own subgroups", 1024, 32, [64, 128]).binding_mib(128),
    family("the least that Vulkan allows", 128, 16, [4, 4]).binding_mib(128),
];

/// Two on each of its multiprocessors.
pub const H200_WIDE_WORKGROUPS: u32 = 2 * 132;

/// A device with a family's limits. A kernel that exceeds them fails to build.
pub struct StandIn {
    pub gpu: Gpu,
    built: Arc<Mutex<Vec<(&'static str, Footprint)>>>,
}

impl StandIn {
    pub fn new(gpu: &Gpu, family: Family) -> Result<Self> {
        let gpu = testing::with_limits(gpu, |limits| {
            limits.max_invocations = family.invocations;
            limits.shared_bytes = family.shared_kib << 10;
            [limits.min_lanes, limits.max_lanes] = family.lanes;
            limits.emulated_subgroups = family.emulated;
            limits.ordered_atomics = family.name == "NVIDIA";
            limits.wide_workgroups = if family.name == "NVIDIA" { H200_WIDE_WORKGROUPS } else { 0 };
            (limits.invocation_registers, limits.workgroup_registers) = match family.name {
                "Apple" => (Some(128), None),
                name if name.starts_with("Adreno") => (Some(192), Some(48 << 10)),
                _ => (None, None),
            };
            limits.max_binding_bytes = family.binding_bytes;
            limits.loop_budget = None;
        })?;
        let (limits, empty) = (*gpu.device().limits(), empty_kernel()?);
        let built = Arc::<Mutex<Vec<_>>>::default();
        let list = built.clone();
        // The real device may be too small for the kernel, so it gets an empty one.
        let inspect = move |kernel: &testing::KernelView| {
            let footprint = probe::check_limits(kernel, &limits)?;
            list.lock().unwrap_or_else(PoisonError::into_inner).push((kernel.name, footprint));
            Ok(Some(empty.clone()))
        };
        let gpu = testing::with_hooks(&gpu, |hooks| hooks.inspector = Some(Arc::new(inspect)));
        Ok(Self { gpu, built })
    }

    /// The kernels built since the last call.
    pub fn take(&self) -> Vec<(&'static str, Footprint)> {
        std::mem::take(&mut self.built.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn empty_kernel() -> Result<Vec<u32>> {
    let mut module = rspirv::dr::Builder::new();
    module.set_version(1, 0);
    module.capability(spirv::Capability::Shader);
    module.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let void = module.type_void();
    let signature = module.type_function(void, []);
    let main = module.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    module.begin_block(None)?;
    module.ret()?;
    module.end_function()?;
    module.entry_point(spirv::ExecutionModel::GLCompute, main, "main", []);
    module.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(module.module().assemble())
}
