//! Sorts, grades and top-ks of keys that a custom operator computes.

use vkprim::loaded::LoadedOperator;
use vkprim::{Computed, Device, GradeBuilder, Key, Pairs, Result, SortBuilder, TopKBuilder};

use crate::custom::{VkprimCustomInputs, inputs};
use crate::data::{VkprimLength, VkprimSlice, extent, pairs_of};
use crate::operation::VkprimOperation;
use crate::result::require;

/// What the arguments of all three have in common.
pub(super) struct Run {
    /// The elements or keys, and the values.
    pub from: [VkprimSlice; 2],
    /// The keys, and the values or indices.
    pub to: [VkprimSlice; 2],
    pub offsets: VkprimSlice,
    pub len: VkprimLength,
    pub scratch: VkprimSlice,
    pub count: VkprimSlice,
    pub custom: *const VkprimCustomInputs,
}

/// Types the two slices of one side of a sort.
type Gather<K, V> = fn(VkprimSlice, VkprimSlice) -> Result<Pairs<K, V>>;

impl Run {
    pub fn check_not_computed(&self) -> Result<()> {
        let why = "count and custom are for an operation that was built with computed keys";
        require(!self.count.is_given() && self.custom.is_null(), why)
    }

    /// `built` with this run's count and inputs.
    fn ready<O>(
        &self,
        built: &Computed<O, u8>,
        operator: &'static LoadedOperator,
    ) -> Result<Computed<O, u8>> {
        let given = built.given(inputs(Some(operator), self.custom)?);
        Ok(self.count.optional()?.map_or_else(|| given.clone(), |count| given.count_to(count)))
    }
}

pub(super) fn sort<K: Key, V: 'static, Args: 'static>(
    device: &Device,
    builder: SortBuilder<K, V>,
    operator: &'static LoadedOperator,
    run_of: fn(&Args) -> Run,
    (from, to): (Gather<u8, V>, Gather<K, V>),
) -> Result<VkprimOperation> {
    // SAFETY: `vkprim_custom_load` has the caller's word for the GLSL.
    let sort = unsafe { builder.computed_by::<u8, ()>(operator.typed("key")?) }.build(device)?;
    let operation = VkprimOperation::growing("a sort", &sort, Computed::scratch_for);
    Ok(operation.records(move |rec, args: &Args| {
        let run = run_of(args);
        let (from, to) = (from(run.from[0], run.from[1])?, to(run.to[0], run.to[1])?);
        run.ready(&sort, operator)?.record_into(
            rec,
            from,
            to,
            extent(run.offsets, run.len)?,
            run.scratch.get()?,
        )
    }))
}

pub(super) fn grade<K: Key, Args: 'static>(
    device: &Device,
    builder: GradeBuilder<K>,
    operator: &'static LoadedOperator,
    run_of: fn(&Args) -> Run,
) -> Result<VkprimOperation> {
    // SAFETY: as in `sort`.
    let grade = unsafe { builder.computed_by::<u8, ()>(operator.typed("key")?) }.build(device)?;
    let operation = VkprimOperation::growing("a grade", &grade, Computed::scratch_for);
    Ok(operation.records(move |rec, args: &Args| {
        let run = run_of(args);
        let (input, order) = (run.from[0].get()?, run.to[1].get()?);
        run.ready(&grade, operator)?.record(
            rec,
            input,
            order,
            extent(run.offsets, run.len)?,
            run.scratch.get()?,
        )
    }))
}

pub(super) fn top_k<K: Key, Args: 'static>(
    device: &Device,
    builder: TopKBuilder<K>,
    operator: &'static LoadedOperator,
    run_of: fn(&Args) -> Run,
) -> Result<VkprimOperation> {
    // SAFETY: as in `sort`.
    let top = unsafe { builder.computed_by::<u8, ()>(operator.typed("key")?) }.build(device)?;
    let operation = VkprimOperation::growing("a top-k", &top, Computed::scratch_for);
    Ok(operation.records(move |rec, args: &Args| {
        let run = run_of(args);
        let (input, to) = (run.from[0].get()?, pairs_of(run.to[0], run.to[1])?);
        run.ready(&top, operator)?.record(
            rec,
            input,
            to,
            extent(run.offsets, run.len)?,
            run.scratch.get()?,
        )
    }))
}
