//! The arguments of one recording, and the checks on them.

use super::problem::{Placement, Problem, Shape};
use crate::device::ensure;
use crate::record::{GivenLen, Length, Room};
use crate::tile::{Call, Workspace, mismatched_extent};
use crate::{Bytes, Extent, Result};

/// Keys and their values, as the caller gives them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Given {
    pub keys: Option<Bytes>,
    pub values: Option<Bytes>,
}

/// The caller's slices.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Slices {
    InPlace(Given),
    Apart { from: Given, to: Given },
}

/// Keys and their values. For those that a sort does not have, something stands in.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Data {
    pub keys: Bytes,
    pub values: Bytes,
}

/// The checked arguments of one recording.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// Both are cut to the capacity. In place they are the same.
    pub from: Data,
    pub to: Data,
    pub capacity: u32,
    /// Of keys, or of segments where there are offsets.
    pub length: Length,
    pub given: GivenLen,
    pub offsets: Bytes,
    pub scratch: Bytes,
    /// The same, carved for the capacity.
    pub room: Room,
    /// Placeholders for a binding that would be read, and for one that would be written.
    pub unread: Bytes,
    pub unwritten: Bytes,
}

impl Slices {
    pub fn in_place(keys: Bytes, values: Option<Bytes>) -> Self {
        Self::InPlace(Given { keys: Some(keys), values })
    }

    pub fn of_grade(keys: Bytes, order: Bytes) -> Self {
        let from = Given { keys: Some(keys), values: None };
        Self::Apart { from, to: Given { keys: None, values: Some(order) } }
    }
}

/// One of the four slices that a sort can have.
#[derive(Clone, Copy)]
struct Column {
    name: &'static str,
    slice: Option<Bytes>,
    element_bytes: u64,
    is_needed: bool,
}

impl Run {
    pub fn check(
        problem: &Problem,
        slices: Slices,
        extent: Extent,
        (workspace, scratch): (&Workspace, Bytes),
    ) -> Result<Self> {
        let columns = columns(problem, slices)?;
        let lens = columns.map(|Column { name, slice, element_bytes, .. }| {
            (
                name,
                slice.and_then(|slice| slice.len().checked_div(element_bytes)).unwrap_or(u64::MAX),
            )
        });
        let (lens, outputs) = lens.split_at(2);
        let (mut call, length, capacity, offsets) = match (extent, problem.shape) {
            (Extent::Segments(segments), Shape::Segments { most }) => {
                let held = lens.iter().fold(problem.max_len.into(), |least, len| len.1.min(least));
                let mut call = workspace.call_up_to(scratch, held)?;
                let (length, offsets) = call.segments(segments, most as u32)?;
                (call, length, held as u32, offsets)
            }
            (Extent::First(len), Shape::Whole | Shape::Rows { .. }) => {
                let (call, length) =
                    workspace.call_with_length(scratch, len, problem.max_len, lens)?;
                let offsets = call.unread;
                (call, length, length.capacity, offsets)
            }
            _ => return Err(mismatched_extent()),
        };
        for &(name, holds) in outputs {
            Length { capacity, ..length }.check_output(name, holds)?;
        }
        let [keys, values, sorted_keys, sorted_values] = columns.map(|column| {
            (
                column.name,
                column.slice.unwrap_or_default(),
                u64::from(capacity) * column.element_bytes,
            )
        });
        let mut read = |(name, slice, bytes)| call.reads(name, slice, bytes);
        let from = match problem.placement {
            Placement::InPlace => None,
            _ => Some(Data { keys: read(keys)?, values: read(values)? }),
        };
        let mut write = |(name, slice, bytes)| call.writes(name, slice, bytes);
        let to = Data { keys: write(sorted_keys)?, values: write(sorted_values)? };
        let unwritten = call.unwritten();
        let (given, Call { scratch, room, unread, .. }) = (call.given(length), call);
        Ok(Self {
            from: from.unwrap_or(to),
            to,
            capacity,
            length,
            given,
            offsets,
            scratch,
            room,
            unread,
            unwritten,
        })
    }
}

/// The keys and values that are read, then those that are written, if just the right ones are
/// given.
fn columns(problem: &Problem, slices: Slices) -> Result<[Column; 4]> {
    let in_place = problem.placement == Placement::InPlace;
    ensure!(
        in_place == matches!(slices, Slices::InPlace(_)),
        InvalidArgument,
        "a sort takes record_into if, and only if, it was built out of place"
    );
    let (from, to, sorted_keys, sorted_values) = match slices {
        Slices::InPlace(both) => (both, both, "keys", "values"),
        Slices::Apart { from, to } if problem.makes_indices => (from, to, "sorted keys", "order"),
        Slices::Apart { from, to } => (from, to, "sorted keys", "sorted values"),
    };
    let column =
        |name, slice, element_bytes, is_needed| Column { name, slice, element_bytes, is_needed };
    let (key, value) = (problem.key_bytes(), problem.value_bytes());
    let columns = [
        column("keys", from.keys, key, true),
        column("values", from.values, value, value > 0 && !problem.makes_indices),
        column(sorted_keys, to.keys, key, problem.writes_keys()),
        column(sorted_values, to.values, value, value > 0),
    ];
    for Column { name, slice, is_needed, .. } in columns {
        let why = if is_needed { "needs a slice for" } else { "was built to take no" };
        ensure!(slice.is_some() == is_needed, InvalidArgument, "this sort {why} {name}");
    }
    Ok(columns)
}
