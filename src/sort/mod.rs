//! Sort and grade.

/// The `Args` of `$kernel`, whose push constants start with `ORDER_MEMBERS`.
macro_rules! order_args {
    ($kernel:ident, $order:expr, { $($rest:tt)* }) => {
        &$kernel::Args {
            key_range: $order.key_range(),
            range_origin: $order.range_origin(),
            bit_range: $order.bit_range(),
            encoding: $order.encoding(),
            $($rest)*
        }
    };
}

mod builder;
mod comparison;
mod grade;
pub(crate) mod key;
mod method;
mod operation;
mod pairs;
pub(crate) mod plan;
mod prepare;
pub(crate) mod problem;
mod radix;
pub(crate) mod run;

pub use builder::SortBuilder;
pub use grade::{Grade, GradeBuilder};
pub use key::Key;
pub use operation::{NoValues, Sort};
pub use pairs::Pairs;
pub use problem::Algorithm;

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/sort.rs"));
}
