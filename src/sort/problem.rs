//! What is to be sorted, without its types.

use super::key::{Order, check_bits};
use crate::device::ensure;
use crate::record::{Length, Operand, check_binding, check_disjoint};
use crate::{Bytes, Device, Error, Len, Result};

/// A status word of one sweep has 30 bits for a count.
const MAX_LEN: u64 = (1 << 30) - 1;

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

/// A builder's settings.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub order: Order,
    pub payload: Payload,
    pub max_len: Option<u64>,
}

/// A request that was checked against the device.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub order: Order,
    pub value_words: u32,
    pub is_grade: bool,
    pub max_len: u32,
}

/// Keys and their values. For a grade's own slices, the values are the order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Data {
    pub keys: Bytes,
    pub values: Bytes,
}

impl Request {
    pub fn new(order: Order, payload: Payload) -> Self {
        Self { order, payload, max_len: None }
    }

    pub fn check(self, device: &Device) -> Result<Problem> {
        let Self { order, payload, max_len } = self;
        check_bits(&order.bits, 32 * order.key_words)?;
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
        Ok(Problem {
            order,
            value_words,
            is_grade: payload == Payload::Indices,
            max_len: max_len as u32,
        })
    }
}

impl Problem {
    pub fn key_bytes(&self) -> u64 {
        4 * u64::from(self.order.key_words)
    }

    pub fn value_bytes(&self) -> u64 {
        4 * u64::from(self.value_words)
    }

    /// The class of profile entries, such as `sort.k32.v32`, for `algorithm`.
    pub fn class(&self, algorithm: &str) -> String {
        let payload = match (self.value_words, self.is_grade) {
            (0, _) => "keys",
            (1, false) => "v32",
            (1, true) => "v32.grade",
            _ => "v64",
        };
        format!("{algorithm}.k{}.{payload}", 32 * self.order.key_words)
    }

    /// Checks the caller's slices, and cuts them to the capacity.
    pub fn check_data(&self, data: Data, len: Len, scratch: Bytes) -> Result<(Data, Length)> {
        let values = if self.is_grade { "order" } else { "values" };
        let held = |slice: Bytes, bytes| slice.len().checked_div(bytes).unwrap_or(u64::MAX);
        let lens = [
            ("keys", held(data.keys, self.key_bytes())),
            (values, held(data.values, self.value_bytes())),
        ];
        let length = len.check(self.max_len, &lens)?;
        let cut = |slice: Bytes, bytes: u64| slice.truncate(u64::from(length.capacity) * bytes);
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
        ])?;
        Ok((data, length))
    }
}
