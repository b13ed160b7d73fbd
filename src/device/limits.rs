//! What a physical device is and can do, with known driver faults folded in.

use std::ffi::CStr;

use ash::vk;

use super::error::{Result, ensure, failed};
use super::features::Features;
use super::moltenvk::MoltenVk;

const INTEL: u32 = 0x8086;
const AMD: u32 = 0x1002;
const APPLE: u32 = 0x106B;
const NVIDIA: u32 = 0x10DE;
const QUALCOMM: u32 = 0x5143;
/// The width of emulated subgroups where the driver's own cannot be used.
const EMULATED_LANES: u32 = 32;

/// Names a device and its driver.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// The device's name.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// The PCI or Khronos vendor id.
    pub vendor_id: u32,
    /// Tells it from every other device of the machine. CUDA knows it by the same.
    pub uuid: [u8; 16],
    /// The device's Vulkan version: major, minor.
    pub api_version: (u32, u32),
    /// Whether it runs on the CPU. Its timings then say nothing about a GPU.
    pub software: bool,
}

/// The limits that vkprim's kernels keep to on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Invocations in a one-dimensional workgroup.
    pub max_invocations: u32,
    /// Shared memory of a workgroup.
    pub shared_bytes: u32,
    /// Workgroups along any one dimension of a dispatch.
    pub max_workgroups: u32,
    /// Workgroups along x, where many devices allow more.
    pub max_workgroups_x: u32,
    /// The largest storage binding.
    pub max_binding_bytes: u64,
    /// The alignment of a storage binding's offset.
    pub offset_alignment: u64,
    /// The storage images that one kernel may bind.
    pub max_storage_images: u32,
    /// The fewest lanes that a subgroup may have in a kernel.
    pub min_lanes: u32,
    /// The most lanes that a subgroup may have in a kernel.
    pub max_lanes: u32,
    /// Whether subgroup operations go through shared memory in place of the driver's own.
    pub emulated_subgroups: bool,
    /// The loop rounds that one invocation may run in all, on drivers that cut loops short.
    pub loop_budget: Option<u32>,
    /// Whether shared atomics have been seen to serve lanes in order on this maker's GPUs. It only
    /// picks a default: Vulkan promises no order, so kernels check what they get.
    pub ordered_atomics: bool,
    /// How many workgroups of 512 invocations fill the device, where it says that each of its
    /// multiprocessors holds two; otherwise 0. It only picks a default.
    pub wide_workgroups: u32,
    /// The 32-bit registers of an invocation, on GPUs that are known to have few. It only picks a
    /// default.
    pub invocation_registers: Option<u32>,
    /// Those that a workgroup's invocations share, where that leaves the invocations of a large one
    /// far fewer. It only picks a default.
    pub workgroup_registers: Option<u32>,
}

/// Everything read from a physical device.
pub(crate) struct Survey {
    pub info: DeviceInfo,
    pub limits: Limits,
    /// The subgroup size to require of pipelines, where the host enabled that.
    pub required_lanes: Option<u32>,
    pub storage_bindings: u32,
    pub host_memory: HostMemory,
    pub float_controls: FloatControls,
    /// Whether it takes bindings to be different memory, whatever a shader says. MoltenVK does.
    pub ignores_aliased: bool,
    /// Whether timestamps, if it has any, can time the commands between them.
    #[cfg_attr(not(feature = "standalone"), expect(dead_code))]
    pub timestamps_work: bool,
}

/// The memory types that the host can write with no flush, each as its bit.
#[derive(Clone, Copy, Default)]
pub(crate) struct HostMemory {
    /// Those that are the device's own, which kernels read faster.
    pub on_device: u32,
    pub on_host: u32,
}

impl HostMemory {
    fn of(memory: &vk::PhysicalDeviceMemoryProperties) -> Self {
        use vk::MemoryPropertyFlags as Flags;
        let mut this = Self::default();
        for (index, ty) in memory.memory_types_as_slice().iter().enumerate() {
            let flags = ty.property_flags;
            // Those of AMD's that no cache holds need a feature.
            if flags.contains(Flags::HOST_VISIBLE | Flags::HOST_COHERENT)
                && !flags.contains(Flags::DEVICE_COHERENT_AMD)
            {
                let is_own = flags.contains(Flags::DEVICE_LOCAL);
                *(if is_own { &mut this.on_device } else { &mut this.on_host }) |= 1 << index;
            }
        }
        this
    }
}

/// What vkprim's own kernels can ask of a driver's float arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FloatControls {
    /// The sum of the widths, 32 and 64, that can have `SignedZeroInfNanPreserve`.
    pub preserved_widths: u32,
    /// Whether that mode also keeps every operation in its order, while `precise` turns each into a
    /// call that is not optimised. That is so on MoltenVK.
    pub replace_precise: bool,
}

/// The names of a device's extensions.
pub(crate) struct Extensions(Vec<vk::ExtensionProperties>);

