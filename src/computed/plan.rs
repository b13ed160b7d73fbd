//! An operation on computed keys, without its types.

use std::sync::Arc;

use super::keys::{Carried, KeyOperator, Keys, Run as KeysRun};
use super::ordering::{Ordering, Run, Traits};
use crate::device::{Bytes, Device, Result, Slice, ensure};
use crate::record::{Cost, Extent, Len, OperatorInputs, Recorder, ScratchLayout};
use crate::tile::{CheckedExtent, Column, Shape, Workspace, check_max_len};
use crate::types::PairSlices;

/// Builds what takes the keys. It is told whether the operator has a `keep`.
pub(super) type BuildOrdering =
    Arc<dyn Fn(&Device, &mut ScratchLayout, bool) -> Result<Box<dyn Ordering>> + Send + Sync>;

#[derive(Debug)]
pub(super) struct Plan {
    keys: Keys,
    ordering: Box<dyn Ordering>,
    element_bytes: u64,
    pub workspace: Workspace,
}

/// The caller's slices. The keys of `from` are the elements.
pub(super) struct Slices {
    pub from: PairSlices,
    pub to: PairSlices,
    pub count: Option<Slice<u32>>,
}

impl Plan {
    pub fn new(device: &Device, operator: KeyOperator, build: &BuildOrdering) -> Result<Self> {
        let (mut layout, has_keep) = (ScratchLayout::new(device), operator.has_keep(device));
        let ordering = build(device, &mut layout, has_keep)?;
        let (Traits { name, shape, max_len, carried, .. }, element_bytes) =
            (ordering.traits(), operator.element_bytes);
        ensure!(
            !has_keep || shape == Shape::Whole,
            InvalidArgument,
            "an operator with `keep` cannot have rows or segments; give those elements a key that \
             goes last"
        );
        check_max_len(device, name, Some(max_len.into()), element_bytes)?;
        let keys = Keys::new(device, &mut layout, operator, carried, max_len)?;
        Ok(Self {
            keys,
            ordering,
            element_bytes,
            workspace: Workspace::new(name, layout, shape, max_len)?,
        })
    }

    pub fn cost(&self, len: u64, kept: u64) -> Cost {
        let len = len.min(self.workspace.max_len.into());
        let kept = if self.keys.drops_some() { kept.min(len) } else { len };
        self.keys.cost(len, kept).then(self.ordering.cost(kept))
    }

    fn check_count(&self, count: Option<Slice<u32>>) -> Result<()> {
        let Some(count) = count else {
            let why = "the operator has a `keep`, so only the device knows how many results there \
                       are; call count_to";
            ensure!(!self.keys.drops_some(), InvalidArgument, "{why}");
            return Ok(());
        };
        ensure!(!count.is_empty(), InvalidArgument, "count is empty but must hold one element");
        let why = "rows and segments have no one count; leave count_to out";
        ensure!(self.workspace.shape == Shape::Whole, InvalidArgument, "{why}");
        Ok(())
    }

    pub fn record(
        &self,
        rec: &mut Recorder,
        Slices { from, to, count }: Slices,
        operator: &OperatorInputs,
        given_extent: Extent,
        scratch: Bytes,
    ) -> Result<()> {
        self.check_count(count)?;
        let Traits { name, carried, result_bytes, .. } = self.ordering.traits();
        let value_bytes = if carried == Carried::Index { 0 } else { carried.bytes() };
        let inputs = [
            Column::new(name, "input", from.keys, self.element_bytes)?,
            Column::new(name, "values", from.values, value_bytes)?,
        ];
        let values_name = if carried == Carried::Index { "indices" } else { "sorted values" };
        let outputs = [
            Column::new(name, "sorted keys", to.keys, result_bytes[0])?,
            Column::new(name, values_name, to.values, result_bytes[1])?,
        ];
        let (mut call, extent) =
            self.workspace.call_over(scratch, given_extent, &inputs.map(Column::len), &[])?;
        let most_results = self.ordering.results(extent);
        for (output, holds) in outputs.map(Column::len) {
            CheckedExtent { capacity: most_results, ..extent }.check_output(output, holds)?;
        }
        let given = call.reads_pairs(inputs, extent.capacity)?;
        call.writes_pairs(outputs, most_results)?;
        call.reads_extras(operator)?;
        // Where the caller wants no count, the placeholder takes it.
        let count = call.writes("count", count.unwrap_or_default(), 1u32)?;

        // Segments may lie anywhere in the input, so all of it gets keys.
        let elements = match extent.has_offsets {
            true => CheckedExtent::first(extent.capacity).with_placeholder(call.placeholder),
            false => extent,
        };
        let (source, values, params) = (given.keys, given.values, operator.pushed());
        let scratch = call.scratch;
        let run =
            KeysRun { extent: elements, source, values, count, most_results, params, scratch };
        rec.chain_with(c"vkprim computed keys", operator, |rec| {
            let (keys, kept) = self.keys.record(rec, run)?;
            rec.compute_barrier();
            let from = PairSlices {
                keys: Some(keys),
                values: kept.map_or(from.values, |kept| kept.carried),
            };
            let extent = kept.map_or(given_extent, |kept| Len::Device(kept.len).into());
            self.ordering.record(rec, Run { from, to, extent, kept, scratch })
        })
    }
}
