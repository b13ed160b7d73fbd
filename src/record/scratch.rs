//! Sizing and carving an operation's working memory.

use std::sync::Arc;

use ash::vk;

use crate::device::{Bytes, Device, Result, ensure};

/// Regions start on a cache line of any GPU, if the scratch itself does.
const REGION_ALIGNMENT: u64 = 256;
/// An empty range cannot be bound.
const LEAST_BYTES: u64 = 16;
/// The most [`Growing`] regions of one operation.
const MAX_GROWING: usize = 12;

/// The working memory that an operation needs. It may hold garbage.
///
/// An operation's `scratch()` serves every call. Its `scratch_for(len)` serves those whose host
/// length is at most `len`, and those with a device length or with segments whose slices hold no
/// more than `len` elements.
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
    /// The least that serves each of these. Operations that run one after another can share it.
    ///
    /// ```
    /// use vkprim::{Gpu, Scan, Scratch, Sort};
    ///
    /// let gpu = Gpu::new()?;
    /// let sort = Sort::keys::<u32>().max_len(100_000).build(gpu.device())?;
    /// let scan = Scan::sum::<u32>().max_len(100_000).build(gpu.device())?;
    /// assert_eq!(Scratch::shared_by([scan.scratch(), sort.scratch()]).size, sort.scratch().size);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn shared_by(all: impl IntoIterator<Item = Self>) -> Self {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER.as_raw();
        all.into_iter().fold(Self { size: LEAST_BYTES, alignment: 1, usage }, |both, one| Self {
            size: both.size.max(one.size),
            // Alignments are powers of two.
            alignment: both.alignment.max(one.alignment),
            usage: both.usage | one.usage,
        })
    }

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
        given.check_in_buffer("scratch")?;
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
    pub fn of(self, scratch: impl Into<Bytes>) -> Bytes {
        let mut region = scratch.into();
        (region.offset, region.size) = (region.offset.saturating_add(self.offset), self.size);
        region
    }
}

/// A region whose size follows the length of each call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growing(usize);

impl Growing {
    pub fn of(self, scratch: CarvedScratch) -> Bytes {
        let [before, end] = [scratch.ends[self.0], scratch.ends[self.0 + 1]];
        let offset = before.next_multiple_of(REGION_ALIGNMENT);
        Region { offset, size: end - offset }.of(scratch)
    }
}

/// One call's scratch, carved for its length.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CarvedScratch {
    all: Bytes,
    /// Of the fixed regions, and then of each growing one.
    ends: [u64; MAX_GROWING + 1],
}

impl From<CarvedScratch> for Bytes {
    fn from(scratch: CarvedScratch) -> Self {
        scratch.all
    }
}

/// The bytes of a growing region for a length.
type Size = Box<dyn Fn(u64) -> u64 + Send + Sync>;

/// Lays regions out one after the other, so that one function both sizes and carves scratch.
pub(crate) struct ScratchLayout<'a> {
    device: &'a Device,
    end: u64,
    growing: Vec<Size>,
}

impl<'a> ScratchLayout<'a> {
    pub fn new(device: &'a Device) -> Self {
        Self { device, end: 0, growing: Vec::new() }
    }

    /// A region that one binding can hold. It is never empty, since an empty range cannot be bound.
    pub fn region(&mut self, name: &str, bytes: u64) -> Result<Region> {
        check_binding(self.device, name, bytes)?;
        Ok(self.take(bytes.max(LEAST_BYTES)))
    }

    /// The same for a region that takes `bytes(len)` in a call whose length is at most `len`. That
    /// must never fall as `len` rises, and is asked only up to `max_len`.
    pub fn growing(
        &mut self,
        name: &str,
        max_len: u32,
        bytes: impl Fn(u64) -> u64 + Send + Sync + 'static,
    ) -> Result<Growing> {
        check_binding(self.device, name, bytes(max_len.into()))?;
        self.grow(Box::new(move |len| bytes(len.min(max_len.into()))))
    }

    /// The scratch of an operation that this one records, for a length of at most `max_len`.
    pub fn nested_growing(
        &mut self,
        max_len: u32,
        scratch: impl Fn(u64) -> Scratch + Send + Sync + 'static,
    ) -> Result<Growing> {
        self.grow(Box::new(move |len| scratch(len.min(max_len.into())).size))
    }

    /// The memory for the greatest length.
    pub fn finish(self) -> Scratch {
        self.sizes().at(u64::MAX)
    }

    pub fn sizes(self) -> ScratchSizes {
        let alignment = self.device.limits().offset_alignment.max(16);
        let mut usage =
            vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::INDIRECT_BUFFER;
        if self.device.wanted.addresses {
            usage |= vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        }
        ScratchSizes {
            fixed: self.end,
            growing: self.growing.into(),
            alignment,
            usage: usage.as_raw(),
        }
    }

    fn take(&mut self, size: u64) -> Region {
        let offset = self.end.next_multiple_of(REGION_ALIGNMENT);
        self.end = offset + size;
        Region { offset, size }
    }

    fn grow(&mut self, size: Size) -> Result<Growing> {
        let index = self.growing.len();
        ensure!(index < MAX_GROWING, LimitExceeded, "over {MAX_GROWING} regions of scratch grow");
        self.growing.push(size);
        Ok(Growing(index))
    }
}

/// A finished layout: the fixed regions, then the growing ones.
#[derive(Clone)]
pub(crate) struct ScratchSizes {
    fixed: u64,
    growing: Arc<[Size]>,
    alignment: u64,
    usage: u32,
}

impl ScratchSizes {
    /// The scratch of a call whose length is at most `len`.
    pub fn at(&self, len: u64) -> Scratch {
        self.ending_at(self.ends(len)[self.growing.len()])
    }

    /// Checks the caller's slice for such a call, and cuts it to the part that is used.
    pub fn carve(&self, operation: &str, given: Bytes, len: u64) -> Result<CarvedScratch> {
        let ends = self.ends(len);
        let all = self.ending_at(ends[self.growing.len()]).check(operation, given)?;
        Ok(CarvedScratch { all, ends })
    }

    fn ends(&self, len: u64) -> [u64; MAX_GROWING + 1] {
        let mut ends = [self.fixed; MAX_GROWING + 1];
        for (index, bytes) in self.growing.iter().enumerate() {
            let offset = ends[index].next_multiple_of(REGION_ALIGNMENT);
            ends[index + 1] = offset + bytes(len).max(LEAST_BYTES);
        }
        ends
    }

    fn ending_at(&self, end: u64) -> Scratch {
        Scratch { size: end.max(LEAST_BYTES), alignment: self.alignment, usage: self.usage }
    }
}

impl std::fmt::Debug for ScratchSizes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ScratchSizes({} to {} bytes)", self.at(0).size, self.at(u64::MAX).size)
    }
}

/// Refuses `bytes` of `name` if they are too many for one array of a kernel.
pub(crate) fn check_binding(device: &Device, name: &str, bytes: u64) -> Result<()> {
    let limit = device.max_array_bytes();
    ensure!(
        bytes <= limit,
        LimitExceeded,
        "{name} would take {bytes} bytes, {}",
        device.over_the_limit(limit)
    );
    Ok(())
}