impl Extensions {
    /// # Safety
    /// `physical` belongs to `instance`.
    pub unsafe fn of(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<Self> {
        let list = unsafe { instance.enumerate_device_extension_properties(physical) };
        Ok(Self(list.map_err(failed("vkEnumerateDeviceExtensionProperties"))?))
    }

    pub fn has(&self, name: &CStr) -> bool {
        self.0.iter().any(|e| e.extension_name_as_c_str() == Ok(name))
    }
}

/// # Safety
/// `physical` belongs to `instance`, which has `instance_version` of Vulkan, at least 1.1.
pub(crate) unsafe fn survey(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    instance_version: (u32, u32),
    features: Features,
) -> Result<Survey> {
    let core = unsafe { instance.get_physical_device_properties(physical) };
    let name = text(core.device_name_as_c_str().ok());
    let api_version =
        (vk::api_version_major(core.api_version), vk::api_version_minor(core.api_version));
    ensure!(api_version >= (1, 1), Unsupported, "{name} has Vulkan 1.0; vkprim needs 1.1");

    let extensions = unsafe { Extensions::of(instance, physical) }?;
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut sizes = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut multiprocessors = vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV::default();
    let mut identity = vk::PhysicalDeviceIDProperties::default();
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut query =
        vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups).push_next(&mut identity);
    let floats_are_named = features.contains(Features::FLOAT_CONTROLS)
        && extensions.has(ash::khr::shader_float_controls::NAME);
    if floats_are_named || instance_version.min(api_version) >= (1, 2) {
        query = query.push_next(&mut floats);
    }
    if extensions.has(ash::ext::subgroup_size_control::NAME) {
        query = query.push_next(&mut sizes);
    }
    if extensions.has(ash::khr::driver_properties::NAME) {
        query = query.push_next(&mut driver);
    }
    if extensions.has(ash::nv::shader_sm_builtins::NAME) {
        query = query.push_next(&mut multiprocessors);
    }
    unsafe { instance.get_physical_device_properties2(physical, &mut query) };

    let moltenvk = (driver.driver_id == vk::DriverId::MOLTENVK)
        .then(|| MoltenVk::new(&name, &text(driver.driver_info_as_c_str().ok())))
        .transpose()?;
    let lavapipe = driver.driver_id == vk::DriverId::MESA_LLVMPIPE;
    let (min_lanes, max_lanes) = lane_range(core.vendor_id, lavapipe, &subgroups, &sizes);
    let (invocation_registers, workgroup_registers) = registers(core.vendor_id, driver.driver_id);
    let [x, y, z] = core.limits.max_compute_work_group_count;
    let mut limits = Limits {
        max_invocations: (core.limits.max_compute_work_group_invocations)
            .min(core.limits.max_compute_work_group_size[0]),
        shared_bytes: core.limits.max_compute_shared_memory_size,
        max_workgroups: x.min(y).min(z).min(u16::MAX.into()),
        max_workgroups_x: x,
        max_binding_bytes: core.limits.max_storage_buffer_range.into(),
        offset_alignment: core.limits.min_storage_buffer_offset_alignment.max(4),
        max_storage_images: core.limits.max_per_stage_descriptor_storage_images,
        min_lanes,
        max_lanes,
        emulated_subgroups: false,
        // Lavapipe 22 ends loops silently after this many rounds, and reports no usable version.
        loop_budget: (lavapipe && vk::api_version_major(core.driver_version) < 25)
            .then_some(65_535),
        ordered_atomics: core.vendor_id == NVIDIA,
        wide_workgroups: wide_workgroups(&multiprocessors),
        invocation_registers,
        workgroup_registers,
    };
    let mut required_lanes = None;
    if !subgroups_work(core.vendor_id, moltenvk.is_some(), &subgroups) || min_lanes < 4 {
        limits = limits.emulating(EMULATED_LANES);
    } else if features.contains(Features::SUBGROUP_SIZE_CONTROL)
        && sizes.required_subgroup_size_stages.contains(vk::ShaderStageFlags::COMPUTE)
        && min_lanes == sizes.min_subgroup_size
    {
        // At 32 lanes most Intel GPUs have too few registers for a tile's keys and values.
        let preferred = if core.vendor_id == INTEL { 16 } else { 32 };
        let lanes = max_lanes.min(preferred).max(min_lanes);
        let most = sizes.max_compute_workgroup_subgroups.saturating_mul(lanes);
        (limits.min_lanes, limits.max_lanes) = (lanes, lanes);
        limits.max_invocations = limits.max_invocations.min(most);
        required_lanes = Some(lanes);
    }

    let driver =
        [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()].map(|s| text(s.ok()));
    let info = DeviceInfo {
        name,
        driver: driver.join(" ").trim().to_owned(),
        vendor_id: core.vendor_id,
        uuid: identity.device_uuid,
        api_version,
        software: core.device_type == vk::PhysicalDeviceType::CPU,
    };
    let storage_bindings = core.limits.max_per_stage_descriptor_storage_buffers;
    Ok(Survey {
        info,
        limits,
        required_lanes,
        storage_bindings,
        host_memory: HostMemory::of(&unsafe {
            instance.get_physical_device_memory_properties(physical)
        }),
        float_controls: FloatControls::of(&floats, moltenvk.as_ref()),
        ignores_aliased: moltenvk.is_some(),
        timestamps_work: moltenvk.is_none_or(|moltenvk| moltenvk.timestamps_work()),
    })
}

