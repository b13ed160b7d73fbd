//! Typed ranges of buffers, and image views.

use std::marker::PhantomData;
use std::num::NonZeroU64;
use std::ops::{Bound, Range, RangeBounds};

use ash::vk::{self, Handle};
use bytemuck::Pod;

use super::error::{Result, ensure};
use super::handle::{RawBuffer, RawImageView};
use super::lease::Lease;
use super::stride::Stride;

/// A range of `T`s in a storage buffer. It may start at any element.
///
/// [`field`](Self::field) and [`padded_rows`](Self::padded_rows) give a *view*, whose elements have
/// gaps between them. Operations take those if they were built for
/// [`Device::strided`](crate::Device::strided).
pub struct Slice<T> {
    /// Null for a bare address, which `offset` then is.
    pub(crate) buffer: vk::Buffer,
    /// In bytes, as is `size`.
    pub(crate) offset: u64,
    /// Of the elements alone, without any gaps.
    pub(crate) size: u64,
    /// `None` unless a gap lies between the first element and the last.
    pub(crate) stride: Option<Stride>,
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
        let (buffer, size) = (buffer.into().0, len.saturating_mul(Self::ELEMENT));
        // A buffer that was forgotten must not turn the offset into an address.
        Self { buffer, offset: if buffer.is_null() { 0 } else { offset }, size, ..Self::default() }
    }

    /// `len` elements from a buffer device address on, for operations that were built for
    /// [`Device::addressed`](crate::Device::addressed). Scratch cannot be given so.
    ///
    /// # Safety
    /// As for [`from_raw`](Self::from_raw). vkprim cannot tell that an address and a buffer are the
    /// same memory, so no slice of the same call names it by its buffer where one of them is written.
    /// Between two calls, you place the barrier for such memory, even in a job.
    pub unsafe fn from_address(address: u64, len: u64) -> Self {
        Self { offset: address, size: len.saturating_mul(Self::ELEMENT), ..Self::default() }
    }

    /// The `F` at byte `offset` of each element, as [`std::mem::offset_of!`] gives it.
    pub fn field<F: Pod>(self, offset: usize) -> Result<Slice<F>> {
        let (element, field, offset) = (Self::ELEMENT, Slice::<F>::ELEMENT, offset as u64);
        ensure!(
            field > 0 && offset.saturating_add(field) <= element,
            InvalidArgument,
            "a field of {field} bytes at byte {offset} does not fit an element of {element}"
        );
        let step = match self.stride {
            None => element,
            Some(stride) => stride.step_of_elements(element)?,
        };
        let (offset, stride) = (self.offset.saturating_add(offset), Stride::new(field, step)?);
        Ok(Slice { offset, stride, ..self.cast() }.with_size(self.len() * field))
    }

    /// The first `row_len` elements of each row of `pitch`, one row after another. The last row needs
    /// no padding after it, and one that is shorter than `row_len` is left out. A `row_len` of 1
    /// gives a column.
    pub fn padded_rows(self, row_len: u64, pitch: u64) -> Result<Self> {
        ensure!(
            (1..=pitch).contains(&row_len),
            InvalidArgument,
            "a row of {row_len} elements does not fit a pitch of {pitch}; it needs 1 to that many"
        );
        self.check_plain("a slice that is cut into padded rows")?;
        let rows = self.len().checked_sub(row_len).map_or(0, |rest| rest / pitch + 1);
        let [run, step] = [row_len, pitch].map(|len| len.saturating_mul(Self::ELEMENT));
        Ok(Self { stride: Stride::new(run, step)?, ..self }.with_size(rows * run))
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

    /// The elements in `range`. In padded rows, a range that leaves its row must start at its start.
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
        let (before, size) = (start * Self::ELEMENT, (end - start) * Self::ELEMENT);
        let skipped = match self.stride {
            None => before,
            Some(stride) => stride.start_of_range(before, size)?,
        };
        Ok(Self { offset: self.offset.saturating_add(skipped), ..self }.with_size(size))
    }

    /// The same bytes as elements of another type, less any that do not fill a last element.
    pub fn cast<U: Pod>(self) -> Slice<U> {
        let Self { buffer, offset, size, stride, lease, .. } = self;
        let rest = size.checked_rem(Slice::<U>::ELEMENT).unwrap_or(size);
        Slice { buffer, offset, size, stride, lease, element: PhantomData }.with_size(size - rest)
    }

    /// The same range without its type.
    pub fn bytes(self) -> Bytes {
        self.cast()
    }

    /// The first `len` elements, or all if there are fewer.
    pub(crate) fn truncate(self, len: u64) -> Self {
        self.with_size(self.len().min(len) * Self::ELEMENT)
    }

    fn with_size(self, size: u64) -> Self {
        Self { size, stride: self.stride.filter(|stride| size > stride.run()), ..self }
    }

    /// Refuses a view, for what errors call `name`.
    pub(crate) fn check_plain(&self, name: &str) -> Result<()> {
        ensure!(self.stride.is_none(), InvalidArgument, "{name} cannot be a strided view");
        Ok(())
    }

    /// Refuses a bare address too, where Vulkan takes only a range of a buffer.
    pub(crate) fn check_in_buffer(&self, name: &str) -> Result<()> {
        ensure!(
            !self.buffer.is_null(),
            InvalidArgument,
            "{name} needs a buffer, not a bare address"
        );
        self.check_plain(name)
    }

    /// From its first byte to its last, with any gaps.
    pub(crate) fn byte_range(&self) -> Range<u64> {
        let span = self.stride.map_or(self.size, |stride| stride.span(self.size));
        self.offset..self.offset.saturating_add(span)
    }

    pub(crate) fn overlaps<U: Pod>(&self, other: &Slice<U>) -> bool {
        let (a, b) = (self.byte_range(), other.byte_range());
        // A driver may give a dropped buffer's handle to a new one. Its lease is never given again,
        // and binding the dropped one reports what is really wrong.
        let leases_differ = self.lease.zip(other.lease).is_some_and(|(own, other)| own != other);
        self.buffer == other.buffer
            && !leases_differ
            && a.start.max(b.start) < a.end.min(b.end)
            && !Stride::interleave((a, self.stride), (b, other.stride))
    }
}

