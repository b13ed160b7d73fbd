//! Hooks for vkprim's own test suite. Nothing here is covered by the compatibility promise.

use std::sync::Arc;

pub use super::trace::{Step, Touch};
pub use crate::record::Faults;
pub use crate::record::hooks::{COUNTER_BINDING, Hooks, Inspector, KernelView};
use crate::{Commands, Gpu, Limits, Profile, ProfileEntry, Result};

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

/// The same device with hooks that `change` has changed.
pub fn with_hooks(gpu: &Gpu, change: impl FnOnce(&mut Hooks)) -> Gpu {
    let mut hooks = crate::record::hooks::of(&gpu.device).cloned().unwrap_or_default();
    change(&mut hooks);
    let mut gpu = gpu.clone();
    gpu.device.hooks = Some(Arc::new(hooks));
    gpu
}

/// The same device, as if `profile` shipped for it: entries that are illegal give way to the default.
pub fn with_shipped(gpu: &Gpu, profile: Profile) -> Gpu {
    let mut gpu = gpu.clone();
    gpu.device.measured = Arc::new(profile);
    gpu
}

/// The same device, which creates each pipeline anew, as a host's does.
pub fn without_kept_pipelines(gpu: &Gpu) -> Gpu {
    let mut gpu = gpu.clone();
    gpu.device.kept = None;
    gpu
}

/// The shipped profile's entry for the longest work of `class`.
pub fn shipped_entry(gpu: &Gpu, class: &str) -> Option<ProfileEntry> {
    gpu.device.measured.find(class, u64::MAX).cloned()
}

/// The dispatches and barriers that were recorded.
pub fn trace(commands: &Commands) -> &[Step] {
    &commands.watch.trace
}
