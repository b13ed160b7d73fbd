//! `--range LO..HI`, whose ends are read as the type that the keys turn out to have.

use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::npy::Data;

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

/// A type that the library sorts, with the least and the greatest key in its order.
pub trait Bounded: FromStr {
    const ALL: RangeInclusive<Self>;
}

macro_rules! bounded {
    (integers: $($int:ty),*; floats: $($float:ty),*) => {
        $(impl Bounded for $int {
            const ALL: RangeInclusive<Self> = Self::MIN..=Self::MAX;
        })*
        $(impl Bounded for $float {
            const ALL: RangeInclusive<Self> = Self::from_bits(!0)..=Self::from_bits(!0 >> 1);
        })*
    };
}
bounded!(integers: u8, i8, u16, i16, u32, i32, u64, i64; floats: f32, f64);

/// The range, if there is one, for one array of keys.
pub struct Bounds<'a> {
    given: Option<&'a KeyRange>,
    type_name: String,
    is_half: bool,
}

impl<'a> Bounds<'a> {
    pub fn new(given: Option<&'a KeyRange>, keys: &Data) -> Self {
        Self {
            given,
            type_name: keys.type_name().to_string(),
            is_half: matches!(keys, Data::F16(_)),
        }
    }

    /// In the type that `_keys` are sorted as.
    pub fn range<K: Bounded>(&self, _keys: &[K]) -> Result<RangeInclusive<K>> {
        let Some(KeyRange { ends: [low, high] }) = self.given else { return Ok(K::ALL) };
        // The library sees only the bits of half floats, so its own message would not show these.
        let is_reversed = low.parse::<f64>()? > high.parse::<f64>()?;
        ensure!(!is_reversed, "--range {low}..{high} is reversed; put its lower end first");
        Ok(self.key(low)?..=self.key(high)?)
    }

    fn key<K: Bounded>(&self, end: &str) -> Result<K> {
        let half = half::f16::from_f64(end.parse()?).to_bits() as i16;
        let text = if self.is_half { &mirror_negatives(&[half])[0].to_string() } else { end };
        let why = || format!("--range: the keys are {}, and {end} is not", self.type_name);
        text.parse().ok().with_context(why)
    }
}

/// Makes the bits of half floats order as `i16`s do. It is its own inverse.
pub fn mirror_negatives(bits: &[i16]) -> Vec<i16> {
    bits.iter().map(|&bits| if bits < 0 { bits ^ i16::MAX } else { bits }).collect()
}
