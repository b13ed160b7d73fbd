//! Vulkan's own types, which the header takes from `vulkan_core.h`.
#![expect(missing_docs, non_camel_case_types)]

use std::ffi::c_void;

pub type VkBool32 = u32;
pub type VkBuffer = u64;
pub type VkBufferUsageFlags = u32;
pub type VkCommandBuffer = *mut c_void;
pub type VkDevice = *mut c_void;
pub type VkDeviceAddress = u64;
pub type VkDeviceSize = u64;
pub type VkFormat = i32;
pub type VkImageLayout = i32;
pub type VkImageView = u64;
pub type VkInstance = *mut c_void;
pub type VkPhysicalDevice = *mut c_void;
pub type VkPipelineCache = u64;
pub type PFN_vkGetInstanceProcAddr = Option<vkprim::GetInstanceProcAddr>;
