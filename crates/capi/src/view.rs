//! Slices that are more than a range of a buffer: fields, padded rows and bare addresses.

use vkprim::{Bytes, Result, Slice};

use crate::data::VkprimSlice;
use crate::pointers::{Growing, read, size_through};
use crate::result::require;
use crate::vulkan::{VkBuffer, VkDeviceAddress, VkDeviceSize};

/// The size that marks a slice as a pointer to a view. No buffer is as large.
const POINTS_TO_VIEW: u64 = u64::MAX - 1;

/// A field of each struct in an array, padded rows, or memory that is known by its address.
/// vkprim_view makes a slice of it.
#[repr(C)]
pub struct VkprimView {
    /// `sizeof(VkprimView)`.
    pub struct_size: usize,
    /// As in VkprimSlice.
    pub buffer: VkBuffer,
    /// In place of a buffer, for an operation that was built with vkprim_device_addressed. No
    /// other slice of the call names the same memory by its buffer where one of them is written.
    pub address: VkDeviceAddress,
    /// The bytes before the first element, in the buffer or from the address.
    pub offset: VkDeviceSize,
    /// The bytes from there on, gaps included. A run that they do not hold whole is left out.
    pub size: VkDeviceSize,
    /// The bytes of one field, or of one row without its padding. With a stride of zero, zero.
    pub run_size: VkDeviceSize,
    /// The bytes from one run's start to the next one's, or zero for no gaps. Gaps need an operation
    /// that was built with vkprim_device_strided.
    pub stride: VkDeviceSize,
}

unsafe impl Growing for VkprimView {
    const FIRST_SIZE: usize = size_through!(stride);
}

/// A slice that stands for `view` in the arguments of any operation, but not for scratch. It points
/// to `view`, which must live until the function that records it returns.
#[unsafe(no_mangle)]
pub extern "C" fn vkprim_view(view: *const VkprimView) -> VkprimSlice {
    VkprimSlice { buffer: 0, offset: view.expose_provenance() as u64, size: POINTS_TO_VIEW }
}

impl VkprimSlice {
    pub(crate) fn points_to_view(self) -> bool {
        (self.buffer, self.size) == (0, POINTS_TO_VIEW)
    }

    /// For a slice that [points to one](Self::points_to_view).
    pub(crate) fn view(self) -> Result<Bytes> {
        let pointer = std::ptr::with_exposed_provenance(self.offset as usize);
        // SAFETY: the caller vouches that the view still lives.
        let VkprimView { buffer, address, offset, size, run_size, stride, .. } =
            unsafe { read("view", pointer) }?;
        require((buffer == 0) != (address == 0), "a view needs a buffer or an address; set one")?;
        let all = if address == 0 {
            VkprimSlice { buffer, offset, size }.get()?
        } else {
            let end = address.checked_add(offset).and_then(|start| start.checked_add(size));
            require(end.is_some(), "a view's address, offset and size add up to over 64 bits")?;
            // SAFETY: the caller vouches for the range.
            unsafe { Slice::from_address(address + offset, size) }
        };
        if (run_size, stride) == (0, 0) {
            return Ok(all);
        }
        require(
            (1..=stride).contains(&run_size),
            "a view's run_size must be from 1 to its stride",
        )?;
        all.padded_rows(run_size, stride)
    }
}
