//! Sorts a vulkano buffer, and checks the result.

mod set_up;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk;
use vkprim::bytemuck::Pod;
use vkprim::{Access, Host, Len, Recorder, Recording, Slice, Sort};
use vulkano::VulkanObject;
use vulkano::buffer::{Buffer, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{CommandBuffer, CommandBufferLevel, RecordingCommandBuffer};
use vulkano::device::{Device, Queue};
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};

const LEN: u32 = 50_000;

fn main() -> Result<()> {
    let (instance, _messenger) = set_up::instance()?;
    let queue = set_up::compute_queue(&instance)?;
    let device = queue.device();
    // SAFETY: `queue` holds the device, and is dropped after all that is made from `guest`.
    let guest = unsafe { vkprim::Device::adopt(host(device)?) }?;
    let sort = Sort::keys::<u32>().max_len(LEN.into()).build(&guest)?;

    let memory = Arc::new(StandardMemoryAllocator::new_default(device.clone()));
    let usage = BufferUsage::STORAGE_BUFFER | BufferUsage::INDIRECT_BUFFER;
    let info = BufferCreateInfo { usage, ..Default::default() };
    let memory_type_filter = MemoryTypeFilter::HOST_RANDOM_ACCESS;
    let mapped = AllocationCreateInfo { memory_type_filter, ..Default::default() };
    let mut expected = Vec::from_iter((0..LEN).map(|index| index.wrapping_mul(2_654_435_761)));
    let keys = Buffer::from_iter(memory.clone(), info.clone(), mapped, expected.clone())?;
    let scratch = Buffer::new_slice::<u8>(memory, info, Default::default(), sort.scratch().size)?;

    // An `AutoCommandBufferBuilder` has no handle until it is built, so it cannot take our commands.
    let pools = Arc::new(StandardCommandBufferAllocator::new(device.clone(), Default::default()));
    let (family, level) = (queue.queue_family_index(), CommandBufferLevel::Primary);
    let commands = RecordingCommandBuffer::new(pools, family, level, Default::default())?;
    let mut recording = Recording::new(&guest);
    // SAFETY: the buffers and the recording outlive the wait.
    unsafe {
        let mut rec = Recorder::new(&guest, commands.handle(), &mut recording);
        sort.record(&mut rec, slice(&keys), Len::Host(keys.len()), slice(&scratch))?;
        rec.barrier(Access::COMPUTE_WRITE, Access::HOST_READ);
        submit_and_wait(&queue, &commands.end()?)?;
    }

    expected.sort();
    ensure!(*keys.read()? == expected, "the GPU's order is not the CPU's");
    println!("{}: sorted {LEN} keys of a vulkano buffer", guest.info().name);
    Ok(())
}

/// vulkano has ash's handles but no `ash::Entry`, so its loader is asked for its own entry point.
fn host(device: &Device) -> Result<Host> {
    let instance = device.instance();
    let name = c"vkGetInstanceProcAddr".as_ptr();
    // SAFETY: that is the type of the function with this name.
    let loader = unsafe {
        let found = instance.library().get_instance_proc_addr(instance.handle(), name);
        std::mem::transmute::<unsafe extern "system" fn(), vkprim::GetInstanceProcAddr>(
            found.context("the loader has no vkGetInstanceProcAddr")?,
        )
    };
    let host =
        Host::new(loader, instance.handle(), device.physical_device().handle(), device.handle());
    Ok(host.api_version(instance.api_version().major, instance.api_version().minor))
}

/// # Safety
/// As [`Slice::from_raw`]: vulkano does not see vkprim's commands, and keeps nothing alive for them.
unsafe fn slice<T: Pod>(buffer: &Subbuffer<[T]>) -> Slice<T> {
    unsafe { Slice::from_raw(buffer.buffer().handle(), buffer.offset(), buffer.len()) }
}

/// vulkano's own `submit` takes only command buffers that it has tracked.
///
/// # Safety
/// All that `commands` name is alive.
unsafe fn submit_and_wait(queue: &Arc<Queue>, commands: &CommandBuffer) -> Result<()> {
    let handles = [commands.handle()];
    let info = vk::SubmitInfo::default().command_buffers(&handles);
    let submit = queue.device().fns().v1_0.queue_submit;
    queue.with(|mut locked| {
        unsafe { submit(queue.handle(), 1, &info, vk::Fence::null()) }.result()?;
        Ok(locked.wait_idle()?)
    })
}
