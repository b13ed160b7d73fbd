//! All that it takes to use vkprim from wgpu.

use anyhow::{Context, Result};
use bytemuck::Pod;
use vkprim::{Access, Device, Host, Recorder, Recording, Slice};
use wgpu::hal::api::Vulkan;

/// Borrows wgpu's Vulkan device.
///
/// # Safety
/// `device` outlives the result and everything made from it.
pub unsafe fn adopt(device: &wgpu::Device) -> Result<Device> {
    let device = unsafe { device.as_hal::<Vulkan>() }.context("wgpu is not running on Vulkan")?;
    let instance = device.shared_instance();
    let version = instance.instance_api_version();
    let host = Host::from_ash(
        instance.entry(),
        instance.raw_instance(),
        device.raw_physical_device(),
        device.raw_device(),
    );
    Ok(unsafe { Device::adopt(host.api_version(version >> 22 & 0x7F, version >> 12 & 0x3FF)) }?)
}

/// A whole buffer.
///
/// # Safety
/// It has `STORAGE` usage (scratch also `INDIRECT`) and outlives the commands that name it: wgpu
/// does not see those. Unless it is scratch, wgpu has written or cleared all of it before they run,
/// or else wgpu zeroes it at its own first use.
pub unsafe fn slice<T: Pod>(buffer: &wgpu::Buffer) -> Result<Slice<T>> {
    let raw = unsafe { buffer.as_hal::<Vulkan>() }.context("not a live Vulkan buffer")?;
    Ok(unsafe { Slice::from_raw(raw.raw_handle(), 0, buffer.size() / size_of::<T>() as u64) })
}

/// A command buffer of `work`, to submit between wgpu's own. wgpu does not let one encoder hold
/// both kinds of commands, and places no barriers for these.
///
/// # Safety
/// `recording` is not reset or dropped until the commands have finished.
pub unsafe fn encode(
    device: &wgpu::Device,
    guest: &Device,
    recording: &mut Recording,
    work: impl FnOnce(&mut Recorder) -> vkprim::Result<()>,
) -> Result<wgpu::CommandBuffer> {
    let compute = Access::COMPUTE_READ | Access::COMPUTE_WRITE;
    // All that wgpu can do to a buffer in its passes and copies.
    let any = compute
        | Access::TRANSFER_READ
        | Access::TRANSFER_WRITE
        | Access::INDIRECT_READ
        | Access::INDEX_READ
        | Access::VERTEX_ATTRIBUTE_READ
        | Access::VERTEX_SHADER_READ
        | Access::FRAGMENT_SHADER_READ
        | Access::FRAGMENT_SHADER_WRITE;
    let mut encoder = device.create_command_encoder(&Default::default());
    unsafe {
        encoder.as_hal_mut::<Vulkan, _, Result<()>>(|raw| {
            let commands = raw.context("wgpu is not running on Vulkan")?.raw_handle();
            let mut rec = Recorder::new(guest, commands, recording);
            rec.barrier(any, compute);
            work(&mut rec)?;
            rec.barrier(compute, any);
            Ok(())
        })
    }?;
    Ok(encoder.finish())
}
