//! What gather and scatter have in common: indices that name the elements of another array.

use bytemuck::Pod;

use super::element::Element;
use crate::device::{Device, Result, ensure};
use crate::tile::{Shape, check_max_len};

/// The words that a workgroup moves, unless one element has more.
const TILE_WORDS: u32 = 1024;

/// A type of index for a [`Gather`](crate::Gather) or a [`Scatter`](crate::Scatter): `u32`, or `u64`
/// and `i64` as NumPy and PyTorch have them. A negative one names no element.
pub trait ElementIndex: Pod + Into<i128> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! element_indices {
    ($($ty:ty),*) => {$(
        impl sealed::Sealed for $ty {}
        impl ElementIndex for $ty {}
    )*};
}
element_indices!(u32, u64, i64);

/// A builder's settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Options {
    pub width: u64,
    pub max_len: Option<u64>,
    /// Of the indices, and of the array that they name.
    pub row_len: Option<u64>,
    pub named_row_len: Option<u64>,
}

/// Settings that were checked against the device.
#[derive(Clone, Copy, Debug)]
pub(super) struct Indexing {
    pub element: Element,
    pub width: u64,
    pub index_bytes: u64,
    pub max_len: u32,
    pub shape: Shape,
    pub named_row_len: u32,
    pub workgroup: u32,
    /// The indices of a workgroup.
    pub tile: u32,
}

/// The indices of a workgroup, where an element has so many words.
pub(super) fn tile_for(words: u32) -> u32 {
    (TILE_WORDS / words).max(1)
}

impl Options {
    pub const DEFAULT: Self = Self { width: 1, max_len: None, row_len: None, named_row_len: None };

    pub fn check<T, I>(self, device: &Device, operation: &str) -> Result<Indexing> {
        let (element, index_bytes) =
            (Element::new::<T>(device, operation, self.width)?, size_of::<I>() as u64);
        let bytes_each = index_bytes.max(element.bytes.into());
        let shape = self.row_len.map_or(Shape::Whole, |len| Shape::Rows { len });
        shape.check(device, "index")?;
        ensure!(
            self.row_len.is_some() || self.named_row_len.is_none(),
            InvalidArgument,
            "a {operation} along rows needs row_len, the indices in each row"
        );
        let named_row_len = self.named_row_len.or(self.row_len).unwrap_or(1);
        ensure!(named_row_len > 0, InvalidArgument, "a row must hold at least one element");
        Ok(Indexing {
            max_len: check_max_len(device, operation, self.max_len, bytes_each)?,
            // No array that can be bound is longer.
            named_row_len: u32::try_from(named_row_len).unwrap_or(u32::MAX),
            workgroup: device.limits().max_invocations.min(256),
            tile: tile_for(element.words()),
            width: self.width,
            element,
            index_bytes,
            shape,
        })
    }
}

impl Indexing {
    pub fn wide_indices(self) -> bool {
        self.index_bytes == 8
    }

    pub fn in_rows(self) -> bool {
        self.shape != Shape::Whole
    }

    /// The elements in so many values. An array with more than 32 bits can count cannot be bound,
    /// and the dispatch says so.
    pub fn elements_in(self, values: u64) -> u32 {
        u32::try_from(values / self.width).unwrap_or(u32::MAX)
    }

    /// Refuses an index that names none of the `values`, where the host can see it.
    #[cfg(feature = "standalone")]
    pub fn check_indices<I: ElementIndex>(self, order: &[I], values: usize) -> Result<()> {
        let (len, width) = (values as u64, self.width);
        ensure!(
            len.is_multiple_of(width),
            InvalidArgument,
            "{len} values are no whole number of elements of width {width}"
        );
        let (len, row_len) = (i128::from(len / width), self.shape.row_len(self.max_len) as usize);
        let most = if self.in_rows() { self.named_row_len.into() } else { len };
        for (row, indices) in order.chunks(row_len).enumerate() {
            let held = (len - row as i128 * most).clamp(0, most);
            let which = || if self.in_rows() { format!(" of row {row}") } else { String::new() };
            for index in indices.iter().map(|&index| index.into()) {
                ensure!(
                    (0..held).contains(&index),
                    InvalidArgument,
                    "index {index} is not within {held} elements{}",
                    which()
                );
            }
        }
        Ok(())
    }
}
