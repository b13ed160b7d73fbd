//! Typed ranges of buffers, and image views.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Bound, Range, RangeBounds};

use ash::vk;
use bytemuck::Pod;

use super::error::{Result, ensure};
use super::handle::{RawBuffer, RawImageView};
use super::lease::Lease;

/// A range of `T`s in a storage buffer. It may start at any element.
pub struct Slice<T> {
    pub(crate) buffer: vk::Buffer,
    /// In bytes, as is `size`.
    pub(crate) offset: u64,
    pub(crate) size: u64,
    pub(crate) lease: Option<Lease>,
    element: PhantomData<fn() -> T>,
}

/// A range of a storage buffer without a type: scratch, and a kernel's bindings.
pub type Bytes = Slice<u8>;

impl<T: Pod> Slice<T> {
    const ELEMENT: u64 = size_of::<T>() as u64;

    /// `len` elements of `buffer`, from byte `offset`.
    ///
    /// # Safety
    /// The range, rounded out to whole words, lies in a buffer of the device that it is recorded on.
    /// The buffer has
    /// `STORAGE_BUFFER` usage (and `INDIRECT_BUFFER` if it is scratch or holds a grid), and lives,
    /// with its memory bound, until all commands that name it have finished.
    pub unsafe fn from_raw(buffer: impl Into<RawBuffer>, offset: u64, len: u64) -> Self {
        let size = len.saturating_mul(Self::ELEMENT);
        Self { buffer: buffer.into().0, offset, size, ..Self::default() }
    }

    /// Its buffer and its offset in bytes, as [`Slice::from_raw`] takes them.
    pub fn as_raw(&self) -> (RawBuffer, u64) {
        (RawBuffer(self.buffer), self.offset)
    }

    /// The number of elements.
    pub fn len(&self) -> u64 {
        self.size.checked_div(Self::ELEMENT).unwrap_or(0)
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements in `range`.
    pub fn slice(self, range: impl RangeBounds<u64>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        ensure!(
            start <= end && end <= self.len(),
            InvalidArgument,
            "range {start}..{end} is not within a slice of {} elements",
            self.len()
        );
        let offset = self.offset.saturating_add(start * Self::ELEMENT);
        Ok(Self { offset, size: (end - start) * Self::ELEMENT, ..self })
    }

    /// The same bytes as elements of another type, less any that do not fill a last element.
    pub fn cast<U: Pod>(self) -> Slice<U> {
        let Self { buffer, offset, size, lease, .. } = self;
        let size = size - size.checked_rem(Slice::<U>::ELEMENT).unwrap_or(size);
        Slice { buffer, offset, size, lease, element: PhantomData }
    }

    /// The same range without its type.
    pub fn bytes(self) -> Bytes {
        self.cast()
    }

    /// The first `len` elements, or all if there are fewer.
    pub(crate) fn truncate(self, len: u64) -> Self {
        Self { size: self.len().min(len) * Self::ELEMENT, ..self }
    }

    pub(crate) fn byte_range(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.size)
    }

    pub(crate) fn overlaps<U: Pod>(&self, other: &Slice<U>) -> bool {
        let (a, b) = (self.byte_range(), other.byte_range());
        // A driver may give a dropped buffer's handle to a new one. Its lease is never given again,
        // and binding the dropped one reports what is really wrong.
        let leases_differ = self.lease.zip(other.lease).is_some_and(|(own, other)| own != other);
        self.buffer == other.buffer && !leases_differ && a.start.max(b.start) < a.end.min(b.end)
    }
}

/// An operation's slice, named for error messages.
#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Read(&'static str, Bytes),
    Written(&'static str, Bytes),
}

/// Refuses slices that overlap where one is written.
pub(crate) fn check_disjoint(operands: &[Operand]) -> Result<()> {
    use Operand::{Read, Written};
    for (index, first) in operands.iter().enumerate() {
        for second in &operands[index + 1..] {
            let (Read(a, x) | Written(a, x), Read(b, y) | Written(b, y)) = (first, second);
            ensure!(
                matches!((first, second), (Read(..), Read(..))) || !x.overlaps(y),
                InvalidArgument,
                "{a} (bytes {:?}) and {b} (bytes {:?}) overlap, and one is written; \
                 give each its own range",
                x.byte_range(),
                y.byte_range()
            );
        }
    }
    Ok(())
}

/// An empty slice of no buffer, for a binding that a kernel's variant does not use.
impl<T> Default for Slice<T> {
    fn default() -> Self {
        Self { buffer: vk::Buffer::null(), offset: 0, size: 0, lease: None, element: PhantomData }
    }
}

impl<T> Clone for Slice<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slice<T> {}

impl<T> std::fmt::Debug for Slice<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Slice({:?}, {} bytes from {})", self.buffer, self.size, self.offset)
    }
}

/// An image view, and the layout that its image has when the commands run.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImageView {
    pub(crate) view: vk::ImageView,
    pub(crate) layout: vk::ImageLayout,
    pub(crate) lease: Option<Lease>,
    /// What it shows, if a safe wrapper made it.
    pub(crate) levels: Option<Levels>,
}

/// A range of an image's mip levels. Those of each further layer follow the first layer's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Levels {
    /// The image's handle.
    pub image: NonZeroU64,
    pub first: u32,
    pub end: u32,
}

impl Levels {
    pub fn new(image: u64, Range { start: first, end }: Range<u32>) -> Option<Self> {
        Some(Self { image: NonZeroU64::new(image)?, first, end }).filter(|_| first < end)
    }
}

impl ImageView {
    /// `view`, whose image is in the `VkImageLayout` with the value `layout`.
    ///
    /// # Safety
    /// The view belongs to the device that it is recorded on, has the usage, type and format that
    /// the shader declares, and lives until all commands that name it have finished. The layout
    /// is right, and allows the shader's access.
    pub unsafe fn from_raw(view: impl Into<RawImageView>, layout: i32) -> Self {
        Self { view: view.into().0, layout: vk::ImageLayout::from_raw(layout), ..Self::default() }
    }

    /// Whether the first mip levels of both are known to be the same memory.
    pub(crate) fn starts_at_level_of(&self, other: &Self) -> bool {
        match self.levels.zip(other.levels) {
            Some((own, other)) => (own.image, own.first) == (other.image, other.first),
            None => self.view == other.view,
        }
    }

    /// The view and its layout, as [`ImageView::from_raw`] takes them.
    pub fn as_raw(&self) -> (RawImageView, i32) {
        (RawImageView(self.view), self.layout.as_raw())
    }
}
