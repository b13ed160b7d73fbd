//! What is to be sorted, without its types.

use super::key::{Order, check_bits};
use crate::device::ensure;
use crate::record::{Length, Operand, check_binding, check_disjoint};
use crate::{Bytes, Device, Error, Len, Result, Segments};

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
    /// Quicksort by one workgroup per segment, or one for the whole input.
    Quicksort,
    /// Enumeration sort of up to 2^20 keys, without segments, in O(n^1.5).
    Enumeration,
}

/// What moves with the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Payload {
    None,
    Values {
        bytes: usize,
    },
    /// A grade: the indices move, and the caller's keys stay.
    Indices,
}

/// What is sorted on its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Whole,
    Rows { len: u64 },
    Segments { most: u64 },
}

/// A builder's settings.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub order: Order,
    pub payload: Payload,
    pub shape: Shape,
    pub algorithm: Algorithm,
    pub max_len: Option<u64>,
    /// Whether a grade's indices count from the start of the keys, whatever the shape.
    pub absolute: bool,
}

/// A request that was checked against the device.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub order: Order,
    pub shape: Shape,
    pub value_words: u32,
    pub is_grade: bool,
    pub absolute: bool,
    pub max_len: u32,
}

/// Keys and their values. For a grade's own slices, the values are the order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Data {
    pub keys: Bytes,
    pub values: Bytes,
}

/// The part of the slices that the caller asks to sort.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    First(Len),
    Segments(Segments),
}

/// The checked arguments of one recording.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// Cut to the capacity.
    pub data: Data,
    pub capacity: u32,
    /// Of keys, or of segments where there are offsets.
    pub length: Length,
    pub offsets: Option<Bytes>,
    pub scratch: Bytes,
}

impl Request {
    pub fn new(order: Order, payload: Payload) -> Self {
        Self {
            order,
            payload,
            shape: Shape::Whole,
            algorithm: Algorithm::Auto,
            max_len: None,
            absolute: false,
        }
    }

    pub fn check(self, device: &Device) -> Result<Problem> {
        let Self { order, payload, shape, max_len, absolute, .. } = self;
        check_bits(&order.bits, 32 * order.key_words)?;
        ensure!(
            order.custom.is_none() || order.bits == (0..32 * order.key_words),
            InvalidArgument,
            "a custom ordering has no bit range; leave those bits out of its `less`"
        );
        let value_words = match payload {
            Payload::None => 0,
            Payload::Indices | Payload::Values { bytes: 4 } => 1,
            Payload::Values { bytes: 8 } => 2,
            Payload::Values { bytes } => {
                return Err(Error::InvalidArgument(format!(
                    "values must have 4 or 8 bytes, not {bytes}; for others, grade and gather"
                )));
            }
        };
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
        ensure!(
            shape != Shape::Rows { len: 0 },
            InvalidArgument,
            "a row must hold at least one key"
        );
        if let Shape::Segments { most } = shape {
            let bytes = most.saturating_add(1).saturating_mul(4);
            check_binding(device, &format!("the offsets of {most} segments"), bytes)?;
        }
        let is_grade = payload == Payload::Indices;
        Ok(Problem { order, shape, value_words, is_grade, absolute, max_len: max_len as u32 })
    }
}

impl Problem {
    pub fn key_bytes(&self) -> u64 {
        4 * u64::from(self.order.key_words)
    }

    pub fn value_bytes(&self) -> u64 {
        4 * u64::from(self.value_words)
    }

    /// The most keys in one segment.
    pub fn longest(&self) -> u32 {
        match self.shape {
            Shape::Rows { len } => len.min(self.max_len.into()) as u32,
            _ => self.max_len,
        }
    }

    /// As `segments.glsl` takes it: 0 for offsets. The whole input is one row.
    pub fn row_len(&self) -> u32 {
        match self.shape {
            Shape::Segments { .. } => 0,
            _ => self.longest().max(1),
        }
    }

    pub fn max_segments(&self) -> u32 {
        match self.shape {
            Shape::Segments { most } => most as u32,
            _ => self.max_len.div_ceil(self.row_len()),
        }
    }

    /// The class of profile entries, such as `sort.k32.v32`, for `operation`.
    pub fn class(&self, operation: &str) -> String {
        let payload = match (self.value_words, self.is_grade) {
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

    /// Checks the caller's slices.
    pub fn check_run(&self, data: Data, part: Part, scratch: Bytes) -> Result<Run> {
        let values = if self.is_grade { "order" } else { "values" };
        let held = |slice: Bytes, bytes| slice.len().checked_div(bytes).unwrap_or(u64::MAX);
        let lens = [
            ("keys", held(data.keys, self.key_bytes())),
            (values, held(data.values, self.value_bytes())),
        ];
        let (length, capacity, offsets) = match (part, self.shape) {
            (Part::Segments(segments), Shape::Segments { most }) => {
                let (length, offsets) = segments.check(most as u32, u64::MAX)?;
                let capacity = lens[0].1.min(lens[1].1).min(self.max_len.into()) as u32;
                (length, capacity, Some(offsets))
            }
            (Part::First(len), Shape::Whole | Shape::Rows { .. }) => {
                let length = len.check(self.max_len, &lens)?;
                (length, length.capacity, None)
            }
            _ => {
                let why =
                    "an operation takes `Segments` if, and only if, it was built with max_segments";
                return Err(Error::InvalidArgument(why.into()));
            }
        };
        let cut = |slice: Bytes, bytes: u64| slice.truncate(u64::from(capacity) * bytes);
        let data = Data {
            keys: cut(data.keys, self.key_bytes()),
            values: cut(data.values, self.value_bytes()),
        };
        check_disjoint(&[
            if self.is_grade {
                Operand::Read("keys", data.keys)
            } else {
                Operand::Written("keys", data.keys)
            },
            Operand::Written(values, data.values),
            Operand::Written("scratch", scratch),
            Operand::Read("the device length", length.on_device.unwrap_or_default()),
            Operand::Read("offsets", offsets.unwrap_or_default()),
        ])?;
        Ok(Run { data, capacity, length, offsets, scratch })
    }
}
