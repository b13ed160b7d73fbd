//! The checks on the arguments of one recording.

use super::problem::{Placement, Problem};
use crate::device::{Bytes, Result, ensure};
use crate::record::{CarvedScratch, Extent};
use crate::tile::{Call, CheckedExtent, Column, Workspace};
use crate::types::{Data, PairSlices};

/// The caller's slices.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slices {
    InPlace(PairSlices),
    Apart { from: PairSlices, to: PairSlices },
}

impl Slices {
    pub fn in_place(keys: Bytes, values: Option<Bytes>) -> Self {
        Self::InPlace(PairSlices { keys: Some(keys), values })
    }

    pub fn of_grade(keys: Bytes, order: Bytes) -> Self {
        let from = PairSlices { keys: Some(keys), values: None };
        Self::Apart { from, to: PairSlices { keys: None, values: Some(order) } }
    }
}

/// The checked arguments of one recording.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// Both are cut to the capacity. In place they are the same.
    pub from: Data,
    pub to: Data,
    pub extent: CheckedExtent,
    pub scratch: CarvedScratch,
    /// For a binding that would be read, and for one that would be written.
    pub placeholder: Bytes,
    pub written_placeholder: Bytes,
}

impl Run {
    pub fn new(call: &mut Call, from: Data, to: Data, extent: CheckedExtent) -> Self {
        let (scratch, placeholder) = (call.scratch, call.placeholder);
        Self {
            from,
            to,
            extent,
            scratch,
            placeholder,
            written_placeholder: call.written_placeholder(),
        }
    }

    pub fn check(
        problem: &Problem,
        slices: Slices,
        extent: Extent,
        (workspace, scratch): (&Workspace, Bytes),
    ) -> Result<Self> {
        let in_place = problem.placement == Placement::InPlace;
        ensure!(
            in_place == matches!(slices, Slices::InPlace(_)),
            InvalidArgument,
            "a sort takes record_into if, and only if, it was built out of place"
        );
        let (from, to, [keys_name, values_name]) = match slices {
            Slices::InPlace(both) => (both, both, ["keys", "values"]),
            Slices::Apart { from, to } if problem.makes_indices => {
                (from, to, ["sorted keys", "order"])
            }
            Slices::Apart { from, to } => (from, to, ["sorted keys", "sorted values"]),
        };
        let (key, value) = (problem.key_bytes(), problem.value_bytes());
        // Indices are made, not read.
        let keys = Column::new("sort", "keys", from.keys, key)?;
        let values = Column::new("sort", "values", from.values, problem.input_bytes() - key)?;
        let sorted_keys = Column::new("sort", keys_name, to.keys, problem.result_bytes() - value)?;
        let sorted_values = Column::new("sort", values_name, to.values, value)?;

        let (inputs, outputs) =
            ([keys.len(), values.len()], [sorted_keys.len(), sorted_values.len()]);
        let (mut call, extent) = workspace.call_over(scratch, extent, &inputs, &outputs)?;
        let extent = match extent.has_offsets {
            true => CheckedExtent { row_len: problem.longest.max(1), ..extent },
            false => extent,
        };
        // In place, the slices must be named only once, or they would overlap themselves.
        let from =
            (!in_place).then(|| call.reads_pairs([keys, values], extent.capacity)).transpose()?;
        let to = call.writes_pairs([sorted_keys, sorted_values], extent.capacity)?;
        Ok(Self::new(&mut call, from.unwrap_or(to), to, extent))
    }
}
