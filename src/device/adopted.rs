//! The host's device, with its tuning and its pipelines.

use std::ffi::CStr;
use std::sync::Arc;

use ash::vk;

#[cfg(feature = "testing")]
use super::pipeline::Hooks;

use super::error::{Result, ensure};
use super::features::Features;
use super::host::Host;
use super::lease::{Leases, Share};
use super::limits::{DeviceInfo, Limits, survey};
use super::measured::measured_profile;
use super::pipeline::{Code, Faults, KeptPipelines, MAX_BUFFERS, Pipeline, Pipelines};
use super::profile::{Profile, ProfileEntry};
use super::shared::Core;

/// The specialization constants of `subgroup.glsl`.
const MIN_LANES_ID: u32 = 2000;
const MAX_LANES_ID: u32 = 2001;
/// That of `infinities.glsl`.
const PRESERVED_WIDTHS_ID: u32 = 2020;

/// The host's device as vkprim sees it. Clones are cheap and share everything.
#[derive(Clone)]
pub struct Device {
    pub(crate) core: Arc<Core>,
    /// What the device can do, before the profile has its say.
    pub(crate) base_limits: Limits,
    limits: Limits,
    profile: Arc<Profile>,
    pub(crate) measured: Arc<Profile>,
    /// Whether the host has enabled buffer device addresses.
    pub(crate) has_addresses: bool,
    pub(crate) wanted: WantedForms,
    /// Those that are alive, so that none is compiled twice.
    pub(crate) pipelines: Arc<Pipelines>,
    /// vkprim's own device keeps all its pipelines, for the next slice-in call.
    pub(crate) kept: Option<Arc<KeptPipelines>>,
    #[cfg(feature = "testing")]
    pub(crate) hooks: Arc<Hooks>,
}

impl Device {
    /// Borrows the host's device. Creates no Vulkan object.
    ///
    /// # Safety
    /// The handles are valid and belong together, the version and features that `host` names are
    /// enabled, and the loader, instance, device and pipeline cache outlive this `Device` and
    /// everything made from it.
    pub unsafe fn adopt(host: Host) -> Result<Self> {
        unsafe { Self::adopt_with_owner(host, None) }
    }

    /// # Safety
    /// As for [`Device::adopt`]; `owner` may be what keeps the handles alive.
    #[doc(hidden)]
    pub unsafe fn adopt_with_owner(host: Host, owner: Option<Share>) -> Result<Self> {
        use vk::Handle;
        let (major, minor) = host.api_version;
        ensure!(
            (major, minor) >= (1, 1),
            Unsupported,
            "the instance has Vulkan {major}.{minor}; create it with apiVersion 1.1 or later"
        );
        ensure!(
            !(host.instance.is_null() || host.physical_device.is_null() || host.device.is_null()),
            InvalidArgument,
            "the host's instance, physical device and device must not be null"
        );
        let loader = ash::StaticFn { get_instance_proc_addr: host.get_instance_proc_addr };
        let instance = unsafe { ash::Instance::load(&loader, host.instance) };
        let survey =
            unsafe { survey(&instance, host.physical_device, host.api_version, host.features) }?;
        ensure!(
            survey.storage_bindings as usize >= MAX_BUFFERS,
            Unsupported,
            "{} has {} storage bindings; vkprim needs {MAX_BUFFERS}",
            survey.info.name,
            survey.storage_bindings
        );
        let vk = unsafe { ash::Device::load(instance.fp_v1_0(), host.device) };
        // ash's placeholder for a missing function panics, so ask first.
        let function =
            |name: &CStr| unsafe { instance.get_device_proc_addr(host.device, name.as_ptr()) };
        let wants = |feature: Features, name: &CStr| {
            let wanted = host.features.contains(feature);
            ensure!(
                !wanted || function(name).is_some(),
                Unsupported,
                "the host names {feature:?}, but the device has no {name:?}; enable its extension"
            );
            Ok(wanted)
        };
        // Vulkan 1.2 has the extension's function under another name.
        let address_names = [c"vkGetBufferDeviceAddressKHR", c"vkGetBufferDeviceAddress"];
        let address_name = address_names.into_iter().find(|&name| function(name).is_some());
        let address_name = address_name.unwrap_or(address_names[0]);
        let has_addresses = wants(Features::DEVICE_ADDRESS, address_name)?;
        let core = Core {
            // SAFETY: both names have this type.
            buffer_address:
                function(address_name).filter(|_| has_addresses).map(|found| unsafe {
                    std::mem::transmute::<
                        unsafe extern "system" fn(),
                        vk::PFN_vkGetBufferDeviceAddress,
                    >(found)
                }),
            storage_bindings: survey.storage_bindings as usize,
            host_memory: survey.host_memory,
            push_descriptor: wants(Features::PUSH_DESCRIPTOR, c"vkCmdPushDescriptorSetKHR")?
                .then(|| ash::khr::push_descriptor::Device::new(&instance, &vk)),
            debug_utils: wants(Features::DEBUG_UTILS, c"vkCmdBeginDebugUtilsLabelEXT")?
                .then(|| ash::ext::debug_utils::Device::new(&instance, &vk)),
            vk,
            is_detached: false,
            pipeline_cache: host.pipeline_cache,
            required_lanes: survey.required_lanes,
            float_controls: survey.float_controls,
            ignores_aliased: survey.ignores_aliased,
            leases: Leases::default(),
            info: survey.info,
            features: host.features,
            _owner: owner,
        };
        Self::new(core, survey.limits, host.profile)
    }

