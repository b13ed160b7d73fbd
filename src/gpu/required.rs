//! Features that a user's own kernels need, by their names in Vulkan.

use std::ffi::{CStr, c_void};

use ash::vk::{self, StructureType as Type};
use ash::{ext, khr};

use crate::device::{Error, Extensions, Result, ensure};

/// One of Vulkan's feature structs, with its first members in their order.
struct Group {
    ty: Type,
    /// None where Vulkan 1.1 has it.
    extension: Option<&'static CStr>,
    members: &'static [&'static str],
}

/// The most members of any of these structs.
const MOST_MEMBERS: usize = 12;
const MEMORY_MODEL: [&str; 2] = ["vulkanMemoryModel", "vulkanMemoryModelDeviceScope"];
const FLOAT_ATOMICS: [&str; 10] = [
    "shaderBufferFloat32Atomics",
    "shaderBufferFloat32AtomicAdd",
    "shaderBufferFloat64Atomics",
    "shaderBufferFloat64AtomicAdd",
    "shaderSharedFloat32Atomics",
    "shaderSharedFloat32AtomicAdd",
    "shaderSharedFloat64Atomics",
    "shaderSharedFloat64AtomicAdd",
    "shaderImageFloat32Atomics",
    "shaderImageFloat32AtomicAdd",
];

macro_rules! groups {
    ($($ty:ident, $extension:expr, $members:expr;)*) => {
        &[$(Group { ty: Type::$ty, extension: $extension, members: &$members }),*]
    };
}

/// None of these extensions needs another on Vulkan 1.1.
const GROUPS: &[Group] = groups! {
    PHYSICAL_DEVICE_16BIT_STORAGE_FEATURES, None,
        ["storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16"];
    PHYSICAL_DEVICE_VARIABLE_POINTERS_FEATURES, None, ["variablePointersStorageBuffer"];
    PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES, Some(khr::_8bit_storage::NAME),
        ["storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8"];
    PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES, Some(khr::shader_float16_int8::NAME),
        ["shaderFloat16", "shaderInt8"];
    PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES, Some(khr::shader_atomic_int64::NAME),
        ["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"];
    PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT, Some(ext::shader_atomic_float::NAME),
        FLOAT_ATOMICS;
    PHYSICAL_DEVICE_SCALAR_BLOCK_LAYOUT_FEATURES, Some(ext::scalar_block_layout::NAME),
        ["scalarBlockLayout"];
    PHYSICAL_DEVICE_SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
        Some(khr::shader_subgroup_extended_types::NAME), ["shaderSubgroupExtendedTypes"];
    PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES,
        Some(khr::shader_integer_dot_product::NAME), ["shaderIntegerDotProduct"];
    PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR, Some(khr::shader_clock::NAME),
        ["shaderSubgroupClock", "shaderDeviceClock"];
    PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES, Some(khr::vulkan_memory_model::NAME),
        MEMORY_MODEL;
};

type Member = fn(&mut vk::PhysicalDeviceFeatures) -> &mut vk::Bool32;

/// The members of `VkPhysicalDeviceFeatures` that bear on compute shaders.
const CORE: [(&str, Member); 10] = [
    ("robustBufferAccess", |all| &mut all.robust_buffer_access),
    ("samplerAnisotropy", |all| &mut all.sampler_anisotropy),
    ("imageCubeArray", |all| &mut all.image_cube_array),
    ("shaderImageGatherExtended", |all| &mut all.shader_image_gather_extended),
    ("shaderStorageImageExtendedFormats", |all| &mut all.shader_storage_image_extended_formats),
    ("shaderStorageImageReadWithoutFormat", |all| {
        &mut all.shader_storage_image_read_without_format
    }),
    ("shaderStorageImageWriteWithoutFormat", |all| {
        &mut all.shader_storage_image_write_without_format
    }),
    ("shaderFloat64", |all| &mut all.shader_float64),
    ("shaderInt64", |all| &mut all.shader_int64),
    ("shaderInt16", |all| &mut all.shader_int16),
];

