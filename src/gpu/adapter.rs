//! Listing and choosing physical devices.

use ash::vk;

use super::instance::{Instance, NO_DRIVER};
use super::required::Required;
use crate::device::{
    DeviceInfo, Error, Extensions, Features, Result, ensure, failed, requirements, survey,
};

/// A physical device that has Vulkan 1.1 and a compute queue.
pub(super) struct Adapter {
    pub physical: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub queue_family: u32,
    pub has_graphics: bool,
    pub timestamp_bits: u32,
    pub properties: vk::PhysicalDeviceProperties,
}

/// What can be enabled on a device besides Vulkan 1.1.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub features: Features,
    /// The compiler's statistics of each pipeline.
    pub statistics: bool,
}

/// The usable devices, in the loader's order. Never empty.
pub(super) fn list(instance: &Instance) -> Result<Vec<Adapter>> {
    let vk = &instance.vk;
    // SAFETY: here and below, queries on handles that the instance gave.
    let physicals = match unsafe { vk.enumerate_physical_devices() } {
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        result => result.map_err(failed("vkEnumeratePhysicalDevices"))?,
    };
    let mut reason = NO_DRIVER.to_owned();
    let mut adapters = Vec::new();
    for physical in physicals {
        let families = unsafe { vk.get_physical_device_queue_family_properties(physical) };
        let compute =
            families.iter().zip(0..).find(|f| f.0.queue_flags.contains(vk::QueueFlags::COMPUTE));
        match (unsafe { survey(vk, physical, (1, 1), Features::NONE) }, compute) {
            (Ok(survey), Some((family, queue_family))) => adapters.push(Adapter {
                physical,
                info: survey.info,
                queue_family,
                has_graphics: family.queue_flags.contains(vk::QueueFlags::GRAPHICS),
                timestamp_bits: if survey.timestamps_work {
                    family.timestamp_valid_bits
                } else {
                    0
                },
                properties: unsafe { vk.get_physical_device_properties(physical) },
            }),
            (Ok(survey), None) => reason = format!("{} has no compute queue", survey.info.name),
            (Err(error), _) => reason = error.to_string(),
        }
    }
    ensure!(!adapters.is_empty(), NoDevice, "{reason}");
    Ok(adapters)
}

/// The device with the index or part of a name `wanted`; without one, the likely fastest.
pub(super) fn choose(mut adapters: Vec<Adapter>, wanted: Option<&str>) -> Result<Adapter> {
    use vk::PhysicalDeviceType as Type;
    const BEST_FIRST: [Type; 3] = [Type::DISCRETE_GPU, Type::INTEGRATED_GPU, Type::VIRTUAL_GPU];
    let index = match wanted {
        None => {
            let first_of = |ty| adapters.iter().position(|a| a.properties.device_type == ty);
            BEST_FIRST.into_iter().find_map(first_of).or(Some(0))
        }
        // Long numbers are model names, such as 4090.
        Some(wanted) => wanted.parse().ok().filter(|_| wanted.len() <= 2).or_else(|| {
            let wanted = wanted.to_lowercase();
            adapters.iter().position(|a| a.info.name.to_lowercase().contains(&wanted))
        }),
    };
    match index {
        Some(index) if index < adapters.len() => Ok(adapters.swap_remove(index)),
        _ => {
            let names = adapters.iter().enumerate().map(|(i, a)| format!("{i}: {}", a.info.name));
            let (wanted, names) =
                (wanted.unwrap_or_default(), names.collect::<Vec<_>>().join("; "));
            Err(Error::NoDevice(format!("no device matches `{wanted}`; the devices are {names}")))
        }
    }
}

impl Adapter {
    /// Creates a device with one queue, with all that is `required`, and with those of `wanted`
    /// that the hardware has.
    pub fn open(
        &self,
        instance: &Instance,
        wanted: Extras,
        required: &[String],
    ) -> Result<(ash::Device, Extras)> {
        // SAFETY: here and below, `physical` came from this instance.
        let offered = unsafe { Extensions::of(&instance.vk, self.physical) }?;
        let (physical, name) = ((&instance.vk, self.physical), &*self.info.name);
        let mut required = unsafe { Required::new(physical, (name, &offered), required) }?;
        let mut sizes = vk::PhysicalDeviceSubgroupSizeControlFeatures::default();
        let mut query = vk::PhysicalDeviceFeatures2::default();
        if offered.has(ash::ext::subgroup_size_control::NAME) {
            query = query.push_next(&mut sizes);
        }
        let mut addresses = vk::PhysicalDeviceBufferDeviceAddressFeatures::default();
        if offered.has(ash::khr::buffer_device_address::NAME) {
            query = query.push_next(&mut addresses);
        }
        unsafe { instance.vk.get_physical_device_features2(self.physical, &mut query) };
        let core = query.features;

        let sizes_work = sizes.subgroup_size_control != 0 && sizes.compute_full_subgroups != 0;
        let supported = [
            (Features::PUSH_DESCRIPTOR, offered.has(ash::khr::push_descriptor::NAME)),
            (Features::SUBGROUP_SIZE_CONTROL, sizes_work),
            (Features::INT64, core.shader_int64 != 0),
            (Features::FLOAT64, core.shader_float64 != 0),
            (Features::DEBUG_UTILS, instance.has_debug_utils),
            (Features::FLOAT_CONTROLS, offered.has(ash::khr::shader_float_controls::NAME)),
            (Features::DEVICE_ADDRESS, addresses.buffer_device_address != 0),
        ];
        let supported = supported.iter().filter(|s| s.1).fold(Features::NONE, |all, s| all | s.0);
        let on = wanted.features & supported;
        let statistics = Some(ash::khr::pipeline_executable_properties::NAME)
            .filter(|name| wanted.statistics && offered.has(name));

        let needed = requirements().iter().filter(|r| on.contains(r.feature));
        let portability = Some(ash::khr::portability_subset::NAME).filter(|name| offered.has(name));
        let extensions =
            needed.filter_map(|r| r.device_extension).chain(portability).chain(statistics);
        let extensions = extensions.chain(required.extensions.iter().copied());
        let extensions: Vec<_> = extensions.map(|name| name.as_ptr()).collect();
        let mut core = required.core;
        core.shader_int64 |= u32::from(on.contains(Features::INT64));
        core.shader_float64 |= u32::from(on.contains(Features::FLOAT64));
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(self.queue_family);
        let queues = [queue.queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&core);
        if on.contains(Features::SUBGROUP_SIZE_CONTROL) {
            // The query has left it chained to the others.
            sizes.p_next = std::ptr::null_mut();
            info = info.push_next(&mut sizes);
        }
        let mut addresses =
            vk::PhysicalDeviceBufferDeviceAddressFeatures::default().buffer_device_address(true);
        if on.contains(Features::DEVICE_ADDRESS) {
            info = info.push_next(&mut addresses);
        }
        // A driver that offers the extension must have its one feature.
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        if statistics.is_some() {
            info = info.push_next(&mut executables);
        }
        let device =
            unsafe { instance.vk.create_device(self.physical, &required.chained(info), None) };
        let enabled = Extras { features: on, statistics: statistics.is_some() };
        Ok((device.map_err(failed("vkCreateDevice"))?, enabled))
    }
}