    pub(super) fn new(core: Core, limits: Limits, profile: Profile) -> Result<Self> {
        let device = Self {
            measured: Arc::new(measured_profile(&core.info.name)?),
            has_addresses: core.buffer_address.is_some(),
            core: Arc::new(core),
            base_limits: limits,
            limits,
            profile: Arc::default(),
            wanted: WantedForms::default(),
            kept: None,
            pipelines: Arc::default(),
            #[cfg(feature = "testing")]
            hooks: Arc::default(),
        };
        device.with_profile(profile)
    }

    /// The same device with `profile` in place of its current one. Operations that are already
    /// built keep their tuning, and may be recorded together with new ones.
    pub fn with_profile(&self, profile: Profile) -> Result<Self> {
        let mut limits = self.base_limits;
        if let Some(entry) = profile.find("subgroups", 0) {
            entry.allow_only(&["emulate"])?;
            match entry.get::<u32>("emulate")? {
                Some(lanes @ (4 | 8 | 16 | 32 | 64 | 128)) => limits = limits.emulating(lanes),
                Some(_) => return Err(entry.illegal("emulate must be a power of two, 4 to 128")),
                None => {}
            }
        }
        Ok(Self { limits, profile: Arc::new(profile), ..self.clone() })
    }

    /// The device's and driver's names.
    pub fn info(&self) -> &DeviceInfo {
        &self.core.info
    }

    /// The limits that kernels keep to.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The optional features in use.
    pub fn features(&self) -> Features {
        self.core.features
    }

    /// The profile that was given. [`ProfileEntry::is_stale`] tells which entries are not used.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The pipeline for `code`. With `keep` it lives as long as the device.
    pub(crate) fn pipeline(&self, mut code: Code, keep: bool) -> Result<Arc<Pipeline>> {
        code.set_constant(MIN_LANES_ID, self.limits.min_lanes);
        code.set_constant(MAX_LANES_ID, self.limits.max_lanes);
        code.set_constant(PRESERVED_WIDTHS_ID, code.float_controls.preserved_widths);
        code.full_subgroups &= !self.limits.emulated_subgroups;
        let build = |code, flags| {
            self.pipelines.find_or_compile(code, |code| Pipeline::new(&self.core, code, flags))
        };
        #[cfg(feature = "testing")]
        let pipeline = self.hooks.around(code, build)?;
        #[cfg(not(feature = "testing"))]
        let pipeline = build(code, vk::PipelineCreateFlags::empty())?;
        if let Some(kept) = keep.then_some(&self.pipelines.kept).or(self.kept.as_deref()) {
            kept.keep(&pipeline);
        }
        Ok(pipeline)
    }

    /// None, outside the test suite.
    pub(crate) fn faults(&self) -> Faults {
        #[cfg(feature = "testing")]
        return self.hooks.faults;
        #[cfg(not(feature = "testing"))]
        Faults::default()
    }

    /// Tunes `len` elements of `class` by the first that has an entry of the user's profile and
    /// the one that ships for this hardware; `tune(None)` gives the default.
    ///
    /// An illegal entry of the user's is an error. A shipped one gives way to the default.
    pub(crate) fn tuned<T>(
        &self,
        class: &str,
        len: u64,
        tune: impl Fn(Option<&ProfileEntry>) -> Result<T>,
    ) -> Result<T> {
        if let Some(entry) = self.profile.find(class, len) {
            return tune(Some(entry));
        }
        tune(self.measured.find(class, len)).or_else(|_| tune(None))
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Device").field("info", self.info()).field("limits", &self.limits).finish()
    }
}

/// A pointer, so that a program with no views does not link their edit.
pub(super) type ViewEdit = fn(&Code) -> Result<Vec<u32>>;

/// The edited forms that the library's kernels get when they are built for a device.
#[derive(Clone, Copy, Default)]
pub(crate) struct WantedForms {
    pub(super) views: Option<ViewEdit>,
    pub addresses: bool,
}
