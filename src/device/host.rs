//! The description of the application's Vulkan device.

use std::ffi::{c_char, c_void};

use ash::vk;

use super::features::Features;
use super::handle::{RawDevice, RawInstance, RawPhysicalDevice, RawPipelineCache};
use super::profile::Profile;

/// The type of `vkGetInstanceProcAddr`.
pub type GetInstanceProcAddr =
    unsafe extern "system" fn(*mut c_void, *const c_char) -> Option<unsafe extern "system" fn()>;

/// The application's device, and what is enabled on it. Vulkan cannot be asked for that.
#[derive(Clone, Debug)]
#[must_use]
pub struct Host {
    pub(super) get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    pub(super) instance: vk::Instance,
    pub(super) physical_device: vk::PhysicalDevice,
    pub(super) device: vk::Device,
    pub(super) api_version: (u32, u32),
    pub(super) features: Features,
    pub(super) pipeline_cache: vk::PipelineCache,
    pub(super) profile: Profile,
}

impl Host {
    /// A Vulkan 1.1 host with no extension or feature enabled.
    pub fn new(
        get_instance_proc_addr: GetInstanceProcAddr,
        instance: impl Into<RawInstance>,
        physical_device: impl Into<RawPhysicalDevice>,
        device: impl Into<RawDevice>,
    ) -> Self {
        // SAFETY: the types differ only in spelling `VkInstance` as a pointer or ash's wrapper.
        let loader = unsafe {
            std::mem::transmute::<GetInstanceProcAddr, vk::PFN_vkGetInstanceProcAddr>(
                get_instance_proc_addr,
            )
        };
        Self::from_handles(loader, instance.into().0, physical_device.into().0, device.into().0)
    }

    /// As [`Host::new`], from ash's objects.
    #[cfg(feature = "ash-0_38")]
    pub fn from_ash(
        entry: &ash::Entry,
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
    ) -> Self {
        let loader = entry.static_fn().get_instance_proc_addr;
        Self::from_handles(loader, instance.handle(), physical_device, device.handle())
    }

    pub(crate) fn from_handles(
        get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
        instance: vk::Instance,
        physical_device: vk::PhysicalDevice,
        device: vk::Device,
    ) -> Self {
        Self {
            get_instance_proc_addr,
            instance,
            physical_device,
            device,
            api_version: (1, 1),
            features: Features::NONE,
            pipeline_cache: vk::PipelineCache::null(),
            profile: Profile::new(),
        }
    }

    /// The `apiVersion` that the instance was created with. From 1.2 on, float kernels use its
    /// float controls.
    pub fn api_version(mut self, major: u32, minor: u32) -> Self {
        self.api_version = (major, minor);
        self
    }

    /// The optional features that are enabled; see [`requirements`](crate::requirements).
    pub fn features(mut self, features: Features) -> Self {
        self.features = features;
        self
    }

    /// A pipeline cache to build with. It must not need external synchronization.
    pub fn pipeline_cache(mut self, cache: impl Into<RawPipelineCache>) -> Self {
        self.pipeline_cache = cache.into().0;
        self
    }

    /// Tuning that takes precedence over the defaults.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }
}
