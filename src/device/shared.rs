//! What all clones of a device, and everything that is made from them, have in common.

use ash::vk;

use super::features::Features;
use super::lease::{Leases, Share};
use super::limits::{DeviceInfo, FloatControls};

pub(crate) struct Core {
    pub vk: ash::Device,
    /// Whether it is only a description, so that `vk` has no functions.
    pub is_detached: bool,
    pub push_descriptor: Option<ash::khr::push_descriptor::Device>,
    pub debug_utils: Option<ash::ext::debug_utils::Device>,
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
