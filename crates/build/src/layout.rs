//! How an operator's type lies in memory, for languages other than Rust.

/// A type in the std430 layout.
#[derive(Debug)]
#[allow(missing_docs)]
pub enum Layout {
    /// A `bool` is a `u32`.
    Number { rust: &'static str, bytes: u32 },
    /// A vector, a matrix or an array.
    Array { item: Box<Layout>, count: u32 },
    /// Each member has a name and an offset.
    Struct { name: String, size: u32, members: Vec<(String, u32, Layout)> },
}

impl Layout {
    /// In bytes.
    pub fn size(&self) -> u32 {
        match self {
            Self::Number { bytes: size, .. } | Self::Struct { size, .. } => *size,
            Self::Array { item, count } => item.size() * count,
        }
    }
}
