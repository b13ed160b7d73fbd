//! The host's device.

use std::ffi::{CStr, c_char};

use vkprim::{
    Device, Error, Features, Host, RawDevice, RawInstance, RawPhysicalDevice, RawPipelineCache,
    Result,
};

use crate::pointers::{Growing, borrow, destroy, give, null, read, size_through};
use crate::result::{VkprimResult, unknown};
use crate::vulkan::{
    PFN_vkGetInstanceProcAddr, VkDevice, VkInstance, VkPhysicalDevice, VkPipelineCache,
};

/// A set of optional Vulkan features. vkprim runs without any, and uses only those named.
pub type VkprimFeatures = u32;
/// VK_KHR_push_descriptor: recording needs no descriptor pools.
pub const VKPRIM_FEATURE_PUSH_DESCRIPTOR: VkprimFeatures = 1;
/// subgroupSizeControl and computeFullSubgroups: larger tiles where the subgroup size varies.
pub const VKPRIM_FEATURE_SUBGROUP_SIZE_CONTROL: VkprimFeatures = 2;
/// shaderInt64.
pub const VKPRIM_FEATURE_INT64: VkprimFeatures = 4;
/// shaderFloat64: sums and transforms of doubles.
pub const VKPRIM_FEATURE_FLOAT64: VkprimFeatures = 8;
/// VK_EXT_debug_utils on the instance: names and labels in RenderDoc and Nsight.
pub const VKPRIM_FEATURE_DEBUG_UTILS: VkprimFeatures = 16;
/// VK_KHR_shader_float_controls: float sums need no integer tests for infinities and NaN. A host of
/// Vulkan 1.2 has it without naming it.
pub const VKPRIM_FEATURE_FLOAT_CONTROLS: VkprimFeatures = 32;
/// bufferDeviceAddress: slices over one binding, and bare addresses. The buffers of a call that has
/// such a slice need SHADER_DEVICE_ADDRESS usage.
pub const VKPRIM_FEATURE_DEVICE_ADDRESS: VkprimFeatures = 64;

/// The host's device as vkprim sees it. Any number of threads may use it.
pub struct VkprimDevice(pub(crate) Device);

/// The application's device, and what is enabled on it. Vulkan cannot be asked for that.
#[repr(C)]
pub struct VkprimHost {
    /// `sizeof(VkprimHost)`.
    pub struct_size: usize,
    /// vkprim reaches Vulkan only through this.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    /// The instance.
    pub instance: VkInstance,
    /// The physical device.
    pub physical_device: VkPhysicalDevice,
    /// The device.
    pub device: VkDevice,
    /// The text of a tuning profile, as `vkprim tune` writes it, or NULL.
    pub profile: *const c_char,
    /// The instance's apiVersion: 1.1 or later. Zero means 1.1.
    pub api_version: u32,
    /// The optional features that are enabled.
    pub features: VkprimFeatures,
    /// A cache to build with, or VK_NULL_HANDLE. It must not need external synchronization.
    pub pipeline_cache: VkPipelineCache,
}

unsafe impl Growing for VkprimHost {
    const FIRST_SIZE: usize = size_through!(pipeline_cache);
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn vkprim_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Borrows the host's device. Creates no Vulkan object.
///
/// # Safety
/// The handles belong together, have enabled what `host` says, and outlive the result and
/// everything made from it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_device_create(
    host: *const VkprimHost,
    out: *mut *mut VkprimDevice,
) -> VkprimResult {
    unsafe { give(out, || Device::adopt(describe(read("host", host)?)?).map(VkprimDevice)) }
}

/// The same device, for building operations whose slices may be views with gaps. They take plain
/// slices too, at full speed. Destroy it as any other.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_device_strided(
    device: *const VkprimDevice,
    out: *mut *mut VkprimDevice,
) -> VkprimResult {
    unsafe { give(out, || Ok(VkprimDevice(borrow("device", device)?.0.strided()))) }
}

/// Likewise for views that give an address. It needs VKPRIM_FEATURE_DEVICE_ADDRESS. An operation
/// whose max_len is over one binding is built so by itself.
///
/// # Safety
/// The pointers are valid or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_device_addressed(
    device: *const VkprimDevice,
    out: *mut *mut VkprimDevice,
) -> VkprimResult {
    unsafe { give(out, || borrow("device", device)?.0.addressed().map(VkprimDevice)) }
}

/// Destroys the device. Operations and recordings made from it stay valid.
///
/// # Safety
/// `device` is NULL, or is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkprim_device_destroy(device: *mut VkprimDevice) {
    unsafe { destroy(device) }
}

/// # Safety
/// The profile is null or a C string.
unsafe fn describe(given: VkprimHost) -> Result<Host> {
    let mut host = Host::new(
        given.get_instance_proc_addr.ok_or_else(|| null("get_instance_proc_addr"))?,
        RawInstance::from_raw(given.instance as u64),
        RawPhysicalDevice::from_raw(given.physical_device as u64),
        RawDevice::from_raw(given.device as u64),
    );
    if given.api_version != 0 {
        host = host.api_version(given.api_version >> 22 & 0x7F, given.api_version >> 12 & 0x3FF);
    }
    if !given.profile.is_null() {
        let text = unsafe { CStr::from_ptr(given.profile) };
        // The byte order mark, either way round.
        if matches!(text.to_bytes(), [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            return Err(Error::InvalidProfile("it is encoded in UTF-16; give it in UTF-8".into()));
        }
        host = host.profile(text.to_string_lossy().parse()?);
    }
    let cache = RawPipelineCache::from_raw(given.pipeline_cache);
    Ok(host.features(features(given.features)?).pipeline_cache(cache))
}

fn features(bits: VkprimFeatures) -> Result<Features> {
    let meanings = [
        (VKPRIM_FEATURE_PUSH_DESCRIPTOR, Features::PUSH_DESCRIPTOR),
        (VKPRIM_FEATURE_SUBGROUP_SIZE_CONTROL, Features::SUBGROUP_SIZE_CONTROL),
        (VKPRIM_FEATURE_INT64, Features::INT64),
        (VKPRIM_FEATURE_FLOAT64, Features::FLOAT64),
        (VKPRIM_FEATURE_DEBUG_UTILS, Features::DEBUG_UTILS),
        (VKPRIM_FEATURE_FLOAT_CONTROLS, Features::FLOAT_CONTROLS),
        (VKPRIM_FEATURE_DEVICE_ADDRESS, Features::DEVICE_ADDRESS),
    ];
    if meanings.iter().fold(bits, |left, (bit, _)| left & !bit) != 0 {
        return Err(unknown("features", bits, "a set of VKPRIM_FEATURE bits"));
    }
    let named = meanings.iter().filter(|(bit, _)| bits & bit != 0);
    Ok(named.fold(Features::NONE, |all, &(_, feature)| all | feature))
}
