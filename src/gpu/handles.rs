//! A `Gpu`'s Vulkan objects, for making pipelines and samplers of one's own.

use super::open::Gpu;
use crate::device::{GetInstanceProcAddr, RawDevice, RawInstance, RawPhysicalDevice};

/// The Vulkan 1.1 device behind a [`Gpu`]. Destroy what you make from it before the last clone of
/// the `Gpu` is dropped.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Handles {
    /// The loader's `vkGetInstanceProcAddr`.
    pub get_instance_proc_addr: GetInstanceProcAddr,
    /// The instance.
    pub instance: RawInstance,
    /// The physical device.
    pub physical_device: RawPhysicalDevice,
    /// The device.
    pub device: RawDevice,
}

impl Gpu {
    /// Its Vulkan objects, to go with [`Job::command_buffer`](crate::Job::command_buffer).
    pub fn handles(&self) -> Handles {
        let instance = &self.context.instance;
        let loader = instance.entry.static_fn().get_instance_proc_addr;
        Handles {
            // SAFETY: the types differ only in spelling `VkInstance` as a pointer or ash's wrapper.
            get_instance_proc_addr: unsafe {
                std::mem::transmute::<ash::vk::PFN_vkGetInstanceProcAddr, GetInstanceProcAddr>(
                    loader,
                )
            },
            instance: RawInstance(instance.vk.handle()),
            physical_device: RawPhysicalDevice(self.context.adapter.physical),
            device: RawDevice(self.context.vk.handle()),
        }
    }

    /// The device of [`Gpu::handles`], with its functions loaded.
    #[cfg(feature = "ash-0_38")]
    pub fn ash_device(&self) -> &ash::Device {
        &self.context.vk
    }
}
