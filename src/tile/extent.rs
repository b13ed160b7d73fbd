//! The one place that works out which elements a call covers.

use super::shape::Shape;
use crate::device::{Bytes, Error, Result, Slice, ensure};
use crate::record::{Extent, Len, Segments};

/// A caller's [`Extent`], checked against an operation and its inputs. Kernels take it whole, as
/// the struct in `extent.glsl`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CheckedExtent {
    /// The elements, or the segments where there are offsets. With `on_device`, the most that
    /// `device_len` can give.
    pub len: u32,
    pub on_device: bool,
    pub device_len: Bytes,
    pub has_offsets: bool,
    pub segment_offsets: Bytes,
    /// At least 1. A whole input is one row. With offsets, a longer segment is cut to this length.
    pub row_len: u32,
    /// No element from this one on is touched.
    pub capacity: u32,
}

/// The names of some slices, as errors call them, and the elements that each holds.
pub(crate) type SliceLens<'a> = &'a [(&'a str, u64)];

impl CheckedExtent {
    /// For an operation that was built for `shape` and `max_len`. A length that the host knows
    /// must fit; one that only the device knows is clamped to what the `inputs` hold.
    pub fn new(extent: Extent, shape: Shape, max_len: u32, inputs: SliceLens) -> Result<Self> {
        let capacity = inputs.iter().fold(max_len.into(), |least, input| input.1.min(least)) as u32;
        let most = Self { row_len: shape.row_len(max_len), ..Self::first(capacity) };
        match (extent, shape) {
            (Extent::First(Len::Host(len)), Shape::Whole | Shape::Rows { .. }) => {
                check_host_len(len, max_len, inputs)?;
                Ok(Self { len: len as u32, capacity: len as u32, ..most })
            }
            (Extent::First(Len::Device(count)), Shape::Whole | Shape::Rows { .. }) => {
                most.counted_by(count)
            }
            (Extent::Segments(segments), Shape::Segments { most: max_segments }) => {
                most.in_segments(segments, max_segments)
            }
            _ => Err(Error::InvalidArgument(
                "an operation takes `Segments` if, and only if, it was built with max_segments"
                    .into(),
            )),
        }
    }

    /// A whole input of a length that the host knows.
    pub fn first(len: u32) -> Self {
        Self {
            len,
            on_device: false,
            device_len: Bytes::default(),
            has_offsets: false,
            segment_offsets: Bytes::default(),
            row_len: len.max(1),
            capacity: len,
        }
    }

    /// Up to `most` of something that an earlier kernel has counted in `counter`.
    pub fn of_counter(counter: Slice<u32>, most: u32) -> Result<Self> {
        Self::first(most).counted_by(counter)
    }

    /// The same, where `placeholder` is bound for what it does not have.
    pub fn with_placeholder(self, placeholder: Bytes) -> Self {
        let [device_len, segment_offsets] = [self.device_len, self.segment_offsets]
            .map(|slice| if slice.is_empty() { placeholder } else { slice });
        Self { device_len, segment_offsets, ..self }
    }

    /// Whether it cannot cover any element.
    pub fn is_empty(self) -> bool {
        self.len == 0 || self.capacity == 0
    }

    /// The most rows or segments.
    pub fn parts(self) -> u32 {
        if self.has_offsets { self.len } else { self.len.div_ceil(self.row_len) }
    }

    /// Refuses an output with an element for each of the input's, if it `holds` too few. Outputs
    /// never lower the capacity: what did not fit would be dropped with no sign of it.
    pub fn check_output(self, name: &str, holds: u64) -> Result<()> {
        let cure = match self.on_device {
            true => "; give it room for all, or pass a shorter slice of the input",
            false => "",
        };
        ensure!(
            holds >= self.capacity.into(),
            InvalidArgument,
            "{} but {name} holds {holds} elements{cure}",
            self.described()
        );
        Ok(())
    }

    /// How errors begin that are about its length.
    pub fn described(self) -> String {
        format!("the length {} {}", if self.on_device { "can be" } else { "is" }, self.capacity)
    }

    fn counted_by(self, count: Slice<u32>) -> Result<Self> {
        ensure!(!count.is_empty(), InvalidArgument, "the device length's slice is empty");
        Ok(Self { on_device: true, device_len: count.truncate(1).bytes(), ..self })
    }

    fn in_segments(self, Segments { offsets, count }: Segments, most: u64) -> Result<Self> {
        let with_offsets = offsets.len().saturating_sub(1);
        let (len, extent) = match count {
            Len::Device(count) => (most.min(with_offsets), self.counted_by(count)?),
            Len::Host(count) => (count, self),
        };
        ensure!(
            len <= most,
            InvalidArgument,
            "there are {len} segments but the operation was built for {most}; raise max_segments"
        );
        ensure!(
            len <= with_offsets,
            InvalidArgument,
            "{len} segments need one offset more, but offsets holds {}",
            offsets.len()
        );
        let segment_offsets = offsets.truncate(len + 1).bytes();
        let row_len = self.capacity.max(1);
        Ok(Self { len: len as u32, has_offsets: true, segment_offsets, row_len, ..extent })
    }
}

pub(crate) fn check_host_len(len: u64, max_len: u32, slices: SliceLens) -> Result<()> {
    ensure!(
        len <= max_len.into(),
        InvalidArgument,
        "the length is {len} but the operation was built for {max_len}; raise max_len"
    );
    for &(name, holds) in slices {
        ensure!(
            len <= holds,
            InvalidArgument,
            "the length is {len} but {name} holds {holds} elements"
        );
    }
    Ok(())
}
