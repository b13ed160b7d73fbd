//! Results as JSON.

use std::io::{BufWriter, Write, stdout};

use anyhow::Result;
use bytemuck::Pod;
use serde_json::Value;

use crate::commands::numbers::{Numbers, with_numbers};
use crate::npy::Array;

/// The innermost numbers or empty lists that an array of this shape prints as.
pub fn items(shape: &[usize]) -> usize {
    shape.iter().take_while(|&&len| len > 0).product()
}

/// As lists within lists. They are never all in memory, where a number takes 32 bytes.
pub fn print(Array { shape, data }: Array) -> Result<()> {
    let mut out = BufWriter::new(stdout().lock());
    with_numbers!(Numbers::new(data)?, all => {
        write_nested(&mut out, &shape, &mut all.into_iter().map(Json::json))?
    });
    writeln!(out)?;
    Ok(out.flush()?)
}

fn write_nested(
    out: &mut dyn Write,
    shape: &[usize],
    values: &mut dyn Iterator<Item = Value>,
) -> std::io::Result<()> {
    let [len, inner @ ..] = shape else {
        return write!(out, "{}", values.next().unwrap_or_default());
    };
    write!(out, "[")?;
    for index in 0..*len {
        if index > 0 {
            write!(out, ",")?;
        }
        write_nested(out, inner, values)?;
    }
    write!(out, "]")
}

pub trait Json: Pod {
    fn json(self) -> Value;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Json for $integer {
            fn json(self) -> Value {
                self.into()
            }
        }
    )*};
}

integers!(u32 i32 u64 i64);

impl Json for f32 {
    fn json(self) -> Value {
        f64::from(self).json()
    }
}

impl Json for f64 {
    /// JSON has no numbers for "inf", "-inf" and "nan", so they are strings.
    fn json(self) -> Value {
        if self.is_finite() { self.into() } else { self.to_string().to_lowercase().into() }
    }
}
