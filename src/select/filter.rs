//! Selection by a custom predicate.

use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::Pod;

use super::compact::{Indices, Select};
use super::element::Element;
use super::plan::{Options, Plan, Slices};
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Len, OperatorInputs, Recorder};
use crate::tile::{CustomKernels, Operator, extra_methods, scratch_methods};
use crate::types::Half;

/// A [`Select`] that tests elements `T` itself, and so needs no flags. It writes `O`: those that
/// pass, or their indices. `P` is the predicate's parameters.
#[derive(Clone, Debug)]
pub struct Filter<T, O = T, P = ()> {
    plan: Arc<Plan>,
    inputs: OperatorInputs,
    /// The `T`s and the `O`s in an element: one, unless the predicate is loaded.
    widths: [u64; 2],
    types: PhantomData<fn(T, P) -> O>,
}

/// The description of a [`Filter`].
#[derive(Clone, Debug)]
#[must_use]
pub struct FilterBuilder<T, O = T, P = ()> {
    options: Options,
    types: PhantomData<fn(T, P) -> O>,
}

impl Select<Indices> {
    /// Selects by a predicate, which `vkprim_build::Operators::predicate` compiled.
    ///
    /// # Safety
    /// As for [`Scan::custom`](crate::Scan::custom). An element may be tested more than once, so
    /// the predicate also gives the same answer for the same arguments.
    pub unsafe fn by<T: Pod, P: Pod>(predicate: Operator<T, bool, P>) -> FilterBuilder<T, T, P> {
        let options = Options { predicate: Some(predicate.kernels), ..Options::default() };
        FilterBuilder { options, types: PhantomData }
    }
}

impl<P: Pod> FilterBuilder<f32, f32, P> {
    /// Reads the elements as 16-bit floats, and writes them so.
    pub fn stored_as<H: Half>(self) -> FilterBuilder<H, H, P> {
        FilterBuilder {
            options: Options { halves: Some(H::STORAGE), ..self.options },
            types: PhantomData,
        }
    }
}

impl<T: Pod, O: Pod, P: Pod> FilterBuilder<T, O, P> {
    /// Writes the indices of the elements in their place.
    pub fn indices(self) -> FilterBuilder<T, u32, P> {
        FilterBuilder { options: Options { indices: true, ..self.options }, types: PhantomData }
    }

    /// As [`SelectBuilder::partition`](crate::SelectBuilder::partition).
    pub fn partition(mut self) -> Self {
        self.options.partition = true;
        self
    }

    /// As [`SelectBuilder::also_wanted`](crate::SelectBuilder::also_wanted).
    pub fn also_wanted(mut self) -> Self {
        self.options.also_wanted = true;
        self
    }

    /// The most elements that it will be recorded for. Required.
    pub fn max_len(mut self, len: u64) -> Self {
        self.options.max_len = Some(len);
        self
    }

    /// Compiles the pipelines.
    pub fn build(self, device: &Device) -> Result<Filter<T, O, P>> {
        let bytes = CustomKernels::element_bytes::<T, O>(self.options.predicate)[0] as u64;
        let width = bytes / size_of::<T>().max(1) as u64;
        let widths = [width, if self.options.indices { 1 } else { width }];
        let element = Element::new::<O>(device, "select", widths[1])?;
        let plan = Plan::new(device, self.options, element, bytes)?;
        Ok(Filter { plan: plan.into(), inputs: Default::default(), widths, types: PhantomData })
    }
}

impl<T: Pod, O: Pod> Filter<T, O> {
    /// As [`Select::record`], for those of the first `len` elements that pass.
    pub fn record(
        &self,
        rec: &mut Recorder,
        input: Slice<T>,
        output: Slice<O>,
        count: Slice<u32>,
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let [input_len, output_len] = [input.len() / self.widths[0], output.len() / self.widths[1]];
        let (call, extent) = self.plan.call(scratch, len, &[("input", input_len)], output_len)?;
        let [read, written] = self.widths.map(|width| width * u64::from(extent.capacity));
        let (source, target) = (input.truncate(read).bytes(), output.truncate(written).bytes());
        let slices = Slices { source, flags: source, target, count };
        self.plan.record(rec, slices, &self.inputs, (call, extent))
    }
}

impl<T, O, P: Pod> Filter<T, O, P> {
    /// The same with these parameters for its predicate, ready to record. It shares the pipelines,
    /// and allocates nothing.
    pub fn with(&self, params: &P) -> Result<Filter<T, O>> {
        let (plan, inputs) = (self.plan.clone(), self.inputs.with(params)?);
        Ok(Filter { plan, inputs, widths: self.widths, types: PhantomData })
    }

    extra_methods!(inputs);

    scratch_methods!(plan.workspace);

    /// The cost for `len` elements, of which `kept` pass and have room, if the predicate reads all
    /// of each.
    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        self.plan.cost(len, kept)
    }
}
