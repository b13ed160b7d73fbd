//! The CPU twin and benchmarks of runs, unique, and scans and reductions by key.

mod bench;

use vkprim::{Reduce, Runs, Unique};

use crate::hardware::catalog::{Entry, Needs, entry, entry_of};
use crate::sort::twin::{Order, TwinKey};

pub const OPERATION: crate::Operation =
    crate::Operation { benchmarks: bench::benchmarks, searches: bench::searches, catalog };

/// Where each run starts, and where the last ends.
pub fn twin<K: TwinKey>(keys: &[K], order: &Order) -> Vec<u32> {
    let is_head = |&at: &usize| at == 0 || order.compare(&keys[at - 1], &keys[at]).is_ne();
    (0..keys.len()).filter(is_head).chain([keys.len()]).map(|at| at as u32).collect()
}

/// Runs of 1 to `longest` keys.
pub fn in_runs<K: TwinKey>(len: usize, longest: usize) -> Vec<K> {
    let mut rng = fastrand::Rng::with_seed(longest as u64);
    let runs = std::iter::repeat_with(|| {
        std::iter::repeat_n(K::from_low_bits(rng.u64(..)), rng.usize(1..=longest))
    });
    runs.flatten().take(len).collect()
}

fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("runs/u32", Runs::keys::<u32>()),
        entry_of!("runs/u64", Runs::keys::<u64>()),
        entry_of!("runs/unique", Unique::keys::<u32>().inverse()),
        entry("runs/reduce-by-key", |device, len| {
            let built = Reduce::sum::<f32>().by_key::<u32>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
    ]
}
