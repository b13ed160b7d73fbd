//! Whole inputs, rows and segments.

use crate::device::ensure;
use crate::record::check_binding;
use crate::{Device, Error, Result};

/// What an operation treats on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Whole,
    Rows {
        len: u64,
    },
    Segments {
        most: u64,
    },
    /// A builder was asked for both. [`Shape::check`] refuses it.
    RowsAndSegments,
}

impl Shape {
    /// After a builder's `row_len`.
    pub fn with_rows(self, len: u64) -> Self {
        match self {
            Self::Whole | Self::Rows { .. } => Self::Rows { len },
            Self::Segments { .. } | Self::RowsAndSegments => Self::RowsAndSegments,
        }
    }

    /// After a builder's `max_segments`.
    pub fn with_segments(self, most: u64) -> Self {
        match self {
            Self::Whole | Self::Segments { .. } => Self::Segments { most },
            Self::Rows { .. } | Self::RowsAndSegments => Self::RowsAndSegments,
        }
    }

    /// `element` is what errors call one.
    pub fn check(self, device: &Device, element: &str) -> Result<()> {
        ensure!(
            self != Self::RowsAndSegments,
            InvalidArgument,
            "set row_len or max_segments, not both"
        );
        ensure!(
            self != Self::Rows { len: 0 },
            InvalidArgument,
            "a row must hold at least one {element}"
        );
        if let Self::Segments { most } = self {
            let bytes = most.saturating_add(1).saturating_mul(4);
            check_binding(device, &format!("the offsets of {most} segments"), bytes)?;
        }
        Ok(())
    }

    /// The most parts that are not empty, in `max_len` elements.
    pub fn most_segments(self, max_len: u32) -> u32 {
        match self {
            Self::Segments { most } => most.min(max_len.into()) as u32,
            _ => max_len,
        }
    }

    /// As kernels take it: at most `max_len`, at least 1, and 0 where there are no rows.
    pub fn row_len(self, max_len: u32) -> u32 {
        match self {
            Self::Rows { len } => len.min(max_len.into()).max(1) as u32,
            _ => 0,
        }
    }
}

/// For a length where segments are needed, or the other way round.
pub(crate) fn mismatched_extent() -> Error {
    let why = "an operation takes `Segments` if, and only if, it was built with max_segments";
    Error::InvalidArgument(why.into())
}

/// For offsets that the host can see, into `len` of what errors call `elements`.
#[cfg(feature = "standalone")]
pub(crate) fn check_offsets(offsets: &[u32], len: usize, elements: &str) -> Result<()> {
    if let Some(at) = offsets.windows(2).position(|pair| pair[1] < pair[0]) {
        let (before, after) = (offsets[at], offsets[at + 1]);
        return Err(Error::InvalidArgument(format!(
            "offsets decrease from {before} to {after} at entry {}",
            at + 1
        )));
    }
    let last = offsets.last().map_or(0, |&last| last as usize);
    ensure!(last <= len, InvalidArgument, "the last offset is {last}, past the {len} {elements}");
    Ok(())
}
