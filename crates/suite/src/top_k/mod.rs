//! Top-k's CPU twin and benchmarks.

pub mod bench;

use vkprim::{F16, TopK};

use crate::hardware::catalog::{Entry, entry, entry_of};
use crate::sort::twin::{Order, TwinKey};

pub const OPERATION: crate::Operation =
    crate::Operation { benchmarks: bench::benchmarks, searches: bench::searches, catalog };

/// The start of each row's grade, and the keys there.
pub fn twin<K: TwinKey>(keys: &[K], row_len: usize, k: usize, largest: bool) -> (Vec<K>, Vec<u32>) {
    let order = Order { descending: largest, ..Order::default() };
    let best = keys.chunks(row_len).flat_map(|row| {
        order.grade(row).into_iter().take(k).map(|index| (row[index as usize], index))
    });
    best.unzip()
}

fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("top-k/f32", TopK::largest::<f32>(64)),
        entry_of!("top-k/f16-rows", TopK::largest::<F16>(64).row_len(200_000)),
        entry_of!("top-k/f32-large-k", TopK::largest::<f32>(2048)),
        entry_of!("top-k/u64-large-k", TopK::smallest::<u64>(2048)),
        entry_of!("top-k/u64", TopK::smallest::<u64>(64)),
        entry_of!("top-k/segments", TopK::largest::<f32>(8).max_segments(1000)),
    ]
}
