//! The checks on one record call: its scratch, its extent, and that its slices do not overlap.

use bytemuck::Pod;

use super::extent::{CheckedExtent, SliceLens};
use super::shape::Shape;
use crate::device::{Bytes, Operand, Result, Slice, check_disjoint};
use crate::record::{
    CarvedScratch, Extent, OperatorInputs, Region, Scratch, ScratchLayout, ScratchSizes,
};

/// Enough for an element of any type that a binding is declared with.
const PLACEHOLDER_BYTES: u64 = 256;
/// The most slices of one call. A gather of several arrays comes nearest.
pub(crate) const MAX_OPERANDS: usize = 18;
/// Written bindings must not overlap, so each that goes unused needs a placeholder of its own.
const WRITTEN_PLACEHOLDERS: u64 = 5;

/// An operation's scratch, and the extents that it was built for.
///
/// Vulkan cannot bind an empty range. So the scratch has some that are never touched, as
/// placeholders for the bindings that a call has no use for.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    operation: &'static str,
    pub shape: Shape,
    pub max_len: u32,
    sizes: ScratchSizes,
    placeholder: Region,
    written_placeholders: Region,
}

impl Workspace {
    /// `operation` is its name in errors.
    pub fn new(
        operation: &'static str,
        mut layout: ScratchLayout,
        shape: Shape,
        max_len: u32,
    ) -> Result<Self> {
        let mut placeholders = |count| layout.region("the placeholders", count * PLACEHOLDER_BYTES);
        let (placeholder, written_placeholders) =
            (placeholders(1)?, placeholders(WRITTEN_PLACEHOLDERS)?);
        let sizes = layout.sizes();
        Ok(Self { operation, shape, max_len, sizes, placeholder, written_placeholders })
    }

    /// For an operation on textures, or with arrays of a fixed size.
    pub fn without_extent(operation: &'static str, layout: ScratchLayout) -> Result<Self> {
        Self::new(operation, layout, Shape::Whole, 0)
    }

    /// What every call can do with.
    pub fn scratch(&self) -> Scratch {
        self.scratch_for(u64::MAX)
    }

    /// What a call needs whose host length, or capacity for a device length, is at most `len`.
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.sizes.at(len)
    }

    /// Starts on a record call over `extent` of the `inputs`. The `outputs` are those that take an
    /// element for each of theirs.
    pub fn call_over(
        &self,
        scratch: Bytes,
        extent: impl Into<Extent>,
        inputs: SliceLens,
        outputs: SliceLens,
    ) -> Result<(Call, CheckedExtent)> {
        let extent = CheckedExtent::new(extent.into(), self.shape, self.max_len, inputs)?;
        let mut call = self.call_up_to(scratch, extent.capacity.into())?;
        let extent = call.covers(extent, outputs)?;
        Ok((call, extent))
    }

    /// Starts on a record call whose scratch must suit the greatest length.
    pub fn call(&self, scratch: Bytes) -> Result<Call> {
        self.call_up_to(scratch, u64::MAX)
    }

    /// The same where the scratch need only suit `len` elements.
    pub fn call_up_to(&self, scratch: Bytes, len: u64) -> Result<Call> {
        let scratch = self.sizes.carve(self.operation, scratch, len)?;
        Ok(Call {
            scratch,
            placeholder: self.placeholder.of(scratch),
            written_placeholders: self.written_placeholders.of(scratch),
            operands: [Operand::Written("scratch", scratch.into()); MAX_OPERANDS],
            count: 1,
        })
    }
}

/// The methods by which every operation with a length tells its scratch. It takes the path from
/// `self` to the [`Workspace`].
macro_rules! scratch_methods {
    ($($field:ident).+) => {
        /// The working memory that one run needs until it has finished.
        pub fn scratch(&self) -> $crate::record::Scratch {
            self.$($field).+.scratch()
        }

        /// The scratch for a length up to `len`; see [`Scratch`](crate::Scratch).
        pub fn scratch_for(&self, len: u64) -> $crate::record::Scratch {
            self.$($field).+.scratch_for(len)
        }
    };
}
pub(crate) use scratch_methods;

/// Every slice reaches its binding through here, so none can miss a check.
pub(crate) struct Call {
    pub scratch: CarvedScratch,
    /// For a binding that would be read.
    pub placeholder: Bytes,
    /// Those that are left for bindings that would be written.
    written_placeholders: Bytes,
    operands: [Operand; MAX_OPERANDS],
    count: usize,
}

impl Call {
    /// Starts on a record call of an operation that takes no scratch.
    pub fn without_scratch() -> Self {
        Self {
            scratch: CarvedScratch::default(),
            placeholder: Bytes::untouched(),
            written_placeholders: Bytes::untouched(),
            operands: [Operand::Read("", Bytes::default()); MAX_OPERANDS],
            count: 0,
        }
    }

    /// The extent, ready to bind, if the `outputs` have an element for each that it can cover.
    pub fn covers(&mut self, extent: CheckedExtent, outputs: SliceLens) -> Result<CheckedExtent> {
        let extent = self.reads_extent(extent)?;
        outputs.iter().try_for_each(|&(name, holds)| extent.check_output(name, holds))?;
        Ok(extent)
    }

    /// The extent, ready to bind.
    pub fn reads_extent(&mut self, extent: CheckedExtent) -> Result<CheckedExtent> {
        self.add(Operand::Read("the device length", extent.device_len))?;
        if extent.has_offsets {
            self.add(Operand::Read("offsets", extent.segment_offsets))?;
        }
        Ok(extent.with_placeholder(self.placeholder))
    }

    /// What to bind for the first `len` elements of `slice`: those, or a placeholder if there are
    /// none.
    pub fn reads<T: Pod>(
        &mut self,
        name: &'static str,
        slice: Slice<T>,
        len: impl Into<u64>,
    ) -> Result<Bytes> {
        let used = slice.truncate(len.into()).bytes();
        self.add(Operand::Read(name, used))?;
        Ok(if used.is_empty() { self.placeholder } else { used })
    }

    /// The same for a slice that is written, and may be read too.
    pub fn writes<T: Pod>(
        &mut self,
        name: &'static str,
        slice: Slice<T>,
        len: impl Into<u64>,
    ) -> Result<Bytes> {
        let used = slice.truncate(len.into()).bytes();
        self.add(Operand::Written(name, used))?;
        Ok(if used.is_empty() { self.written_placeholder() } else { used })
    }

    /// For the extra buffers that a custom operator was given.
    pub fn reads_extras(&mut self, operator: &OperatorInputs) -> Result<()> {
        operator.operands().try_for_each(|operand| self.add(operand))
    }

    /// The next placeholder for a binding that would be written.
    pub fn written_placeholder(&mut self) -> Bytes {
        let left = &mut self.written_placeholders;
        let placeholder = left.truncate(PLACEHOLDER_BYTES);
        if left.size > PLACEHOLDER_BYTES {
            left.offset += PLACEHOLDER_BYTES;
            left.size -= PLACEHOLDER_BYTES;
        }
        placeholder
    }

    fn add(&mut self, operand: Operand) -> Result<()> {
        self.operands[..self.count]
            .iter()
            .try_for_each(|&earlier| check_disjoint(&[earlier, operand]))?;
        self.operands[self.count] = operand;
        self.count += 1;
        Ok(())
    }
}
