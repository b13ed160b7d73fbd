//! Constants that push constants have no room for: where views and addresses lie, a custom
//! operator's large `Params`, and a scan's initial value from the host.
//!
//! The host writes them while it records, so they cost no command and no barrier. A `Recording`
//! that never has any allocates nothing here.

use std::ptr::NonNull;
use std::sync::Arc;

use ash::vk;

use crate::device::{Bytes, Core, Error, RawBuffer, Result, ensure, failed};

const PAGE_BYTES: u64 = 64 << 10;
/// The most that any device asks of a uniform or a storage buffer's offset.
const ALIGNMENT: u64 = 256;

/// The pages of one `Recording`. They grow on demand and are kept over resets.
pub(super) struct Constants {
    core: Arc<Core>,
    pages: Vec<Page>,
    /// The bytes taken since the last reset, as if the pages were one.
    taken: u64,
}

struct Page {
    core: Arc<Core>,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    mapped: Option<NonNull<u8>>,
}

// SAFETY: the mapping is the page's own, and is written only through `&mut Constants`.
unsafe impl Send for Page {}
unsafe impl Sync for Page {}

impl Constants {
    pub fn new(core: Arc<Core>) -> Self {
        Self { core, pages: Vec::new(), taken: 0 }
    }

    /// A slice that holds `bytes` until the next reset.
    pub fn add(&mut self, bytes: &[u8]) -> Result<Bytes> {
        let size = bytes.len() as u64;
        ensure!(
            size <= PAGE_BYTES,
            LimitExceeded,
            "{size} bytes of constants are over {PAGE_BYTES}"
        );
        if self.taken % PAGE_BYTES + size > PAGE_BYTES {
            self.taken = self.taken.next_multiple_of(PAGE_BYTES);
        }
        let (index, offset) = ((self.taken / PAGE_BYTES) as usize, self.taken % PAGE_BYTES);
        if index == self.pages.len() {
            self.pages.push(Page::new(&self.core)?);
        }
        let Page { buffer, mapped, .. } = self.pages[index];
        let mapped = mapped.ok_or(Error::OutOfHostMemory)?;
        self.taken += size.next_multiple_of(ALIGNMENT);
        // SAFETY: the range lies in the page, and no command has been given it since the last reset.
        unsafe {
            mapped.add(offset as usize).as_ptr().copy_from(bytes.as_ptr(), bytes.len());
            Ok(Bytes::from_raw(RawBuffer(buffer), offset, size))
        }
    }

    /// # Safety
    /// No pending command buffer reads the constants.
    pub unsafe fn reset(&mut self) {
        self.taken = 0;
    }
}

impl Page {
    fn new(core: &Arc<Core>) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let (vk, mut usage) = (&core.vk, Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER);
        let mut flags = vk::MemoryAllocateFlagsInfo::default();
        if core.buffer_address.is_some() {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
            flags.flags = vk::MemoryAllocateFlags::DEVICE_ADDRESS;
        }
        let info = vk::BufferCreateInfo::default().size(PAGE_BYTES).usage(usage);
        // SAFETY: the memory is chosen by the buffer's own requirements. The page is filled in step
        // by step, so that `drop` frees whatever exists when a step fails.
        unsafe {
            let buffer = vk.create_buffer(&info, None).map_err(failed("vkCreateBuffer"))?;
            let mut this =
                Self { core: core.clone(), buffer, memory: vk::DeviceMemory::null(), mapped: None };
            let needs = vk.get_buffer_memory_requirements(buffer);
            let mut allocate = |types: u32| match types & needs.memory_type_bits {
                0 => Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY),
                types => {
                    let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
                    let info = info.memory_type_index(types.trailing_zeros()).push_next(&mut flags);
                    vk.allocate_memory(&info, None)
                }
            };
            // The part of a GPU's memory that the host can see may be small, and full.
            let memory = allocate(core.host_memory.on_device)
                .or_else(|_| allocate(core.host_memory.on_host));
            this.memory = memory.map_err(failed("vkAllocateMemory"))?;
            vk.bind_buffer_memory(buffer, this.memory, 0).map_err(failed("vkBindBufferMemory"))?;
            let mapped = vk.map_memory(this.memory, 0, PAGE_BYTES, vk::MemoryMapFlags::empty());
            this.mapped = NonNull::new(mapped.map_err(failed("vkMapMemory"))?.cast());
            Ok(this)
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // SAFETY: `Recorder::new` requires the recording to outlive the commands.
        unsafe {
            self.core.vk.destroy_buffer(self.buffer, None);
            self.core.vk.free_memory(self.memory, None);
        }
    }
}
