//! A device that is only a description. Operations can be built for it, and their commands
//! captured, on a machine with no GPU and no Vulkan.

use ash::vk;

use super::adopted::Device;
use super::error::Result;
use super::features::Features;
use super::lease::Leases;
use super::limits::{DeviceInfo, FloatControls, Limits};
use super::profile::Profile;
use super::shared::Core;

/// What is known of a device that is not there.
#[derive(Clone, Debug)]
pub struct Detached {
    /// What errors call it.
    pub name: String,
    /// What its kernels keep to.
    pub limits: Limits,
    /// The types that its kernels may use. No extension can be among them.
    pub features: Features,
    /// Whether it may take bindings to be different memory, whatever a shader says.
    pub ignores_aliased: bool,
}

impl Detached {
    /// The least that Vulkan 1.1 promises.
    pub const LEAST_LIMITS: Limits = Limits {
        max_invocations: 128,
        shared_bytes: 16 << 10,
        max_workgroups: 65_535,
        max_workgroups_x: 65_535,
        max_binding_bytes: 128 << 20,
        offset_alignment: 256,
        max_storage_images: 4,
        min_lanes: 32,
        max_lanes: 32,
        emulated_subgroups: true,
        loop_budget: None,
        ordered_atomics: false,
        wide_workgroups: 0,
        invocation_registers: None,
        workgroup_registers: None,
    };

    /// A device that compiles no pipeline, and whose recorders write no command.
    pub fn device(self, profile: Profile) -> Result<Device> {
        let info = DeviceInfo {
            driver: self.name.clone(),
            name: self.name,
            vendor_id: 0,
            uuid: [0; 16],
            api_version: (1, 1),
            software: false,
        };
        let core = Core {
            // SAFETY: it has no functions, and `is_detached` keeps any from being called.
            vk: unsafe { ash::Device::load_with(|_| std::ptr::null(), vk::Device::null()) },
            is_detached: true,
            buffer_address: None,
            storage_bindings: super::pipeline::MAX_BUFFERS,
            host_memory: Default::default(),
            push_descriptor: None,
            debug_utils: None,
            pipeline_cache: vk::PipelineCache::null(),
            required_lanes: None,
            float_controls: FloatControls::default(),
            ignores_aliased: self.ignores_aliased,
            leases: Leases::default(),
            info,
            features: self.features,
            _owner: None,
        };
        Device::new(core, self.limits, profile)
    }
}
