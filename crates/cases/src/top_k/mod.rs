//! Cases for top-k.

mod cases;

pub use cases::cases;
