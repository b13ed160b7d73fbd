//! The borrowed device: handles, limits, tuning and errors.

mod classes;
mod error;
mod features;
mod flags;
mod handle;
mod host;
mod lease;
mod limits;
mod measured;
mod moltenvk;
mod parameters;
mod profile;

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ash::vk;

pub(crate) use classes::{Class, Subclasses, is_among};
pub use error::{Error, Result};
pub(crate) use error::{ensure, failed};
pub use features::{Features, Requirement, requirements};
pub(crate) use flags::flags;
pub use handle::*;
pub use host::{GetInstanceProcAddr, Host};
pub(crate) use lease::{Lease, Share};
pub(crate) use limits::FloatControls;
pub use limits::{DeviceInfo, Limits};
#[cfg(feature = "standalone")]
pub(crate) use limits::{Extensions, survey};
use measured::measured_profile;
pub(crate) use parameters::Parameters;
pub use profile::{Profile, ProfileEntry};

/// A kernel's bindings have numbers below this.
pub(crate) const MAX_BINDINGS: usize = 11;
/// The storage buffers among them.
pub(crate) const MAX_BUFFERS: usize = 8;

/// The host's device as vkprim sees it. Clones are cheap and share everything.
#[derive(Clone)]
pub struct Device {
    pub(crate) core: Arc<Core>,
    /// What the device can do, before the profile has its say.
    pub(crate) base_limits: Limits,
    limits: Limits,
    profile: Arc<Profile>,
    pub(crate) measured: Arc<Profile>,
    /// The layer above keeps built pipelines here when the device is vkprim's own.
    pub(crate) kept: Option<Share>,
    /// And here, on any device, it finds those that are alive.
    pub(crate) pipelines: Arc<OnceLock<Share>>,
    #[cfg(feature = "testing")]
    pub(crate) hooks: Option<Share>,
}

pub(crate) struct Core {
    pub vk: ash::Device,
    pub push_descriptor: Option<ash::khr::push_descriptor::Device>,
    pub debug_utils: Option<ash::ext::debug_utils::Device>,
    pub pipeline_cache: vk::PipelineCache,
    pub required_lanes: Option<u32>,
    pub float_controls: FloatControls,
    pub leases: lease::Leases,
    info: DeviceInfo,
    features: Features,
    /// Destroys the Vulkan device, when that is vkprim's own.
    _owner: Option<Share>,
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
        let survey = unsafe {
            limits::survey(&instance, host.physical_device, host.api_version, host.features)
        }?;
        ensure!(
            survey.storage_bindings as usize >= MAX_BUFFERS,
            Unsupported,
            "{} has {} storage bindings; vkprim needs {MAX_BUFFERS}",
            survey.info.name,
            survey.storage_bindings
        );
        let vk = unsafe { ash::Device::load(instance.fp_v1_0(), host.device) };
        // ash's stand-in for a missing function panics, so ask first.
        let wants = |feature: Features, function: &std::ffi::CStr| {
            let wanted = host.features.contains(feature);
            let found = unsafe { instance.get_device_proc_addr(host.device, function.as_ptr()) };
            ensure!(
                !wanted || found.is_some(),
                Unsupported,
                "the host names {feature:?}, but the device has no {function:?}; enable its extension"
            );
            Ok(wanted)
        };
        let core = Core {
            push_descriptor: wants(Features::PUSH_DESCRIPTOR, c"vkCmdPushDescriptorSetKHR")?
                .then(|| ash::khr::push_descriptor::Device::new(&instance, &vk)),
            debug_utils: wants(Features::DEBUG_UTILS, c"vkCmdBeginDebugUtilsLabelEXT")?
                .then(|| ash::ext::debug_utils::Device::new(&instance, &vk)),
            vk,
            pipeline_cache: host.pipeline_cache,
            required_lanes: survey.required_lanes,
            float_controls: survey.float_controls,
            leases: lease::Leases::default(),
            info: survey.info,
            features: host.features,
            _owner: owner,
        };
        let device = Self {
            measured: Arc::new(measured_profile(&core.info.name)?),
            core: Arc::new(core),
            base_limits: survey.limits,
            limits: survey.limits,
            profile: Arc::default(),
            kept: None,
            pipelines: Arc::default(),
            #[cfg(feature = "testing")]
            hooks: None,
        };
        device.with_profile(host.profile)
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

/// No invariant of ours spans a panic while a lock is held, so poison is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
