//! The checks on slices of keys and of values, which an operation may be built without.

use super::call::Call;
use crate::device::{Bytes, Result, ensure};
use crate::types::Data;

/// The keys or the values on one side of a sort, a merge or a top-k.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    /// As errors call it.
    name: &'static str,
    slice: Bytes,
    /// 0 if the operation has no such column.
    element_bytes: u64,
}

impl Column {
    /// Refuses a `slice` that is missing, or that the operation has no use for.
    pub fn new(
        operation: &str,
        name: &'static str,
        slice: Option<Bytes>,
        element_bytes: u64,
    ) -> Result<Self> {
        let is_needed = element_bytes > 0;
        let why = if is_needed { "needs a slice for" } else { "was built to take no" };
        ensure!(slice.is_some() == is_needed, InvalidArgument, "this {operation} {why} {name}");
        Ok(Self { name, slice: slice.unwrap_or_default(), element_bytes })
    }

    /// Its name, and the elements that it holds. One that is not there sets no limit.
    pub fn len(self) -> (&'static str, u64) {
        (self.name, self.slice.len().checked_div(self.element_bytes).unwrap_or(u64::MAX))
    }
}

impl Call {
    /// As [`Call::reads`], for the first `len` keys and values.
    pub fn reads_pairs(&mut self, [keys, values]: [Column; 2], len: u32) -> Result<Data> {
        let mut read =
            |of: Column| self.reads(of.name, of.slice, u64::from(len) * of.element_bytes);
        Ok(Data { keys: read(keys)?, values: read(values)? })
    }

    /// As [`Call::writes`].
    pub fn writes_pairs(&mut self, [keys, values]: [Column; 2], len: u32) -> Result<Data> {
        let mut write =
            |of: Column| self.writes(of.name, of.slice, u64::from(len) * of.element_bytes);
        Ok(Data { keys: write(keys)?, values: write(values)? })
    }
}
