//! An array's elements in the precision that they are transformed in.

use anyhow::{Result, ensure};
use half::{bf16, f16};
use vkprim::fft::Real;
use vkprim::{Features, Gpu};

use crate::commands::numbers::convert;
use crate::npy::Data;

/// Whether elements of `kind` are transformed in f32, as in NumPy 2 and SciPy. All others take f64.
pub fn is_single(kind: &Data) -> bool {
    matches!(kind, Data::F16(_) | Data::Bf16(_) | Data::F32(_) | Data::C64(_))
}

pub fn is_complex(kind: &Data) -> bool {
    matches!(kind, Data::C64(_) | Data::C128(_))
}

pub fn check_precision(gpu: &Gpu, kind: &Data) -> Result<()> {
    ensure!(
        is_single(kind) || gpu.device().features().contains(Features::FLOAT64),
        "{} is transformed in f64, which {} lacks; save the array as float32 or complex64",
        kind.type_name(),
        gpu.device().info().name
    );
    Ok(())
}

/// f32 or f64.
pub trait Float: Real {
    fn nearest(value: f64) -> Self;

    /// The array of these reals. If it `is_complex`, each two are an element.
    fn array(reals: Vec<Self>, is_complex: bool) -> Result<Data>;
}

macro_rules! floats {
    ($($float:ty: $real:ident, $complex:ident;)*) => {$(
        impl Float for $float {
            fn nearest(value: f64) -> Self {
                value as Self
            }

            fn array(reals: Vec<Self>, is_complex: bool) -> Result<Data> {
                Ok(match is_complex {
                    true => Data::$complex(convert(reals.as_chunks().0, |&point| point)?),
                    false => Data::$real(reals),
                })
            }
        }
    )*};
}

floats! {
    f32: F32, C64;
    f64: F64, C128;
}

/// The reals of an array, of which a complex element has two.
pub fn reals<T: Float>(data: Data) -> Result<Vec<T>> {
    fn exactly<T: Float>(all: impl IntoIterator<Item: Into<f64>>) -> Result<Vec<T>> {
        convert(all, |value| T::nearest(value.into()))
    }
    match data {
        Data::F16(all) => exactly(all.into_iter().map(f16::from_bits)),
        Data::Bf16(all) => exactly(all.into_iter().map(bf16::from_bits)),
        Data::F32(all) => exactly(all),
        Data::F64(all) => exactly(all),
        Data::C64(all) => exactly(all.into_flattened()),
        Data::C128(all) => exactly(all.into_flattened()),
        Data::Bool(all) | Data::U8(all) => exactly(all),
        Data::I8(all) => exactly(all),
        Data::U16(all) => exactly(all),
        Data::I16(all) => exactly(all),
        Data::U32(all) => exactly(all),
        Data::I32(all) => exactly(all),
        Data::U64(all) => exactly(all.into_iter().map(|value| value as f64)),
        Data::I64(all) => exactly(all.into_iter().map(|value| value as f64)),
    }
}

/// Real results in f32 as bfloat16, which SciPy has no rule for. Any others stay as they are.
pub fn as_bfloat16(results: Data) -> Result<Data> {
    Ok(match results {
        Data::F32(reals) => Data::Bf16(convert(reals, |real| bf16::from_f32(real).to_bits())?),
        others => others,
    })
}
