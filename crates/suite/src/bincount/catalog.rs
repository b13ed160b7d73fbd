//! The forms that are built with no inputs, to see what compilers make of them.

use vkprim::{Bincount, Summation, TexelMap};

use crate::hardware::catalog::{Entry, Needs, entry, entry_of, picture};

pub fn catalog() -> Vec<Entry> {
    let mut all = vec![entry("bincount/texture", |device, len| {
        let histogram = Bincount::floats(0.0..=1.0, 256).texture::<f32>(TexelMap::Luminance);
        let built = histogram.max_size(picture(len)).build(device)?;
        Ok(Needs { cost: built.cost(picture(len)), scratch_bytes: built.scratch().size })
    })];
    all.push(entry("bincount/rows-of-768", |device, len| {
        let bincount = Bincount::values::<u32>(4096).weights::<f32>().width(768);
        let built = bincount.max_len(len / 768).build(device)?;
        Ok(Needs { cost: built.cost(len), scratch_bytes: built.scratch().size })
    }));
    for bins in [256, 4096, 1 << 20] {
        let values = move || Bincount::values::<u32>(bins);
        all.push(entry_of!(format!("bincount/counts/{bins}"), values()));
        for summation in [Summation::OrderFree, Summation::InputOrder] {
            let name = |weight| format!("bincount/{summation:?}/{weight}/{bins}");
            all.push(entry_of!(name("f32"), values().weights::<f32>().summation(summation)));
            all.push(entry_of!(name("f64"), values().weights::<f64>().summation(summation)));
        }
    }
    all
}
