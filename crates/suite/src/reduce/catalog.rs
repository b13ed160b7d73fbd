//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::{F16, Reduce};

use crate::hardware::catalog::{Entry, Needs, entry, entry_of, picture};

pub fn catalog() -> Vec<Entry> {
    vec![
        entry_of!("reduce/sum", Reduce::sum::<f32>()),
        entry_of!("reduce/bounds", Reduce::min_max::<[f32; 4]>()),
        entry_of!("reduce/bounds-of-points", Reduce::min_max::<[f32; 3]>()),
        entry_of!("reduce/segments-of-points", Reduce::mean::<[f32; 3]>().max_segments(1000)),
        entry_of!("reduce/argmax-of-vectors", Reduce::argmax::<[f32; 4]>()),
        entry_of!("reduce/wide-sum-of-vectors", Reduce::wide_sum::<[u32; 4]>()),
        entry_of!("reduce/bounds-u64", Reduce::min_max::<[u64; 4]>()),
        entry_of!("reduce/argmin-f64", Reduce::argmin::<f64>()),
        entry_of!("reduce/f16-rows", Reduce::argmax::<f32>().stored_as::<F16>().row_len(1000)),
        entry_of!("reduce/segments", Reduce::sum::<f32>().max_segments(1000)),
        entry_of!("reduce/segments-of-vectors", Reduce::mean::<[f32; 4]>().max_segments(1000)),
        entry_of!("reduce/wide-segments", Reduce::sum::<f32>().max_segments(1000).width(8)),
        entry("reduce/texture", |device, len| {
            let built =
                Reduce::mean::<[f32; 4]>().texture().max_size(picture(len)).build(device)?;
            Ok(Needs { cost: built.cost(picture(len)), scratch_bytes: built.scratch().size })
        }),
    ]
}
