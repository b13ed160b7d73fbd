//! Options that several operations have, and the way from a `--type` to a Rust type.

use std::ops::Range;

use clap::builder::RangedU64ValueParser;
use vkprim::{Error, Extent, Result, Segments};
use vkprim_export::Capture;

use crate::commands::sort::parse_bits;

/// The buffer that holds the number of elements, segments or arrays.
pub const LENGTH: &str = "length";

/// Lengths have 32 bits, so the product of two of these cannot overflow.
pub fn count() -> RangedU64ValueParser<u64> {
    clap::value_parser!(u64).range(1..=u32::MAX.into())
}

pub fn invalid(why: impl Into<String>) -> Error {
    Error::InvalidArgument(why.into())
}

/// The names of the library's types. NumPy's are taken too.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Type {
    #[value(alias = "uint32")]
    U32,
    #[value(alias = "int32")]
    I32,
    #[value(alias = "float32")]
    F32,
    #[value(alias = "uint64")]
    U64,
    #[value(alias = "int64")]
    I64,
    #[value(alias = "float64")]
    F64,
    #[value(alias = "float16")]
    F16,
    #[value(alias = "bfloat16")]
    Bf16,
}

impl Type {
    pub fn bytes(self) -> u64 {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// Evaluates `$body` with `$T` as the Rust type of `$ty`, an `Option<Type>`. It is an error if that is
/// not among those listed for the option `$option`.
macro_rules! with_type {
    ($ty:expr, $option:literal, keys, $T:ident => $body:expr) => {
        with_type!($ty, $option, [U32 u32, I32 i32, F32 f32, U64 u64, I64 i64, F64 f64,
            F16 vkprim::F16, Bf16 vkprim::Bf16], $T => $body)
    };
    ($ty:expr, $option:literal, numbers, $T:ident => $body:expr) => {
        with_type!($ty, $option, [U32 u32, I32 i32, F32 f32, U64 u64, I64 i64, F64 f64], $T => $body)
    };
    ($ty:expr, $option:literal, halves, $T:ident => $body:expr) => {
        with_type!($ty, $option, [F16 vkprim::F16, Bf16 vkprim::Bf16], $T => $body)
    };
    ($ty:expr, $option:literal, floats, $T:ident => $body:expr) => {
        with_type!($ty, $option, [F32 f32, F64 f64, F16 vkprim::F16, Bf16 vkprim::Bf16], $T => $body)
    };
    ($ty:expr, $option:literal, [$($name:ident $rust:ty),*], $T:ident => $body:expr) => {{
        use $crate::commands::export::options::{Type, invalid};
        match $ty {
            $(Some(Type::$name) => {
                type $T = $rust;
                $body
            })*
            _ => Err(invalid(format!("{} must be one of {}", $option, [$(Type::$name.name()),*].join(", ")))),
        }
    }};
}
pub(super) use with_type;

/// Calls each of a builder's methods whose option is set: a flag, or an `Option` of its argument.
macro_rules! apply {
    ($builder:expr $(, if $flag:expr => $switch:ident)* $(; $($option:expr => $setter:ident),*)?) => {{
        let builder = $builder;
        $(let builder = if $flag { builder.$switch() } else { builder };)*
        $($(let builder = match $option {
            Some(value) => builder.$setter(value),
            None => builder,
        };)*)?
        builder
    }};
}
pub(super) use apply;

/// How much one run may cover.
#[derive(clap::Args)]
pub struct Shape {
    /// The most elements. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count())]
    pub max_len: u64,
    /// Take each row of this many elements on its own
    #[arg(long, value_name = "N", value_parser = count())]
    pub row_len: Option<u64>,
    /// Take up to this many segments, each on its own, by the buffer `offsets`. `length` then counts
    /// the segments
    #[arg(long, value_name = "N", value_parser = count(), conflicts_with = "row_len")]
    pub max_segments: Option<u64>,
}

impl Shape {
    /// The most rows or segments.
    pub fn parts(&self) -> u64 {
        self.max_segments.unwrap_or(self.max_len.div_ceil(self.row_len.unwrap_or(self.max_len)))
    }

    pub fn is_whole(&self) -> bool {
        self.row_len.is_none() && self.max_segments.is_none()
    }

    /// Adds the buffers that say what a run covers.
    pub fn extent(&self, plan: &mut Capture) -> Result<Extent> {
        let offsets = self.max_segments.map(|most| plan.buffer("offsets", most + 1)).transpose()?;
        let length = plan.length(LENGTH)?;
        Ok(offsets.map_or(length.into(), |offsets| Segments::new(offsets).count(length).into()))
    }
}

/// How keys compare.
#[derive(clap::Args)]
pub struct Order {
    /// The greatest key comes first
    #[arg(long)]
    pub descending: bool,
    /// Let -0 tie with 0 and put every NaN last, in place of IEEE 754's total order
    #[arg(long)]
    pub numpy_order: bool,
    /// Compare only these bits of the key's order-preserving unsigned encoding
    #[arg(long, value_name = "LO..HI", value_parser = parse_bits)]
    pub bits: Option<Range<u32>>,
}

/// An element that is only moved.
#[derive(clap::Args)]
pub struct Element {
    /// The type of an element's numbers
    #[arg(long = "type", value_enum, value_name = "T")]
    ty: Type,
    /// The numbers in an element
    #[arg(long, value_name = "N", value_parser = count(), default_value = "1")]
    width: u64,
}

impl Element {
    pub fn bytes(&self) -> u64 {
        self.ty.bytes() * self.width
    }
}
