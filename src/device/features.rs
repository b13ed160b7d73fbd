//! What a host may enable for vkprim.

use std::ffi::CStr;

use super::flags::flags;

flags! {
    /// Optional Vulkan features. vkprim uses only those that the [`Host`](crate::Host) names.
    Features {
        /// `VK_KHR_push_descriptor`.
        PUSH_DESCRIPTOR = 0,
        /// `subgroupSizeControl` and `computeFullSubgroups`, both.
        SUBGROUP_SIZE_CONTROL = 1,
        /// `shaderInt64`.
        INT64 = 2,
        /// `shaderFloat64`.
        FLOAT64 = 3,
        /// The instance extension `VK_EXT_debug_utils`.
        DEBUG_UTILS = 4,
        /// `VK_KHR_shader_float_controls`. A host of Vulkan 1.2 has it without naming it.
        FLOAT_CONTROLS = 5,
        /// `bufferDeviceAddress`. Every buffer of a call that has a slice over one binding, or a bare
        /// address, then needs `SHADER_DEVICE_ADDRESS` usage.
        DEVICE_ADDRESS = 6,
    }
}

/// One optional feature, and what enabling it gives.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Requirement {
    /// What to pass to [`Host::features`](crate::Host::features) once it is enabled.
    pub feature: Features,
    /// The instance extension to enable, if any.
    pub instance_extension: Option<&'static CStr>,
    /// The device extension to enable, if any.
    pub device_extension: Option<&'static CStr>,
    /// The members of Vulkan's feature structs to set.
    pub vulkan_features: &'static [&'static str],
    /// What it gives.
    pub benefit: &'static str,
}

/// The optional features that make vkprim faster or add types. It runs without any of them.
pub fn requirements() -> &'static [Requirement] {
    const PLAIN: Requirement = Requirement {
        feature: Features::NONE,
        instance_extension: None,
        device_extension: None,
        vulkan_features: &[],
        benefit: "",
    };
    &[
        Requirement {
            feature: Features::PUSH_DESCRIPTOR,
            device_extension: Some(ash::khr::push_descriptor::NAME),
            benefit: "recording needs no descriptor pools",
            ..PLAIN
        },
        Requirement {
            feature: Features::SUBGROUP_SIZE_CONTROL,
            device_extension: Some(ash::ext::subgroup_size_control::NAME),
            vulkan_features: &["subgroupSizeControl", "computeFullSubgroups"],
            benefit: "larger tiles where the subgroup size varies per pipeline",
            ..PLAIN
        },
        Requirement {
            feature: Features::INT64,
            vulkan_features: &["shaderInt64"],
            benefit: "64-bit integers in your own operators; the built-in ones never need it",
            ..PLAIN
        },
        Requirement {
            feature: Features::FLOAT64,
            vulkan_features: &["shaderFloat64"],
            benefit: "f64 arithmetic (sorts never need it)",
            ..PLAIN
        },
        Requirement {
            feature: Features::DEBUG_UTILS,
            instance_extension: Some(ash::ext::debug_utils::NAME),
            benefit: "named pipelines and labelled operations in RenderDoc and Nsight",
            ..PLAIN
        },
        Requirement {
            feature: Features::FLOAT_CONTROLS,
            device_extension: Some(ash::khr::shader_float_controls::NAME),
            benefit: "float sums need no integer tests for infinities and NaN",
            ..PLAIN
        },
        Requirement {
            feature: Features::DEVICE_ADDRESS,
            device_extension: Some(ash::khr::buffer_device_address::NAME),
            vulkan_features: &["bufferDeviceAddress"],
            benefit: "slices over one binding, and bare addresses; their calls' buffers need that usage",
            ..PLAIN
        },
    ]
}
