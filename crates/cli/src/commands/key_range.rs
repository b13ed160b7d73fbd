//! `--range LO..HI`, whose ends are read as the type that the keys turn out to have.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use vkprim::{Bf16, F16};

/// Both ends are included.
#[derive(Clone)]
pub struct KeyRange {
    ends: [String; 2],
}

impl FromStr for KeyRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ends = text.split_once("..=").or(text.split_once(".."));
        let ends = ends.map(|(low, high)| [low, high].map(|end| end.trim().to_owned()));
        let ends = ends.filter(|ends| ends.iter().all(|end| end.parse::<f64>().is_ok()));
        ends.map(|ends| Self { ends }).ok_or("write two numbers, such as 0.1..1000")
    }
}

impl KeyRange {
    /// For keys `K`, which NumPy calls `type_name`.
    pub fn of<K: FromText>(&self, type_name: &str) -> Result<RangeInclusive<K>> {
        let [low, high] = &self.ends;
        // The library's message would show the ends as they were rounded to `K`. NaN goes last.
        let (first, last) = (low.parse::<f64>()?, high.parse::<f64>()?);
        let is_reversed = first > last || (first.is_nan() && !last.is_nan());
        ensure!(!is_reversed, "--range {low}..{high} is reversed; put its lower end first");
        let key = |end: &str| {
            let why = || format!("--range: the keys are {type_name}, and {end} is not");
            // NumPy's order has one zero and one NaN, and those are the library's positive ones.
            let has_no_sign =
                end.parse::<f64>().is_ok_and(|number| number == 0.0 || number.is_nan());
            K::from_text(if has_no_sign { end.trim_start_matches('-') } else { end })
                .with_context(why)
        };
        Ok(key(low)?..=key(high)?)
    }
}

/// A key that can be read from the command line. A float is rounded to the nearest.
pub trait FromText: Sized {
    fn from_text(text: &str) -> Option<Self>;
}

macro_rules! from_text {
    (parsed: $($plain:ty),*; halves: $($half:ty = $converter:ty),*) => {
        $(impl FromText for $plain {
            fn from_text(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        })*
        $(impl FromText for $half {
            fn from_text(text: &str) -> Option<Self> {
                Some(<$converter>::from_f64(text.parse().ok()?).into())
            }
        })*
    };
}
from_text!(
    parsed: u8, i8, u16, i16, u32, i32, u64, i64, f32, f64;
    halves: F16 = half::f16, Bf16 = half::bf16
);
