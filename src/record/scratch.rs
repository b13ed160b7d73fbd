//! Sizing and carving an operation's working memory.

use ash::vk;

use crate::device::ensure;
use crate::{Bytes, Device, Result};

/// Regions start on a cache line of any GPU, if the scratch itself does.
const REGION_ALIGNMENT: u64 = 256;

/// The working memory that an operation needs. It may hold garbage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scratch {
    /// Its size in bytes; never zero.
    pub size: u64,
    /// What its offset in the buffer must be a multiple of.
    pub alignment: u64,
    /// The `VkBufferUsageFlags` that its buffer must have.
    pub usage: u32,
}

impl Scratch {
    /// Checks the caller's slice, and cuts it to the part that the operation uses.
    pub(crate) fn check(&self, operation: &str, given: Bytes) -> Result<Bytes> {
        ensure!(
            given.size >= self.size,
            InvalidArgument,
            "scratch holds {} bytes but this {operation} needs {}; size it with scratch()",
            given.size,
            self.size
        );
        ensure!(
            given.offset.is_multiple_of(self.alignment),
            InvalidArgument,
            "scratch starts at byte {}, which is not a multiple of {}; align it as scratch() says",
            given.offset,
            self.alignment
        );
        Ok(given.truncate(self.size))
    }
}

/// One part of the scratch, which is bound on its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    offset: u64,
    size: u64,
}

impl Region {
    /// This region of scratch that [`Scratch::check`] accepted.
    pub fn of(self, scratch: Bytes) -> Bytes {
        let mut region = scratch;
        (region.offset, region.size) = (scratch.offset.saturating_add(self.offset), self.size);
        region
    }
}

/// Lays regions out one after the other, so that one function both sizes and carves scratch.
pub(crate) struct ScratchLayout<'a> {
    device: &'a Device,
    end: u64,
}

impl<'a> ScratchLayout<'a> {
    pub fn new(device: &'a Device) -> Self {
        Self { device, end: 0 }
    }

    /// A region that one binding can hold. It is never empty, since an empty range cannot be bound.
    pub fn region(&mut self, name: &str, bytes: u64) -> Result<Region> {
        check_binding(self.device, name, bytes)?;
        Ok(self.take(bytes.max(16)))
    }

    /// The scratch of an operation that this one records.
    pub fn nested(&mut self, scratch: Scratch) -> Region {
        self.take(scratch.size)
    }

    pub fn finish(self) -> Scratch {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
        let alignment = self.device.limits().offset_alignment.max(16);
        Scratch { size: self.end.max(16), alignment, usage: usage.as_raw() }
    }

    fn take(&mut self, size: u64) -> Region {
        let offset = self.end.next_multiple_of(REGION_ALIGNMENT);
        self.end = offset + size;
        Region { offset, size }
    }
}

/// Refuses `bytes` of `name` if one binding cannot hold them.
pub(crate) fn check_binding(device: &Device, name: &str, bytes: u64) -> Result<()> {
    let limit = device.limits().max_binding_bytes;
    ensure!(
        bytes <= limit,
        LimitExceeded,
        "{name} would take {bytes} bytes, over the limit of {limit} for one binding on {} \
         (maxStorageBufferRange); use fewer elements",
        device.info().name
    );
    Ok(())
}
