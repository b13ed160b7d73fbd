//! The part of its slices that an operation works on.

use crate::{Len, Segments};

/// The part of its slices that an operation works on. A [`Len`] or [`Segments`] converts into it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Extent {
    /// The first so many elements, whole or in the rows that the operation was built for.
    First(Len),
    /// Each of these on its own. The operation was built with `max_segments`.
    Segments(Segments),
}

impl From<Len> for Extent {
    fn from(len: Len) -> Self {
        Self::First(len)
    }
}

impl From<Segments> for Extent {
    fn from(segments: Segments) -> Self {
        Self::Segments(segments)
    }
}
