//! What is to be sorted, without its types.

use super::radix_kernels::{PACKED, PassKernels};
use crate::device::{Device, Error, Result, ensure};
use crate::record::{Growing, ScratchLayout, check_binding};
use crate::tile::{KeyRange, Order, Shape};

/// A status word of one sweep has 30 bits for a count.
const MAX_LEN: u64 = (1 << 30) - 1;

/// How to sort. All give exactly the same result, so this is only ever a choice of speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// What the tuning profile says; otherwise radix sort, or quicksort for a custom ordering.
    #[default]
    Auto,
    /// Radix sort, with short segments sorted in shared memory.
    Radix,
    /// Comparisons: quicksort of each short segment by one workgroup, and merge sort of long ones.
    Quicksort,
    /// Enumeration sort of up to 2^20 keys, without segments, in O(n^1.5).
    Enumeration,
}

/// What moves with the keys.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Payload {
    None,
    Values {
        bytes: usize,
    },
    /// Each key's first place.
    Indices {
        packed: &'static PassKernels,
        /// Whether they are read, as values are. Each is then below `max_len`.
        are_given: bool,
    },
}

impl Payload {
    pub const INDICES: Self = Self::Indices { packed: &PACKED, are_given: false };
}

/// Where the result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placement {
    InPlace,
    /// To other slices than the input's.
    Apart,
    /// As `Apart`, for the payload alone.
    WithoutKeys,
}

/// A builder's settings.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub order: Order,
    /// An error waits here until `build` can return it.
    pub range: Result<Option<KeyRange>>,
    pub payload: Payload,
    pub placement: Placement,
    pub shape: Shape,
    pub algorithm: Algorithm,
    pub max_len: Option<u64>,
    pub max_segment_len: Option<u64>,
    /// Whether a grade's indices count from the start of the keys, whatever the shape.
    pub absolute: bool,
}

/// A request that was checked against the device.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub order: Order,
    pub shape: Shape,
    pub value_words: u32,
    pub makes_indices: bool,
    /// The kernels for packed words, if its values are indices.
    pub packed: Option<&'static PassKernels>,
    pub placement: Placement,
    pub absolute: bool,
    pub max_len: u32,
    /// The most keys in one row or segment.
    pub longest: u32,
    /// Of each short row, only this many are written.
    pub keep: u32,
}

impl Request {
    pub fn new(order: Order, payload: Payload) -> Self {
        Self {
            order,
            range: Ok(None),
            payload,
            placement: match payload {
                Payload::Indices { .. } => Placement::WithoutKeys,
                _ => Placement::InPlace,
            },
            shape: Shape::Whole,
            algorithm: Algorithm::Auto,
            max_len: None,
            max_segment_len: None,
            absolute: false,
        }
    }

    pub fn check(self, device: &Device) -> Result<Problem> {
        let Self { order, range, payload, placement, shape, max_len, absolute, .. } = self;
        let order = order.checked(range?)?;
        let value_words = match payload {
            Payload::None => 0,
            Payload::Indices { .. } | Payload::Values { bytes: 4 } => 1,
            Payload::Values { bytes: 8 } => 2,
            Payload::Values { bytes } => {
                return Err(Error::InvalidArgument(format!(
                    "values must have 4 or 8 bytes, not {bytes}; for others, grade and gather"
                )));
            }
        };
        ensure!(
            value_words > 0 || placement != Placement::WithoutKeys,
            InvalidArgument,
            "a sort without keys needs values or indices, or it would write nothing"
        );
        let max_len = max_len.ok_or_else(|| {
            Error::InvalidArgument("call max_len with the most keys that will be sorted".into())
        })?;
        let bytes = |words: u32| max_len.saturating_mul(4 * u64::from(words));
        check_binding(device, &format!("{max_len} keys"), bytes(order.key_words))?;
        check_binding(device, &format!("{max_len} values"), bytes(value_words))?;
        ensure!(
            max_len <= MAX_LEN,
            LimitExceeded,
            "a sort holds at most {MAX_LEN} keys, not {max_len}"
        );
        shape.check(device, "key")?;
        let longest = match (shape, self.max_segment_len) {
            (_, Some(0)) => Err("max_segment_len must be at least 1"),
            (Shape::Segments { .. }, Some(len)) | (Shape::Rows { len }, None) => Ok(len),
            (_, Some(_)) => Err("max_segment_len needs max_segments"),
            (_, None) => Ok(max_len),
        };
        let longest = longest.map_err(|why| Error::InvalidArgument(why.into()))?;
        let packed =
            if let Payload::Indices { packed, .. } = payload { Some(packed) } else { None };
        Ok(Problem {
            order,
            makes_indices: matches!(payload, Payload::Indices { are_given: false, .. }),
            packed,
            max_len: max_len as u32,
            longest: longest.min(max_len) as u32,
            keep: u32::MAX,
            shape,
            value_words,
            placement,
            absolute,
        })
    }
}

impl Problem {
    pub fn key_bytes(&self) -> u64 {
        self.order.key_bytes()
    }

    pub fn value_bytes(&self) -> u64 {
        4 * u64::from(self.value_words)
    }

    pub fn writes_keys(&self) -> bool {
        self.placement != Placement::WithoutKeys
    }

    /// Whether indices are all that it writes.
    pub fn is_grade(&self) -> bool {
        self.packed.is_some() && !self.writes_keys()
    }

    /// Of one element of the caller's input.
    pub fn input_bytes(&self) -> u64 {
        self.key_bytes() + u64::from(!self.makes_indices) * self.value_bytes()
    }

    /// Of one element of the caller's result.
    pub fn result_bytes(&self) -> u64 {
        u64::from(self.writes_keys()) * self.key_bytes() + self.value_bytes()
    }

    /// A region with `bytes` for each key if it is `needed`, and otherwise a placeholder.
    pub fn per_key(
        &self,
        layout: &mut ScratchLayout,
        name: &str,
        needed: bool,
        bytes: u64,
    ) -> Result<Growing> {
        layout.growing(name, self.max_len, move |len| {
            u64::from(needed) * (len * bytes).next_multiple_of(4)
        })
    }

    pub fn row_len(&self) -> u32 {
        self.shape.row_len(self.max_len)
    }

    pub fn max_segments(&self) -> u32 {
        self.shape.most_parts(self.max_len)
    }

    /// The class of profile entries, such as `sort.k32.v32`, for `operation`.
    pub fn class(&self, operation: &str) -> String {
        let payload = match (self.value_words, self.is_grade()) {
            (0, _) => "keys",
            (1, false) => "v32",
            (1, true) => "v32.grade",
            _ => "v64",
        };
        format!("{operation}.k{}.{payload}", 32 * self.order.key_words)
    }

    /// The class whose entry picks the algorithm and tunes the radix sort.
    pub fn main_class(&self) -> String {
        self.class(if self.shape == Shape::Whole { "sort" } else { "segmented" })
    }
}
