//! An ordinary vulkano device, under the validation layer.

use std::sync::Arc;

use anyhow::{Context, Result};
use vulkano::VulkanLibrary;
use vulkano::device::{Device, DeviceCreateInfo, Queue, QueueCreateInfo, QueueFlags};
use vulkano::instance::debug::{
    DebugUtilsMessageType, DebugUtilsMessenger, DebugUtilsMessengerCallback,
    DebugUtilsMessengerCreateInfo, ValidationFeatureEnable,
};
use vulkano::instance::{Instance, InstanceCreateInfo, InstanceExtensions};

/// Any message of the layer ends the program, for as long as the messenger lives.
pub fn instance() -> Result<(Arc<Instance>, DebugUtilsMessenger)> {
    let info = InstanceCreateInfo {
        enabled_layers: vec!["VK_LAYER_KHRONOS_validation".into()],
        enabled_extensions: InstanceExtensions {
            ext_debug_utils: true,
            ext_validation_features: true,
            ..Default::default()
        },
        enabled_validation_features: vec![ValidationFeatureEnable::SynchronizationValidation],
        ..Default::default()
    };
    let instance = Instance::new(VulkanLibrary::new()?, info)?;
    // SAFETY: it makes no Vulkan call.
    let report = unsafe {
        DebugUtilsMessengerCallback::new(|_, _, data| {
            eprintln!("validation: {}", data.message);
            std::process::abort();
        })
    };
    let listen = DebugUtilsMessengerCreateInfo {
        message_type: DebugUtilsMessageType::VALIDATION,
        ..DebugUtilsMessengerCreateInfo::user_callback(report)
    };
    Ok((instance.clone(), DebugUtilsMessenger::new(instance, listen)?))
}

pub fn compute_queue(instance: &Arc<Instance>) -> Result<Arc<Queue>> {
    let physical = instance.enumerate_physical_devices()?.next().context("no Vulkan device")?;
    let mut families = physical.queue_family_properties().iter();
    let family = families.position(|family| family.queue_flags.contains(QueueFlags::COMPUTE));
    let queue_family_index = family.context("no compute queue")? as u32;
    let queue_create_infos = vec![QueueCreateInfo { queue_family_index, ..Default::default() }];
    let (_, mut queues) =
        Device::new(physical, DeviceCreateInfo { queue_create_infos, ..Default::default() })?;
    queues.next().context("no queue")
}
