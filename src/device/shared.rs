//! What all clones of a device, and everything that is made from them, have in common.

use ash::vk::{self, Handle};

use super::features::Features;
use super::lease::{Leases, Share};
use super::limits::{DeviceInfo, FloatControls, HostMemory};
use super::slice::Bytes;

pub(crate) struct Core {
    pub vk: ash::Device,
    /// Whether it is only a description, so that `vk` has no functions.
    pub is_detached: bool,
    pub push_descriptor: Option<ash::khr::push_descriptor::Device>,
    pub debug_utils: Option<ash::ext::debug_utils::Device>,
    pub buffer_address: Option<vk::PFN_vkGetBufferDeviceAddress>,
    /// The storage buffers that one kernel may bind.
    pub storage_bindings: usize,
    pub host_memory: HostMemory,
    pub pipeline_cache: vk::PipelineCache,
    pub required_lanes: Option<u32>,
    pub float_controls: FloatControls,
    pub ignores_aliased: bool,
    pub leases: Leases,
    pub info: DeviceInfo,
    pub features: Features,
    /// Destroys the Vulkan device, when that is vkprim's own.
    pub _owner: Option<Share>,
}

impl Core {
    /// Of the slice's first byte. Its buffer must be alive, and the host must have enabled addresses.
    pub fn address_of(&self, slice: Bytes) -> u64 {
        let Some(address_of) = self.buffer_address.filter(|_| !slice.buffer.is_null()) else {
            return slice.offset;
        };
        let info = vk::BufferDeviceAddressInfo::default().buffer(slice.buffer);
        // SAFETY: a host that names the feature gives its buffers the usage.
        unsafe { address_of(self.vk.handle(), &info) }.saturating_add(slice.offset)
    }
}
