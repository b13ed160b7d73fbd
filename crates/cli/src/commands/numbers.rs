//! An array's elements as one of the types that the library computes with.

use anyhow::{Context, Result, bail};
use half::{bf16, f16};

use crate::npy::Data;

pub enum Numbers {
    U32(Vec<u32>),
    I32(Vec<i32>),
    F32(Vec<f32>),
    U64(Vec<u64>),
    I64(Vec<i64>),
    F64(Vec<f64>),
}

/// Evaluates `$body` with `$all` as the elements, whatever their type.
macro_rules! with_numbers {
    ($numbers:expr, $all:ident => $body:expr) => {
        match $numbers {
            Numbers::U32($all) => $body,
            Numbers::I32($all) => $body,
            Numbers::F32($all) => $body,
            Numbers::U64($all) => $body,
            Numbers::I64($all) => $body,
            Numbers::F64($all) => $body,
        }
    };
}
pub(super) use with_numbers;

impl Numbers {
    /// Narrower types become 32 bits wide, which changes no value.
    pub fn new(data: Data) -> Result<Self> {
        Ok(match data {
            Data::Bool(all) | Data::U8(all) => Self::U32(widen(all)?),
            Data::U16(all) => Self::U32(widen(all)?),
            Data::I8(all) => Self::I32(widen(all)?),
            Data::I16(all) => Self::I32(widen(all)?),
            Data::F16(all) => Self::F32(widen(all.into_iter().map(f16::from_bits))?),
            Data::Bf16(all) => Self::F32(widen(all.into_iter().map(bf16::from_bits))?),
            Data::U32(all) => Self::U32(all),
            Data::I32(all) => Self::I32(all),
            Data::F32(all) => Self::F32(all),
            Data::U64(all) => Self::U64(all),
            Data::I64(all) => Self::I64(all),
            Data::F64(all) => Self::F64(all),
            Data::C64(_) | Data::C128(_) => {
                bail!("the array is {}; give integers or real floats", data.type_name())
            }
        })
    }
}

/// The bytes that an element of `kind` takes as one of the [`Numbers`].
pub fn widened_bytes(kind: &Data) -> usize {
    kind.element_bytes().max(4)
}

pub fn widen<T: Into<U>, U>(all: impl IntoIterator<Item = T>) -> Result<Vec<U>> {
    convert(all, Into::into)
}

/// Fails, where `collect` would abort, if there is no memory for the result.
pub fn convert<T, U>(all: impl IntoIterator<Item = T>, one: impl FnMut(T) -> U) -> Result<Vec<U>> {
    let (all, mut converted) = (all.into_iter(), Vec::new());
    let (len, bytes) = (all.size_hint().0, size_of::<U>());
    (converted.try_reserve_exact(len).ok()).with_context(|| {
        format!("there is not enough memory for {len} elements of {bytes} bytes")
    })?;
    converted.extend(all.map(one));
    Ok(converted)
}
