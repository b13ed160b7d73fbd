//! Radix sort: least significant digit first, 8 or 9 bits at a time.
//!
//! A *pass* takes the data through global memory once: to order them by one digit, or only to copy
//! them. What fits one workgroup is ordered by all its digits in shared memory.

mod choose;
mod classes;
mod cost;
mod one_sweep;
mod passes;
mod rank_merge;
mod route;
mod segmented;
mod short_rows;
mod three_step;
mod tile_shape;
mod tiled;
mod tuning;

pub(crate) use choose::{radix_sort, sort_of_short_rows};
pub(crate) use tuning::PARAMETERS;
