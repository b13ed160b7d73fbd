//! Sort and grade, and what shares their order of keys: merge and top-k.

/// The `Args` of `$kernel`, whose push constants start with `ORDER_MEMBERS`, and may have those of
/// a `GivenLen`.
macro_rules! order_args {
    ($kernel:ident, $order:expr, given: $given:expr, { $($rest:tt)* }) => {
        order_args!($kernel, $order, {
            device_len: $given.device_len,
            len: $given.len,
            len_on_device: $given.len_on_device,
            $($rest)*
        })
    };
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
mod linked;
mod merge;
mod method;
mod operation;
mod pairs;
mod plan;
mod prepare;
mod problem;
mod radix;
mod radix_kernels;
mod run;
#[cfg(feature = "standalone")]
pub(crate) mod slices;
mod tiling;
mod top_k;

pub use builder::SortBuilder;
pub use grade::{Grade, GradeBuilder};
pub use key::Key;
pub use merge::{Merge, MergeBuilder};
pub use operation::{NoValues, Sort};
pub use pairs::Pairs;
pub use problem::Algorithm;
pub use top_k::{TopK, TopKBuilder};

use crate::device::{Class, Subclasses, is_among};
use crate::tile::key;

pub(crate) const CLASSES: &[Class] = &[
    Class { name: "sort", revision: 1, has: |rest| is_among(rest, SUBCLASSES) },
    Class { name: "segmented", revision: 1, has: |rest| is_among(rest, SUBCLASSES) },
    Class { name: "quicksort", revision: 1, has: is_quicksort },
    Class { name: "merge", revision: 1, has: str::is_empty },
    Class { name: "topk", revision: 1, has: |rest| is_among(rest, &SUBCLASSES[..1]) },
];
const SUBCLASSES: Subclasses = &[&["k32", "k64"], &["keys", "v32", "v32.grade", "v64"]];

/// A sort's subclasses, but a custom ordering's key may have any number of words.
fn is_quicksort(rest: &str) -> bool {
    let Some(sized) = rest.strip_prefix(".k") else { return rest.is_empty() };
    let (bits, payload) = sized.split_at(sized.find('.').unwrap_or(sized.len()));
    let is_words = |n: u32| n > 0 && n.is_multiple_of(32) && n.to_string() == bits;
    bits.parse().is_ok_and(is_words) && is_among(payload, &SUBCLASSES[1..])
}

mod kernels {
    include!(concat!(env!("OUT_DIR"), "/sort.rs"));
}
