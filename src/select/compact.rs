//! Stable selection by flags.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::element::Element;
use super::plan::{Options, Plan, Slices};
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Len, Recorder};
use crate::tile::scratch_methods;

/// Keeps the elements whose flag is not zero, in their order, and counts them.
///
/// ```
/// use vkprim::{Gpu, Len, Select};
///
/// let gpu = Gpu::new()?;
/// let select = Select::values::<f32>().max_len(1000).build(gpu.device())?;
/// let (input, flags) = (gpu.upload(&[0.5, 1.5, 2.5])?, gpu.upload(&[1, 0, 1])?);
/// let (output, count) = (gpu.buffer(3)?, gpu.buffer(1)?);
/// let scratch = gpu.scratch(select.scratch())?;
/// gpu.run(|rec| {
///     let (input, flags, output) = (input.slice(), flags.slice(), output.slice());
///     select.record(rec, input, flags, output, count.slice(), Len::Host(3), scratch.slice())
/// })?;
/// assert_eq!(gpu.read(count.slice())?, [2]);
/// assert_eq!(gpu.read(output.slice())?[..2], [0.5, 2.5]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Select<T> {
    plan: Plan,
    width: u64,
    value: PhantomData<fn(T)>,
}

/// Marks a [`Select`] that writes the indices of the set flags.
#[derive(Clone, Copy, Debug)]
pub enum Indices {}

/// The description of a [`Select`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SelectBuilder<T> {
    options: Options,
    width: u64,
    element: PhantomData<fn(T)>,
}

impl Select<Indices> {
    /// Selects elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> SelectBuilder<T> {
        SelectBuilder::new(false)
    }

    /// Selects the indices of the flags themselves.
    pub fn indices() -> SelectBuilder<Indices> {
        SelectBuilder::new(true)
    }

    /// As [`Select::record`], as if the input were 0, 1, 2, ...
    pub fn record_indices(
        &self,
        rec: &mut Recorder,
        flags: Slice<u32>,
        output: Slice<u32>,
        count: Slice<u32>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let (call, extent) =
            self.plan.call(scratch, len, &[("flags", flags.len())], output.len())?;
        let [flags, target] =
            [flags, output].map(|slice| slice.truncate(extent.capacity.into()).bytes());
        let slices = Slices { source: Bytes::default(), flags, target, count };
        self.plan.record(rec, slices, &Default::default(), (call, extent))
    }
}

impl<T: Pod> SelectBuilder<T> {
    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.width = width;
        self
    }
}

impl<T> SelectBuilder<T> {
    fn new(indices: bool) -> Self {
        Self { options: Options { indices, ..Options::default() }, width: 1, element: PhantomData }
    }

    /// For an output that may be too small: `count` takes two numbers, that of the elements
    /// written and then that of the set flags. The second is larger if some did not fit.
    pub fn also_wanted(mut self) -> Self {
        self.options.also_wanted = true;
        self
    }

    /// Also writes the other elements, in their order, after those that are kept. The output must
    /// then hold them all, and the flags are read twice.
    pub fn partition(mut self) -> Self {
        self.options.partition = true;
        self
    }

    /// The most flags that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Select<T>> {
        let element = match self.options.indices {
            true => Element { bytes: 4 },
            false => Element::new::<T>(device, "select", self.width)?,
        };
        let plan = Plan::new(device, self.options, element, 4)?;
        Ok(Select { plan, width: self.width, value: PhantomData })
    }
}

impl<T: Pod> Select<T> {
    /// Writes those of the first `len` elements of `input` whose flag is not zero to the front of
    /// `output`. The number written goes to the first element of `count`, ready for
    /// [`Len::Device`].
    ///
    /// An `output` with no room for all elements that the length allows needs
    /// [`SelectBuilder::also_wanted`], and then takes the first that fit.
    #[expect(clippy::too_many_arguments)]
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        flags: Slice<u32>,
        output: Slice<T>,
        count: Slice<u32>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let inputs = [("input", input.len() / self.width), ("flags", flags.len())];
        let (call, extent) = self.plan.call(scratch, len, &inputs, output.len() / self.width)?;
        let used = u64::from(extent.capacity);
        let [source, target] =
            [input, output].map(|slice| slice.truncate(used * self.width).bytes());
        let slices = Slices { source, flags: flags.truncate(used).bytes(), target, count };
        self.plan.record(rec, slices, &Default::default(), (call, extent))
    }
}

impl<T> Select<T> {
    scratch_methods!(plan.workspace);

    /// The cost for `len` flags, of which `kept` are set and have room.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        self.plan.cost(len, kept)
    }
}
