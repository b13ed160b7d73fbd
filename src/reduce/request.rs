//! What is to be reduced, without its types, and the arguments of one run.

use super::operator::{Op, Reduction};
use crate::device::{Bytes, Result, ensure};
use crate::record::{CarvedScratch, Params};
use crate::tile::{CheckedExtent, Shape};

/// The most channels that an invocation reduces side by side.
const MOST_CHANNELS: u64 = 4;

/// A builder's settings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub reduction: Reduction,
    pub element_bytes: usize,
    /// The bytes of an element that are reduced: the first, and how many.
    pub field: (usize, usize),
    pub result_bytes: u64,
    /// The elements that count as one, each in a column of its own. So do as many results.
    pub width: u64,
    pub max_len: Option<u64>,
    pub shape: Shape,
    /// Whether indices count from the start of the input.
    pub absolute: bool,
}

/// What the kernels of one run read and write.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub extent: CheckedExtent,
    pub source: Bytes,
    pub target: Bytes,
    pub params: Params,
    pub scratch: CarvedScratch,
}

impl Request {
    /// The same with few columns as channels, whose loads coalesce along the input.
    pub fn checked(self) -> Result<Self> {
        self.check_field()?;
        let Self { reduction, element_bytes, field, result_bytes, width, .. } = self;
        ensure!(width > 0, InvalidArgument, "the width must be at least 1");
        ensure!(
            width == 1 || (reduction.channels == 1 && reduction.custom.is_none()),
            InvalidArgument,
            "width takes a built-in operator on single numbers, not on arrays"
        );
        // The results of several channels have all minima before all maxima.
        if width > MOST_CHANNELS || field.1 != element_bytes || reduction.op == Op::MinMax {
            return Ok(self);
        }
        let element_bytes = element_bytes * width as usize;
        Ok(Self {
            reduction: Reduction { channels: reduction.channels * width as u32, ..reduction },
            field: (0, element_bytes),
            result_bytes: result_bytes * width,
            width: 1,
            element_bytes,
            ..self
        })
    }

    /// The bytes of all columns: of one element, and of one result.
    pub fn row_bytes(&self) -> [u64; 2] {
        [self.element_bytes as u64, self.result_bytes].map(|bytes| bytes.saturating_mul(self.width))
    }

    /// As `source.glsl` takes them: from one element to the next, and to its field.
    pub fn stride_and_field(&self) -> [u32; 2] {
        [self.element_bytes, self.field.0].map(|bytes| (bytes / self.reduction.unit_bytes()) as u32)
    }

    fn check_field(&self) -> Result<()> {
        let ((offset, size), element) = (self.field, self.element_bytes);
        ensure!(
            offset.saturating_add(size) <= element,
            InvalidArgument,
            "a field of {size} bytes at byte {offset} does not fit an element of {element}"
        );
        let unit = self.reduction.unit_bytes();
        ensure!(
            offset.is_multiple_of(unit) && element.is_multiple_of(unit),
            InvalidArgument,
            "the field's offset ({offset}) and the element's size ({element}) must be multiples \
             of {unit}"
        );
        ensure!(
            self.reduction.custom.is_none() || size == element,
            InvalidArgument,
            "a custom operator takes whole elements; declare the struct as its Element"
        );
        Ok(())
    }
}
