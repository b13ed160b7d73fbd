//! The Vulkan device, queue and allocator that a `Gpu` owns.

use std::sync::Mutex;

use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme, Allocator};
use gpu_allocator::{AllocationError, MemoryLocation};

use super::adapter::{Adapter, Extras};
use super::instance::Instance;
use crate::device::{Error, Features, Result, ensure, lock};

/// Fields drop in order: memory, then the device, then the instance.
pub(super) struct Context {
    allocator: Mutex<Allocator>,
    pub queue: Mutex<vk::Queue>,
    pub vk: OwnedDevice,
    pub instance: Instance,
    pub adapter: Adapter,
    /// Whether its buffers have device addresses.
    pub has_addresses: bool,
    max_allocation: u64,
}

pub(super) struct OwnedDevice(ash::Device);

impl Context {
    pub fn new(
        instance: Instance,
        adapter: Adapter,
        wanted: Extras,
        required: &[String],
    ) -> Result<(Self, Extras)> {
        let (device, enabled) = adapter.open(&instance, wanted, required)?;
        let (vk, has_addresses) =
            (OwnedDevice(device), enabled.features.contains(Features::DEVICE_ADDRESS));
        let allocator = Allocator::new(&gpu_allocator::vulkan::AllocatorCreateDesc {
            instance: instance.vk.clone(),
            device: vk.0.clone(),
            physical_device: adapter.physical,
            debug_settings: Default::default(),
            buffer_device_address: has_addresses,
            allocation_sizes: Default::default(),
        });
        let allocator = Mutex::new(allocator.map_err(allocation_failed)?);
        let mut limits = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut limits);
        // SAFETY: the device has Vulkan 1.1, and was made with this queue.
        let queue = unsafe {
            instance.vk.get_physical_device_properties2(adapter.physical, &mut query);
            Mutex::new(vk.get_device_queue(adapter.queue_family, 0))
        };
        let max_allocation = limits.max_memory_allocation_size;
        Ok((
            Self { allocator, queue, vk, instance, adapter, has_addresses, max_allocation },
            enabled,
        ))
    }

    pub fn check_size(&self, bytes: u64) -> Result<()> {
        ensure!(
            bytes <= self.max_allocation,
            LimitExceeded,
            "{bytes} bytes are over the limit of {} for one allocation on {}",
            self.max_allocation,
            self.adapter.info.name
        );
        Ok(())
    }

    /// `linear` is true for buffers and false for images with optimal tiling.
    pub fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<Allocation> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let wanted = AllocationCreateDesc {
            name: "vkprim",
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        lock(&self.allocator).allocate(&wanted).map_err(allocation_failed)
    }

    pub fn free(&self, allocation: Allocation) {
        // It fails only for an allocation of another allocator.
        let _ = lock(&self.allocator).free(allocation);
    }
}

fn allocation_failed(cause: AllocationError) -> Error {
    match cause {
        AllocationError::OutOfMemory => Error::OutOfDeviceMemory,
        other => Error::Unsupported(format!("cannot allocate device memory: {other}")),
    }
}

impl std::ops::Deref for OwnedDevice {
    type Target = ash::Device;
    fn deref(&self) -> &ash::Device {
        &self.0
    }
}

impl Drop for OwnedDevice {
    fn drop(&mut self) {
        // SAFETY: whatever was made from the device holds the context, so is gone by now.
        unsafe { self.0.destroy_device(None) };
    }
}
