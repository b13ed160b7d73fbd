//! Reordering by a list of indices.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::element::Element;
use super::groups::{Group, Run};
use super::indexing::{ElementIndex, Indexing, Options};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Len, Recorder};
use crate::tile::{Call, CheckedExtent, MAX_OPERANDS, check_max_len};

/// Each has two of a call's slices, which also has the indices and a device length.
const MOST_ARRAYS: usize = (MAX_OPERANDS - 2) / 2;

/// Copies the elements that a list of indices names, such as a grade. It takes no scratch.
///
/// ```
/// use vkprim::{Gather, Gpu, Len};
///
/// let gpu = Gpu::new()?;
/// let gather = Gather::values::<[u32; 2]>().max_len(1000).build(gpu.device())?;
/// let (input, order) = (gpu.upload(&[[1, 2], [3, 4]])?, gpu.upload(&[1, 1, 0])?);
/// let output = gpu.buffer(3)?;
/// gpu.run(|rec| gather.record(rec, input.slice(), order.slice(), output.slice(), Len::Host(3)))?;
/// assert_eq!(gpu.read(output.slice())?, [[3, 4], [3, 4], [1, 2]]);
/// # Ok::<(), vkprim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gather<T, I = u32> {
    groups: Arc<[Group]>,
    /// Of each array.
    elements: Arc<[Element]>,
    pub(super) indexing: Indexing,
    types: PhantomData<fn(T, I)>,
}

/// The description of a [`Gather`].
#[derive(Clone, Debug)]
#[must_use]
pub struct GatherBuilder<T, I = u32> {
    options: Options,
    /// The bytes of an element of each array after the first.
    more_sizes: Vec<u64>,
    types: PhantomData<fn(T, I)>,
}

impl Gather<()> {
    /// Gathers elements of any size. Multiples of 4 bytes are fastest, and must start on a word.
    pub fn values<T: Pod>() -> GatherBuilder<T> {
        GatherBuilder { options: Options::DEFAULT, more_sizes: Vec::new(), types: PhantomData }
    }

    /// Gathers from up to eight arrays by the same indices, with [`Gather::record_arrays`].
    /// `element_sizes` has the bytes of an element of each. Three arrays share a dispatch, if their
    /// sizes are multiples of 4.
    pub fn arrays(element_sizes: &[u64]) -> GatherBuilder<u8> {
        let (first, more) = element_sizes.split_first().unwrap_or((&0, &[]));
        GatherBuilder { more_sizes: more.into(), ..Self::values().width(*first) }
    }
}

impl<T: Pod, I: ElementIndex> GatherBuilder<T, I> {
    /// Takes indices of another type than `u32`.
    pub fn index_type<J: ElementIndex>(self) -> GatherBuilder<T, J> {
        GatherBuilder { options: self.options, more_sizes: self.more_sizes, types: PhantomData }
    }

    /// Makes each element a run of this many `T`s, for a size that is known only at run time.
    pub fn width(mut self, width: u64) -> Self {
        self.options.width = width;
        self
    }

    /// Works along rows of `len` indices, as NumPy's `take_along_axis` does. Each index counts from
    /// the start of the same row of the input, as those of a [`Grade`](crate::Grade) of rows do.
    pub fn row_len(mut self, len: u64) -> Self {
        self.options.row_len = Some(len);
        self
    }

    /// The elements in each row of the input, where that is not [`row_len`](Self::row_len), as after
    /// a [`TopK`](crate::TopK).
    pub fn input_row_len(mut self, len: u64) -> Self {
        self.options.named_row_len = Some(len);
        self
    }

    /// The most indices that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Gather<T, I>> {
        let (device, arrays) = (&device.for_any_array(), 1 + self.more_sizes.len());
        ensure!(
            arrays <= MOST_ARRAYS,
            InvalidArgument,
            "a gather takes {MOST_ARRAYS} arrays at most, not {arrays}"
        );
        let indexing = self.options.check::<T, I>(device, "gather")?;
        let mut elements = vec![indexing.element];
        for &bytes in &self.more_sizes {
            check_max_len(device, "gather", self.options.max_len, bytes)?;
            elements.push(Element::new::<u8>(device, "gather", bytes)?);
        }
        let groups = Group::all(device, indexing, &elements)?.into();
        Ok(Gather { groups, elements: elements.into(), indexing, types: PhantomData })
    }
}

impl<T: Pod, I: ElementIndex> Gather<T, I> {
    /// The cost for `len` indices.
    pub fn cost(&self, len: u64) -> Cost {
        let (len, groups) = (len.min(self.indexing.max_len.into()), self.groups.len() as u32);
        let moved: u64 = self.elements.iter().map(|element| 2 * u64::from(element.bytes)).sum();
        let data_bytes = len * (u64::from(groups) * self.indexing.index_bytes + moved);
        Cost { dispatches: if len > 0 { groups } else { 0 }, data_bytes, status_bytes: 0 }
    }

    /// Sets `output[i]` to `input[order[i]]` for each `i` below `len`. An index past the end of
    /// `input`, or of its row, gives zeros.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        order: Slice<I>,
        output: Slice<T>,
        len: Len,
    ) -> Result<()> {
        self.record_arrays(rec, &[(input.bytes(), output.bytes())], order, len)
    }

    /// The same for the input and the output of each of the [`arrays`](Gather::arrays). An index past
    /// the end of the shortest input gives zeros in all.
    pub fn record_arrays(
        &self,
        rec: &mut Recorder,
        arrays: &[(Bytes, Bytes)],
        order: Slice<I>,
        len: Len,
    ) -> Result<()> {
        let (Indexing { shape, max_len, named_row_len, .. }, built) =
            (self.indexing, self.elements.len());
        ensure!(
            arrays.len() == built,
            InvalidArgument,
            "this gather was built for {built} arrays but was given {}",
            arrays.len()
        );
        let mut call = Call::without_scratch();
        let extent = CheckedExtent::new(len.into(), shape, max_len, &[("order", order.len())])?;
        let extent = call.reads_extent(extent)?;
        let order = call.reads("order", order, extent.capacity)?;
        let (mut moved, mut source_len) = ([[Bytes::default(); 2]; MOST_ARRAYS], u32::MAX);
        for ((&(input, output), element), moved) in
            arrays.iter().zip(&*self.elements).zip(&mut moved)
        {
            let bytes = u64::from(element.bytes);
            extent.check_output("output", output.len() / bytes)?;
            let source = call.reads("input", input, input.len())?;
            *moved = [source, call.writes("output", output, u64::from(extent.capacity) * bytes)?];
            // An array with more elements than 32 bits can count cannot be bound.
            source_len = source_len.min(u32::try_from(input.len() / bytes).unwrap_or(u32::MAX));
        }
        if extent.capacity == 0 {
            return Ok(());
        }
        let run = Run { extent, order, source_len, named_row_len };
        rec.chain(c"vkprim gather", |rec| {
            self.groups.iter().try_for_each(|group| group.record(rec, run, &moved))
        })
    }
}
