//! Opening a device.

use std::sync::Arc;

use super::adapter;
use super::context::Context;
use super::instance::Instance;
use crate::device::{Device, DeviceInfo, Features, Host, Profile, Result, requirements};

/// A Vulkan device for programs that have none. Clones are cheap and share everything.
///
/// Its slice-in, `Vec`-out calls upload, run and download. To keep data on the device, build an
/// operation on [`Gpu::device`] and record it with [`Gpu::run`]. Pipelines are kept until the last
/// clone is dropped, so only the first call of a kind compiles.
#[derive(Clone)]
pub struct Gpu {
    pub(super) context: Arc<Context>,
    pub(super) device: Device,
}

/// Options for a [`Gpu`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GpuBuilder {
    device: Option<String>,
    profile: Profile,
    features: Option<Features>,
    required: Vec<String>,
    validation: bool,
    pub(super) statistics: bool,
}

impl Gpu {
    /// The device that the environment variable `VKPRIM_DEVICE` names, or else the likely fastest.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// For choosing the device, tuning and validation.
    pub fn builder() -> GpuBuilder {
        GpuBuilder::default()
    }

    /// The devices that vkprim can use. A position here is an index for [`GpuBuilder::device`].
    pub fn devices() -> Result<Vec<DeviceInfo>> {
        let adapters = adapter::list(&Instance::new(false, false)?)?;
        Ok(adapters.into_iter().map(|adapter| adapter.info).collect())
    }

    /// The device to build operations on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The same device and memory with `profile` in place of the current one.
    pub fn with_profile(&self, profile: Profile) -> Result<Self> {
        Ok(Self { context: self.context.clone(), device: self.device.with_profile(profile)? })
    }
}

impl GpuBuilder {
    /// The device with this index, or with this in its name.
    pub fn device(mut self, index_or_name: &str) -> Self {
        self.device = Some(index_or_name.to_owned());
        self
    }

    /// Tuning that takes precedence over the defaults.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Enables at most these optional features. The default is all that the device has.
    pub fn features(mut self, features: Features) -> Self {
        self.features = Some(features);
        self
    }

    /// Also enables a feature that your own kernels need, with its extension. `feature` is its name
    /// in Vulkan, such as `shaderFloat16`, `storageBuffer16BitAccess`, `shaderBufferInt64Atomics`
    /// or `scalarBlockLayout`. [`build`](Self::build) fails if the device lacks it; for a name that
    /// it does not know, its error lists those that it does.
    pub fn require(mut self, feature: &str) -> Self {
        self.required.push(feature.to_owned());
        self
    }

    /// Runs under the validation layer with synchronization checks. Its messages become
    /// [`Error::Validation`](crate::Error::Validation) from the next recording or submission.
    pub fn validation(mut self, on: bool) -> Self {
        self.validation = on;
        self
    }

    /// Opens the device.
    pub fn build(self) -> Result<Gpu> {
        let all = || requirements().iter().fold(Features::NONE, |all, r| all | r.feature);
        let wanted = self.features.unwrap_or_else(all);
        let instance = Instance::new(self.validation, wanted.contains(Features::DEBUG_UTILS))?;
        let name = self.device.or_else(|| std::env::var("VKPRIM_DEVICE").ok());
        let adapter =
            adapter::choose(adapter::list(&instance)?, name.as_deref().filter(|n| !n.is_empty()))?;
        let wanted = adapter::Extras { features: wanted, statistics: self.statistics };
        let (context, enabled) = Context::new(instance, adapter, wanted, &self.required)?;
        let context = Arc::new(context);
        let host = Host::from_handles(
            context.instance.entry.static_fn().get_instance_proc_addr,
            context.instance.vk.handle(),
            context.adapter.physical,
            context.vk.handle(),
        );
        let host = host.features(enabled.features).profile(self.profile);
        // SAFETY: the context owns the handles, and the device holds the context.
        let mut device = unsafe { Device::adopt_with_owner(host, Some(context.clone())) }?;
        device.kept = Some(Arc::default());
        #[cfg(feature = "testing")]
        if enabled.statistics {
            use ash::khr::pipeline_executable_properties::Device as Statistics;
            let statistics = Statistics::new(&context.instance.vk, &context.vk);
            Arc::make_mut(&mut device.hooks).statistics = Some(statistics);
        }
        Ok(Gpu { context, device })
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(self.device.info()).finish()
    }
}