impl FloatControls {
    fn of(floats: &vk::PhysicalDeviceFloatControlsProperties, moltenvk: Option<&MoltenVk>) -> Self {
        let fast_math = || std::env::var("MVK_CONFIG_FAST_MATH_ENABLED").ok();
        if moltenvk.is_some_and(|moltenvk| !moltenvk.obeys_float_controls(fast_math().as_deref())) {
            return Self::default();
        }
        let narrow = floats.shader_signed_zero_inf_nan_preserve_float32 != 0;
        let wide = floats.shader_signed_zero_inf_nan_preserve_float64 != 0;
        Self {
            preserved_widths: 32 * u32::from(narrow) + 64 * u32::from(wide),
            replace_precise: narrow && moltenvk.is_some(),
        }
    }
}

impl Limits {
    pub(crate) fn emulating(self, lanes: u32) -> Self {
        Self { min_lanes: lanes, max_lanes: lanes, emulated_subgroups: true, ..self }
    }

    /// Whether a kernel that uses subgroups can run in a workgroup of this size.
    pub(crate) fn holds_workgroup(&self, workgroup: u32) -> bool {
        (16..=self.max_invocations).contains(&workgroup) && workgroup.is_multiple_of(self.max_lanes)
    }

    /// The shared memory that the subgroup and scan includes take in a workgroup of this size.
    pub(crate) fn subgroup_shared_bytes(&self, workgroup: u32) -> u32 {
        let exchange = if self.emulated_subgroups { workgroup } else { 0 };
        4 * (exchange + workgroup / self.min_lanes)
    }
}

/// The subgroup sizes that a pipeline may get when none is required of it.
fn lane_range(
    vendor: u32,
    lavapipe: bool,
    subgroups: &vk::PhysicalDeviceSubgroupProperties,
    sizes: &vk::PhysicalDeviceSubgroupSizeControlProperties,
) -> (u32, u32) {
    let stated = subgroups.subgroup_size;
    match (sizes.min_subgroup_size, vendor) {
        // It states whatever vector width it is asked for, and runs at most 16 lanes.
        _ if lavapipe => (stated.min(16), stated),
        // MoltenVK states a least size of 4 as a guess. Apple's GPUs have one width.
        (_, APPLE) => (stated, stated),
        (0, INTEL) => (stated.min(8), stated),
        (0, AMD) => (stated.min(32), stated),
        (0, _) => (stated, stated),
        (min, _) => (min.min(stated), sizes.max_subgroup_size.max(stated)),
    }
}

/// No query gives a multiprocessor's shared memory. Turing's, of 32 warps, has 64 KiB: too little
/// for two of the sort's wide tiles. Later ones have more warps, and 100 KiB or more.
fn wide_workgroups(multiprocessors: &vk::PhysicalDeviceShaderSMBuiltinsPropertiesNV) -> u32 {
    const TURING_WARPS: u32 = 32;
    let holds_two = multiprocessors.shader_warps_per_sm > TURING_WARPS;
    if holds_two { 2 * multiprocessors.shader_sm_count } else { 0 }
}

/// An invocation's and a workgroup's. No query gives them; these are what Mesa's compilers allow on
/// an Apple M1 and an Adreno 740.
fn registers(vendor: u32, driver: vk::DriverId) -> (Option<u32>, Option<u32>) {
    match (vendor, driver) {
        // Mesa's driver for Apple's GPUs gives Mesa's own vendor id.
        (APPLE, _) | (_, vk::DriverId::MESA_AGXV) => (Some(128), None),
        (QUALCOMM, _) => (Some(192), Some(48 << 10)),
        _ => (None, None),
    }
}

fn subgroups_work(
    vendor: u32,
    moltenvk: bool,
    subgroups: &vk::PhysicalDeviceSubgroupProperties,
) -> bool {
    use vk::SubgroupFeatureFlags as Ops;
    let needed = Ops::BASIC | Ops::BALLOT | Ops::ARITHMETIC | Ops::SHUFFLE;
    subgroups.supported_stages.contains(vk::ShaderStageFlags::COMPUTE)
        && subgroups.supported_operations.contains(needed)
        // Ballot-based sorts lose keys on some Adreno drivers, and no list tells which.
        && vendor != QUALCOMM
        // MoltenVK states 32 lanes for AMD GPUs that have 64.
        && !(moltenvk && vendor == AMD)
}

fn text(name: Option<&CStr>) -> String {
    name.map(|name| name.to_string_lossy().into_owned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_on_moltenvk_are_the_subgroups_of_amd_not_trusted() {
        let all = vk::PhysicalDeviceSubgroupProperties::default()
            .supported_stages(vk::ShaderStageFlags::COMPUTE)
            .supported_operations(vk::SubgroupFeatureFlags::from_raw(!0));
        assert!(!subgroups_work(AMD, true, &all));
        assert!(subgroups_work(AMD, false, &all) && subgroups_work(APPLE, true, &all));
    }
}
