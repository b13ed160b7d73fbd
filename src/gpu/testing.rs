//! Hooks for vkprim's own test suite. Nothing here is covered by the compatibility promise.

use std::sync::Arc;

use ash::vk;

use super::commands::Commands;
use super::open::{Gpu, GpuBuilder};
use crate::device::{Bytes, Device, Limits, Profile, ProfileEntry, Result};
use crate::record::Recorder;
use crate::tile::LookBack;

pub use super::blits::blit_levels;
pub use super::trace::{Step, Touch};
pub use crate::device::{COUNTER_BINDING, Faults, Hooks, Inspector, KernelView, Observer};

/// The same device with limits that `lower` has changed.
pub fn with_limits(gpu: &Gpu, lower: impl FnOnce(&mut Limits)) -> Result<Gpu> {
    let mut gpu = gpu.clone();
    let (before, limits) = (gpu.device.base_limits, &mut gpu.device.base_limits);
    lower(limits);
    // A limit on every dimension holds for x too, unless `lower` sets that as well.
    if limits.max_workgroups < before.max_workgroups
        && limits.max_workgroups_x == before.max_workgroups_x
    {
        limits.max_workgroups_x = limits.max_workgroups;
    }
    gpu.with_profile(gpu.device.profile().clone())
}

/// The same device, as if the host had not enabled buffer device addresses.
pub fn without_addresses(gpu: &Gpu) -> Gpu {
    let mut gpu = gpu.clone();
    (gpu.device.has_addresses, gpu.device.wanted.addresses) = (false, false);
    gpu
}

/// The same, where every operation is built for `device` and always dispatches its edited kernels.
/// `device` is the `Gpu`'s own, made [`strided`](Device::strided) or [`addressed`](Device::addressed).
pub fn always_edited(gpu: &Gpu, device: Device) -> Gpu {
    with_hooks(&Gpu { device, ..gpu.clone() }, |hooks| hooks.always_edited = true)
}

/// The same device, for which operations get only the forms that their own sizes need.
pub fn never_edited(gpu: &Gpu) -> Gpu {
    let mut gpu = with_hooks(gpu, |hooks| hooks.always_edited = false);
    gpu.device.wanted = Default::default();
    gpu
}

/// The device address of a slice's first byte. Its buffer must be alive.
pub fn address_of(gpu: &Gpu, slice: Bytes) -> u64 {
    gpu.device.core.address_of(slice)
}

/// The same device with hooks that `change` has changed.
pub fn with_hooks(gpu: &Gpu, change: impl FnOnce(&mut Hooks)) -> Gpu {
    let mut gpu = gpu.clone();
    change(Arc::make_mut(&mut gpu.device.hooks));
    gpu
}

/// The same device, as if `profile` shipped for it: entries that are illegal give way to the
/// default.
pub fn with_shipped(gpu: &Gpu, profile: Profile) -> Gpu {
    let mut gpu = gpu.clone();
    gpu.device.measured = Arc::new(profile);
    gpu
}

/// The same device, which knows no pipeline yet and keeps only those that a host's does.
pub fn without_kept_pipelines(gpu: &Gpu) -> Gpu {
    let mut gpu = gpu.clone();
    (gpu.device.kept, gpu.device.pipelines) = (None, Arc::default());
    gpu
}

/// The shipped profile's entry for the longest work of `class`.
pub fn shipped_entry(gpu: &Gpu, class: &str) -> Option<ProfileEntry> {
    gpu.device.measured.find(class, u64::MAX).cloned()
}

/// The largest `spin` that look-back accepts on this device.
pub fn most_spins(gpu: &Gpu) -> u32 {
    LookBack::most_spins(gpu.device.limits())
}

/// The dispatches and barriers that were recorded.
pub fn trace(commands: &Commands) -> &[Step] {
    &commands.watch.trace
}

/// Makes a job record as a host's recorder does, with no search for missing barriers.
pub fn record_explicitly(rec: &mut Recorder) {
    rec.hazards = None;
}

/// Opens the device so that an [`Observer`] gets the compiler's statistics, if the driver has any.
pub fn with_statistics(mut builder: GpuBuilder) -> GpuBuilder {
    builder.statistics = true;
    builder
}

/// The size of the device's largest heap of its own.
pub fn memory_bytes(gpu: &Gpu) -> u64 {
    let (instance, physical) = (&gpu.context.instance.vk, gpu.context.adapter.physical);
    // SAFETY: the physical device came from this instance.
    let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
    let heaps = memory.memory_heaps_as_slice().iter();
    let own = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    own.map(|heap| heap.size).max().unwrap_or(0)
}
