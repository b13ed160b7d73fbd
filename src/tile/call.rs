//! The checks on one record call: its scratch, its length, and that its slices do not overlap.

use bytemuck::Pod;

use crate::record::{
    GivenLen, Length, Operand, Region, Room, ScratchLayout, ScratchSizes, check_disjoint,
};
use crate::{Bytes, Len, Result, Scratch, Segments, Slice};

/// Room for an element of any type that a binding is declared with.
const STAND_IN_BYTES: u64 = 256;
/// An operation has no more slices than a kernel has bindings, two of an operation that it records,
/// a second length and its scratch.
const MAX_OPERANDS: usize = crate::device::MAX_BINDINGS + 4;
/// Written bindings must not overlap, so each that goes unused needs a stand-in of its own.
const WRITTEN_STAND_INS: u64 = 5;

/// An operation's scratch. Vulkan cannot bind an empty range, so it has some that are never
/// touched: stand-ins for bindings that would be read, and for those that would be written.
#[derive(Clone, Debug)]
pub(crate) struct Workspace {
    operation: &'static str,
    /// For the greatest length.
    pub scratch: Scratch,
    sizes: ScratchSizes,
    stand_ins: [Region; 2],
}

impl Workspace {
    /// `operation` is its name in errors.
    pub fn new(operation: &'static str, mut layout: ScratchLayout) -> Result<Self> {
        let mut stand_ins = |count| layout.region("the stand-ins", count * STAND_IN_BYTES);
        let stand_ins = [stand_ins(1)?, stand_ins(WRITTEN_STAND_INS)?];
        let sizes = layout.sizes();
        Ok(Self { operation, stand_ins, scratch: sizes.at(u64::MAX), sizes })
    }

    /// What a call needs whose host length, or capacity for a device length, is at most `len`.
    pub fn scratch_for(&self, len: u64) -> Scratch {
        self.sizes.at(len)
    }

    /// Starts on a record call, with the caller's scratch, which must suit the greatest length.
    pub fn call(&self, scratch: Bytes) -> Result<Call> {
        self.call_up_to(scratch, u64::MAX)
    }

    /// As [`Self::call`], then [`Call::length`], where the scratch need only suit that length.
    pub fn call_with_length(
        &self,
        scratch: Bytes,
        len: Len,
        max_len: u32,
        held: &[(&str, u64)],
    ) -> Result<(Call, Length)> {
        let length = len.check(max_len, held)?;
        let mut call = self.call_up_to(scratch, length.capacity.into())?;
        call.reads_length(length)?;
        Ok((call, length))
    }

    /// As [`Self::call`], where the scratch need only suit `len` elements.
    pub fn call_up_to(&self, scratch: Bytes, len: u64) -> Result<Call> {
        let room @ Room { scratch, .. } = self.sizes.carve(self.operation, scratch, len)?;
        let [unread, unwritten] = self.stand_ins.map(|region| region.of(scratch));
        let operands = [Operand::Written("scratch", scratch); MAX_OPERANDS];
        Ok(Call { scratch, room, unread, unwritten, operands, count: 1 })
    }
}

/// Every slice reaches its binding through here, so none can miss a check.
pub(crate) struct Call {
    pub scratch: Bytes,
    /// The same, for the regions that grow.
    pub room: Room,
    /// The stand-in for what would be read.
    pub unread: Bytes,
    /// Those that are left for what would be written.
    unwritten: Bytes,
    operands: [Operand; MAX_OPERANDS],
    count: usize,
}

impl Call {
    /// `held` has the name and the length of each slice that must hold this many elements.
    pub fn length(&mut self, len: Len, max_len: u32, held: &[(&str, u64)]) -> Result<Length> {
        let length = len.check(max_len, held)?;
        self.reads_length(length)?;
        Ok(length)
    }

    /// The number of segments and their offsets, for an operation that was built for `most`.
    pub fn segments(&mut self, segments: Segments, most: u32) -> Result<(Length, Bytes)> {
        let (length, offsets) = segments.check(most)?;
        self.reads_length(length)?;
        Ok((length, self.reads("offsets", offsets, u64::MAX)?))
    }

    /// For a length that was checked in an operation's own way.
    pub fn reads_length(&mut self, length: Length) -> Result<()> {
        self.add(Operand::Read("the device length", length.on_device.unwrap_or_default()))
    }

    /// What to bind for the first `len` elements of `slice`: those, or a stand-in if there are
    /// none.
    pub fn reads<T: Pod>(
        &mut self,
        name: &'static str,
        slice: Slice<T>,
        len: impl Into<u64>,
    ) -> Result<Bytes> {
        let used = slice.truncate(len.into()).bytes();
        self.add(Operand::Read(name, used))?;
        Ok(if used.is_empty() { self.unread } else { used })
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
        Ok(if used.is_empty() { self.unwritten() } else { used })
    }

    /// The next stand-in for a binding that would be written.
    pub fn unwritten(&mut self) -> Bytes {
        let stand_in = self.unwritten.truncate(STAND_IN_BYTES);
        if self.unwritten.size > STAND_IN_BYTES {
            self.unwritten.offset += STAND_IN_BYTES;
            self.unwritten.size -= STAND_IN_BYTES;
        }
        stand_in
    }

    /// The arguments of `given_len.glsl`.
    pub fn given(&self, length: Length) -> GivenLen {
        length.given(self.unread)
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
