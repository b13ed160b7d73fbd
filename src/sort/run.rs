//! The arguments of one recording, and the checks on them.

use super::problem::{Placement, Problem, Shape};
use crate::device::ensure;
use crate::record::{Length, Operand, check_disjoint};
use crate::{Bytes, Error, Extent, Result};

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

/// Keys and their values. Those that a sort does not have are empty.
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
    pub offsets: Option<Bytes>,
    pub scratch: Bytes,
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
        scratch: Bytes,
    ) -> Result<Self> {
        let columns = columns(problem, slices)?;
        let lens = columns.map(|Column { name, slice, element_bytes, .. }| {
            (
                name,
                slice.and_then(|slice| slice.len().checked_div(element_bytes)).unwrap_or(u64::MAX),
            )
        });
        let (length, capacity, offsets) = match (extent, problem.shape) {
            (Extent::Segments(segments), Shape::Segments { most }) => {
                let (length, offsets) = segments.check(most as u32, u64::MAX)?;
                let held = lens.iter().fold(problem.max_len.into(), |least, len| len.1.min(least));
                (length, held as u32, Some(offsets))
            }
            (Extent::First(len), Shape::Whole | Shape::Rows { .. }) => {
                let length = len.check(problem.max_len, &lens)?;
                (length, length.capacity, None)
            }
            _ => {
                let why = "an operation takes `Segments` if, and only if, it was built with \
                           max_segments, and with no row_len after that";
                return Err(Error::InvalidArgument(why.into()));
            }
        };
        let [keys, values, sorted_keys, sorted_values] = columns.map(|column| {
            let bytes = u64::from(capacity) * column.element_bytes;
            (column.name, column.slice.unwrap_or_default().truncate(bytes))
        });
        let in_place = problem.placement == Placement::InPlace;
        let read =
            |(name, slice)| Operand::Read(name, if in_place { Bytes::default() } else { slice });
        check_disjoint(&[
            read(keys),
            read(values),
            Operand::Written(sorted_keys.0, sorted_keys.1),
            Operand::Written(sorted_values.0, sorted_values.1),
            Operand::Written("scratch", scratch),
            Operand::Read("the device length", length.on_device.unwrap_or_default()),
            Operand::Read("offsets", offsets.unwrap_or_default()),
        ])?;
        let from = Data { keys: keys.1, values: values.1 };
        let to = Data { keys: sorted_keys.1, values: sorted_values.1 };
        Ok(Self { from, to, capacity, length, offsets, scratch })
    }
}

/// The keys and values that are read, then those that are written, if just the right ones are given.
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
