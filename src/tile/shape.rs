//! What an operation is built for: its capacity, and a whole input, rows or segments.

use crate::device::{Device, Result, ensure};
use crate::record::check_binding;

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

    /// At least 1. A whole input is one row, and segments count one by one.
    pub fn row_len(self, max_len: u32) -> u32 {
        match self {
            Self::Whole => max_len.max(1),
            Self::Rows { len } => len.min(max_len.into()).max(1) as u32,
            Self::Segments { .. } | Self::RowsAndSegments => 1,
        }
    }

    pub fn has_offsets(self) -> bool {
        matches!(self, Self::Segments { .. })
    }

    /// The most rows or segments.
    pub fn most_parts(self, max_len: u32) -> u32 {
        match self {
            Self::Segments { most } => most as u32,
            _ => max_len.div_ceil(self.row_len(max_len)),
        }
    }
}

/// The `max_len` of a builder, if it was given and one binding holds that many of `element_bytes`,
/// and that many words.
pub(crate) fn check_max_len(
    device: &Device,
    operation: &str,
    max_len: Option<u64>,
    element_bytes: u64,
) -> Result<u32> {
    check_max_len_as_stored(device, operation, max_len, element_bytes.max(4))
}

/// The same for an operation that has no word for each element, and so takes more narrow ones.
pub(crate) fn check_max_len_as_stored(
    device: &Device,
    operation: &str,
    max_len: Option<u64>,
    element_bytes: u64,
) -> Result<u32> {
    /// Kernels rely on two spare bits. No binding holds more words.
    const MOST: u64 = (1 << 30) - 1;
    ensure!(max_len.is_some(), InvalidArgument, "the {operation} needs a capacity; call max_len");
    let max_len = max_len.unwrap_or(0);
    let name = format!("{max_len} elements of this {operation}");
    check_binding(device, &name, max_len.saturating_mul(element_bytes))?;
    ensure!(max_len <= MOST, LimitExceeded, "{name} are over the limit of {MOST}");
    Ok(max_len as u32)
}

/// For offsets that the host can see, into `len` of what errors call `elements`.
#[cfg(feature = "standalone")]
pub(crate) fn check_offsets(offsets: &[u32], len: usize, elements: &str) -> Result<()> {
    if let Some(at) = offsets.windows(2).position(|pair| pair[1] < pair[0]) {
        let (before, after) = (offsets[at], offsets[at + 1]);
        return Err(crate::device::Error::InvalidArgument(format!(
            "offsets decrease from {before} to {after} at entry {}",
            at + 1
        )));
    }
    let last = offsets.last().map_or(0, |&last| last as usize);
    ensure!(last <= len, InvalidArgument, "the last offset is {last}, past the {len} {elements}");
    Ok(())
}
