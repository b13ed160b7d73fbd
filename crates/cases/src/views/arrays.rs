//! The arrays of one job, held in one of the ways that users hold them.

use std::cell::RefCell;

use anyhow::{Result, ensure};
use bytemuck::Pod;
use vkprim::{Bytes, Device, Len, Scratch, Slice, testing};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Guarded, Rig};

const GAP: u8 = 0xE9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holding {
    Plain,
    /// Each array is a field of structs of its own size.
    Fields,
    /// Padded rows of odd lengths, which are not the operation's rows.
    Rows,
    /// Bare addresses: fields, padded rows and plain slices in turn.
    Addresses,
}

/// An array of `len` bytes, in runs of `run` bytes, one at each `step`.
struct Held {
    memory: Guarded<u8>,
    len: usize,
    run: usize,
    step: usize,
}

pub struct Arrays<'a> {
    pub rig: &'a Rig,
    /// To build the operation for.
    pub device: Device,
    holding: Holding,
    held: RefCell<Vec<Held>>,
    scratches: RefCell<Vec<Guarded<u8>>>,
}

impl<'a> Arrays<'a> {
    pub fn new(rig: &'a Rig, holding: Holding) -> Result<Self> {
        let device = match holding {
            Holding::Plain => rig.device().clone(),
            Holding::Fields | Holding::Rows => rig.device().strided(),
            Holding::Addresses => rig.device().strided().addressed()?,
        };
        Ok(Self { rig, device, holding, held: RefCell::default(), scratches: RefCell::default() })
    }

    /// An array that starts as `data`.
    pub fn of<T: Pod>(&self, data: &[T]) -> Result<Slice<T>> {
        Ok(self.hold(bytemuck::cast_slice(data), size_of::<T>(), align_of::<T>())?.cast())
    }

    /// An array of garbage, which is the same in each holding.
    pub fn random<T: Pod>(&self, len: usize) -> Result<Slice<T>> {
        let seed = self.held.borrow().len() as u64;
        self.of(&random_bits(len, seed))
    }

    pub fn device_len(&self, len: usize) -> Result<Len> {
        Ok(Len::Device(self.of(&[len as u32])?))
    }

    pub fn scratch(&self, needed: Scratch) -> Result<Bytes> {
        let scratch = self.rig.scratch(needed)?;
        let slice = scratch.slice;
        self.scratches.borrow_mut().push(scratch);
        Ok(slice)
    }

    fn hold(&self, data: &[u8], element: usize, alignment: usize) -> Result<Bytes> {
        let which = self.held.borrow().len();
        let field = (element, element + alignment * (1 + which % 3));
        let rows = (element * (37 + 2 * which), element * (40 + 3 * which));
        let (run, step) = match self.holding {
            Holding::Plain => (element, element),
            Holding::Fields => field,
            Holding::Rows => rows,
            Holding::Addresses => [field, rows, (element, element)][which % 3],
        };
        let mut spread = vec![GAP; data.len().div_ceil(run) * step];
        for (place, part) in spread.chunks_mut(step).zip(data.chunks(run)) {
            place[..part.len()].copy_from_slice(part);
        }
        let memory = self.rig.guarded(&spread, element * (1 + which % 2))?;
        let mut slice = memory.slice;
        if self.holding == Holding::Addresses {
            let address = testing::address_of(&self.rig.gpu, slice);
            // SAFETY: `self` keeps the buffer, and a job is one call.
            slice = unsafe { Slice::from_address(address, slice.len()) };
        }
        self.held.borrow_mut().push(Held { memory, len: data.len(), run, step });
        Ok(slice.padded_rows(run as u64, step as u64)?.slice(..data.len() as u64)?)
    }

    /// The bytes of each array. Fails if any between or around them were written.
    pub fn read(self) -> Result<Vec<Vec<u8>>> {
        self.scratches.into_inner().iter().try_for_each(|scratch| scratch.read().map(drop))?;
        let read = |(which, Held { memory, len, run, step })| {
            let (mut data, mut gaps) = (Vec::new(), Vec::new());
            for place in memory.read()?.chunks(step) {
                let (part, gap) = place.split_at(run.min(len - data.len()));
                data.extend(part);
                gaps.extend(gap);
            }
            ensure!(
                gaps.iter().all(|&byte: &u8| byte == GAP),
                "a gap of array {which} was written"
            );
            Ok(data)
        };
        self.held.into_inner().into_iter().enumerate().map(read).collect()
    }
}
