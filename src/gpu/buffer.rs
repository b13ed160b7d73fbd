//! Buffers, and moving data to and from them.

use std::sync::Arc;

use ash::vk::{self, Handle};
use bytemuck::Pod;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::Allocation;

use super::context::Context;
use super::open::Gpu;
use crate::device::{Bytes, Error, RawBuffer, Result, Share, Slice, ensure, failed};
use crate::record::Scratch;

/// The most that is staged in host-visible memory at once.
const STAGING_BYTES: usize = 64 << 20;

/// Device memory that holds `T`s. Commands that name it keep it alive.
#[derive(Clone)]
pub struct Buffer<T> {
    slice: Slice<T>,
    _memory: Share,
}

impl<T: Pod> Buffer<T> {
    /// All of it. Recording the slice after the buffer is dropped is an error.
    pub fn slice(&self) -> Slice<T> {
        self.slice
    }
}

impl<T> std::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Buffer").field(&self.slice).finish()
    }
}

impl Gpu {
    /// A buffer of `len` elements with unspecified contents.
    pub fn buffer<T: Pod>(&self, len: u64) -> Result<Buffer<T>> {
        let Buffer { slice, _memory } = self.bytes(len.saturating_mul(size_of::<T>() as u64))?;
        Ok(Buffer { slice: slice.cast(), _memory })
    }

    fn bytes(&self, len: u64) -> Result<Buffer<u8>> {
        let memory = Memory::new(&self.context, len, MemoryLocation::GpuOnly)?;
        let mut slice = memory.slice(len);
        let memory: Share = Arc::new(memory);
        slice.lease = Some(self.device.core.leases.grant(&memory));
        Ok(Buffer { slice, _memory: memory })
    }

    /// A buffer to use as an operation's scratch.
    pub fn scratch(&self, needed: Scratch) -> Result<Buffer<u8>> {
        self.buffer(needed.size)
    }

    /// A buffer that holds `data`.
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        let buffer = self.buffer(data.len() as u64)?;
        self.write(buffer.slice(), data)?;
        Ok(buffer)
    }

    /// Overwrites `target`, whose length must be that of `data`.
    pub fn write<T: Pod>(&self, target: Slice<T>, data: &[T]) -> Result<()> {
        let (room, given) = (target.len(), data.len() as u64);
        ensure!(
            room == given,
            InvalidArgument,
            "cannot write {given} elements to a slice of {room}"
        );
        self.write_bytes(target.bytes(), as_bytes(data)?)
    }

    fn write_bytes(&self, target: Bytes, bytes: &[u8]) -> Result<()> {
        let mut rest = target;
        for part in bytes.chunks(STAGING_BYTES) {
            let size = part.len() as u64;
            let mut staging = Memory::new(&self.context, size, MemoryLocation::CpuToGpu)?;
            staging.mapped(part.len())?.copy_from_slice(part);
            self.run(|job| job.copy(staging.slice(size), rest.truncate(size)))?;
            rest = rest.slice(size..)?;
        }
        Ok(())
    }

    /// The elements of `source`.
    pub fn read<T: Pod>(&self, source: Slice<T>) -> Result<Vec<T>> {
        let len = usize::try_from(source.len()).map_err(|_| Error::OutOfHostMemory)?;
        let mut data =
            bytemuck::allocation::try_zeroed_vec(len).map_err(|()| Error::OutOfHostMemory)?;
        self.read_bytes(source.bytes(), bytemuck::try_cast_slice_mut(&mut data).map_err(no_size)?)?;
        Ok(data)
    }

    fn read_bytes(&self, source: Bytes, bytes: &mut [u8]) -> Result<()> {
        if let Some(stride) = source.stride {
            let (words, lead) = source.in_whole_words();
            let with_gaps = self.read(words)?;
            let steps = with_gaps[lead as usize..].chunks(stride.step() as usize);
            for (run, step) in bytes.chunks_mut(stride.run() as usize).zip(steps) {
                run.copy_from_slice(&step[..run.len()]);
            }
            return Ok(());
        }
        let mut rest = source;
        for part in bytes.chunks_mut(STAGING_BYTES) {
            let size = part.len() as u64;
            let mut staging = Memory::new(&self.context, size, MemoryLocation::GpuToCpu)?;
            self.run(|job| job.copy(rest.truncate(size), staging.slice(size)))?;
            part.copy_from_slice(staging.mapped(part.len())?);
            rest = rest.slice(size..)?;
        }
        Ok(())
    }

    /// For a slice of one element.
    pub(crate) fn read_first<T: Pod>(&self, slice: Slice<T>) -> Result<T> {
        Ok(self.read(slice)?.pop().unwrap_or_else(bytemuck::Zeroable::zeroed))
    }
}

fn as_bytes<T: Pod>(data: &[T]) -> Result<&[u8]> {
    bytemuck::try_cast_slice(data).map_err(no_size)
}

fn no_size(_: bytemuck::PodCastError) -> Error {
    Error::InvalidArgument("a buffer's elements must not have size zero".into())
}

/// A Vulkan buffer with its memory.
pub(super) struct Memory {
    context: Arc<Context>,
    buffer: vk::Buffer,
    allocation: Option<Allocation>,
}

impl Memory {
    pub fn new(context: &Arc<Context>, bytes: u64, location: MemoryLocation) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        context.check_size(bytes)?;
        let mut usage = Usage::STORAGE_BUFFER
            | Usage::UNIFORM_BUFFER
            | Usage::INDIRECT_BUFFER
            | Usage::TRANSFER_SRC
            | Usage::TRANSFER_DST;
        if context.has_addresses {
            usage |= Usage::SHADER_DEVICE_ADDRESS;
        }
        let info =
            vk::BufferCreateInfo::default().size(bytes.max(4).next_multiple_of(4)).usage(usage);
        // SAFETY: the memory is chosen by the buffer's own requirements.
        unsafe {
            let buffer = context.vk.create_buffer(&info, None).map_err(failed("vkCreateBuffer"))?;
            let mut this = Self { context: context.clone(), buffer, allocation: None };
            let mut needs = context.vk.get_buffer_memory_requirements(buffer);
            // On a cache line, so that kernels' rows of accesses do not straddle two.
            needs.alignment = needs.alignment.max(256);
            let memory = this.allocation.insert(context.allocate(needs, location, true)?);
            let bound = context.vk.bind_buffer_memory(buffer, memory.memory(), memory.offset());
            bound.map_err(failed("vkBindBufferMemory"))?;
            Ok(this)
        }
    }

    /// The first `bytes`, without a lease: the caller keeps `self` until the commands finish.
    pub fn slice(&self, bytes: u64) -> Bytes {
        // SAFETY: callers pass the size that they made the buffer with.
        unsafe { Slice::from_raw(RawBuffer::from_raw(self.buffer.as_raw()), 0, bytes) }
    }

    pub fn mapped(&mut self, bytes: usize) -> Result<&mut [u8]> {
        let mapped = self.allocation.as_mut().and_then(|a| a.mapped_slice_mut()?.get_mut(..bytes));
        mapped.ok_or_else(|| Error::Unsupported("staging memory is not visible to the host".into()))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: commands that name the buffer hold a share in it, or have finished.
        unsafe { self.context.vk.destroy_buffer(self.buffer, None) };
        if let Some(allocation) = self.allocation.take() {
            self.context.free(allocation);
        }
    }
}