impl Bytes {
    /// For a binding that a call never touches, where there is no scratch to hold a placeholder. The
    /// recorder binds one of the dispatch's other slices there.
    pub(crate) fn untouched() -> Self {
        Self { offset: u64::MAX, ..Self::default() }
    }

    pub(crate) fn is_untouched(&self) -> bool {
        self.buffer.is_null() && (self.offset, self.size) == (u64::MAX, 0)
    }

    /// What a kernel binds that copies elements of so many bytes word by word, and the bytes of its
    /// first word that lie before the slice. To the kernel, a view always starts on a word.
    pub(crate) fn for_copying(self, element_bytes: u64) -> (Self, u32) {
        let is_as_it_is =
            element_bytes.is_multiple_of(4) || self.stride.is_some() || self.is_untouched();
        if is_as_it_is { (self, 0) } else { self.in_whole_words() }
    }

    /// The whole words that it touches, gaps and all, and the bytes of the first that lie before it.
    pub(crate) fn in_whole_words(self) -> (Self, u32) {
        let (Range { start, end }, lead) = (self.byte_range(), self.offset % 4);
        let size = (end - start).saturating_add(lead + 3) & !3;
        (Self { offset: start - lead, size, stride: None, ..self }, lead as u32)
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
        Self {
            buffer: vk::Buffer::null(),
            offset: 0,
            size: 0,
            stride: None,
            lease: None,
            element: PhantomData,
        }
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
        write!(f, "Slice({:?}, {} bytes from {}", self.buffer, self.size, self.offset)?;
        if let Some(stride) = self.stride {
            write!(f, ", {} of each {}", stride.run(), stride.step())?;
        }
        f.write_str(")")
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