/// The layout of every feature struct but the core one. Vulkan reads only as far as its type goes.
#[repr(C)]
struct Switches {
    ty: Type,
    next: *mut c_void,
    members: [vk::Bool32; MOST_MEMBERS],
}

// SAFETY: each group's type extends both.
unsafe impl vk::ExtendsPhysicalDeviceFeatures2 for Switches {}
unsafe impl vk::ExtendsDeviceCreateInfo for Switches {}

/// Features that a device has, ready to enable.
#[derive(Default)]
pub(super) struct Required {
    pub core: vk::PhysicalDeviceFeatures,
    pub extensions: Vec<&'static CStr>,
    structs: Vec<Switches>,
}

impl Required {
    /// It is an error if one of `names` is unknown, or is missing on the device `device_name`.
    ///
    /// # Safety
    /// `physical` belongs to `instance`, and has Vulkan 1.1 and the extensions `offered`.
    pub unsafe fn new(
        (instance, physical): (&ash::Instance, vk::PhysicalDevice),
        (device_name, offered): (&str, &Extensions),
        names: &[String],
    ) -> Result<Self> {
        let mut names = Vec::from_iter(names.iter().map(String::as_str));
        // vkprim's own kernels use device scope, and the one feature is no use without the other.
        if names.iter().any(|name| MEMORY_MODEL.contains(name)) {
            names.extend(MEMORY_MODEL);
        }
        let mut this = Self::default();
        for name in names {
            let is_offered = if let Some((_, member)) = CORE.iter().find(|core| core.0 == name) {
                *member(&mut this.core) = vk::TRUE;
                *member(&mut unsafe { instance.get_physical_device_features(physical) }) != 0
            } else {
                let (group, index) = find(name)?;
                this.switches(group).members[index] = vk::TRUE;
                group.extension.is_none_or(|extension| offered.has(extension))
                    && unsafe { group.query(instance, physical) }[index] != 0
            };
            ensure!(is_offered, Unsupported, "{device_name} lacks the required feature {name}");
        }
        Ok(this)
    }

    /// `info` with the structs in its chain.
    pub fn chained<'a>(&'a mut self, info: vk::DeviceCreateInfo<'a>) -> vk::DeviceCreateInfo<'a> {
        self.structs.iter_mut().fold(info, vk::DeviceCreateInfo::push_next)
    }

    fn switches(&mut self, group: &Group) -> &mut Switches {
        let index =
            self.structs.iter().position(|known| known.ty == group.ty).unwrap_or_else(|| {
                self.extensions.extend(group.extension);
                self.structs.push(group.all_off());
                self.structs.len() - 1
            });
        &mut self.structs[index]
    }
}

impl Group {
    fn all_off(&self) -> Switches {
        Switches { ty: self.ty, next: std::ptr::null_mut(), members: [vk::FALSE; MOST_MEMBERS] }
    }

    /// # Safety
    /// `physical` belongs to `instance`, and has the group's extension.
    unsafe fn query(
        &self,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
    ) -> [vk::Bool32; MOST_MEMBERS] {
        let mut offered = self.all_off();
        let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered);
        unsafe { instance.get_physical_device_features2(physical, &mut query) };
        offered.members
    }
}

fn find(name: &str) -> Result<(&'static Group, usize)> {
    let place = |group: &'static Group| {
        Some((group, group.members.iter().position(|member| *member == name)?))
    };
    GROUPS.iter().find_map(place).ok_or_else(|| {
        let members = GROUPS.iter().flat_map(|group| group.members).copied();
        let known = Vec::from_iter(CORE.iter().map(|core| core.0).chain(members)).join(", ");
        Error::InvalidArgument(format!(
            "a Gpu cannot enable `{name}`; adopt a device of your own, or use one of {known}"
        ))
    })
}
