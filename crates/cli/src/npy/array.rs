//! Arrays in memory, and the table of element types.

use anyhow::Result;
use bytemuck::Pod;

/// An array in C order: the last index varies fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length of each axis; empty for an array of no axes, which has one element.
    pub shape: Vec<usize>,
    /// As many elements as the product of `shape`.
    pub data: Data,
}

/// Yields elements of whichever type an array turns out to have.
pub(super) trait Source {
    fn elements<T: Pod>(self) -> Result<Vec<T>>;
}

macro_rules! element_types {
    ($($(#[$doc:meta])* $variant:ident($element:ty) = $code:literal, $name:literal;)*) => {
        /// The elements of an array, in this machine's byte order.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Data {
            $($(#[$doc])* $variant(Vec<$element>),)*
        }

        impl Data {
            /// The number of elements.
            pub fn len(&self) -> usize {
                match self { $(Self::$variant(elements) => elements.len(),)* }
            }

            /// The size of one element.
            pub fn element_bytes(&self) -> usize {
                match self { $(Self::$variant(_) => size_of::<$element>(),)* }
            }

            /// NumPy's name for the element type, such as `float32`.
            pub fn type_name(&self) -> &'static str {
                match self { $(Self::$variant(_) => $name,)* }
            }

            /// The elements at these indices.
            pub fn gather(&self, indices: impl IntoIterator<Item = usize>) -> Self {
                let indices = indices.into_iter();
                match self {
                    $(Self::$variant(all) => Self::$variant(indices.map(|at| all[at]).collect()),)*
                }
            }

            /// The elements of the same type that `bytes` hold.
            pub fn with_bytes(&self, bytes: &[u8]) -> Self {
                match self {
                    $(Self::$variant(_) => Self::$variant(bytemuck::pod_collect_to_vec(bytes)),)*
                }
            }

            /// NumPy's code for the element type, such as `f4`.
            pub(super) fn type_code(&self) -> &'static str {
                match self { $(Self::$variant(_) => $code,)* }
            }

            pub fn as_bytes(&self) -> &[u8] {
                match self { $(Self::$variant(elements) => bytemuck::cast_slice(elements),)* }
            }

            /// No elements of the type `code`, if there is such a type.
            pub(super) fn empty(code: &str) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant(Vec::new())),)*
                    _ => None,
                }
            }

            /// Takes elements of the same type from `source`.
            pub(super) fn take_like(&self, source: impl Source) -> Result<Self> {
                match self { $(Self::$variant(_) => source.elements().map(Self::$variant),)* }
            }
        }
    };
}

element_types! {
    /// Each 0 or 1.
    Bool(u8) = "b1", "bool";
    U8(u8) = "u1", "uint8";
    I8(i8) = "i1", "int8";
    U16(u16) = "u2", "uint16";
    I16(i16) = "i2", "int16";
    /// The bits of IEEE 754 half-precision numbers.
    F16(u16) = "f2", "float16";
    /// The bits of bfloat16 numbers. NumPy has no such type, so ml_dtypes saves them as opaque.
    Bf16(u16) = "V2", "bfloat16";
    U32(u32) = "u4", "uint32";
    I32(i32) = "i4", "int32";
    F32(f32) = "f4", "float32";
    U64(u64) = "u8", "uint64";
    I64(i64) = "i8", "int64";
    F64(f64) = "f8", "float64";
    /// Real part, then imaginary part.
    C64([f32; 2]) = "c8", "complex64";
    /// Real part, then imaginary part.
    C128([f64; 2]) = "c16", "complex128";
}
