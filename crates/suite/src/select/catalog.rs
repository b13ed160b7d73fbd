//! The forms that are built with no inputs, to see what compilers make of them.

use bytemuck::Pod;
use vkprim::{ElementIndex, Gather, GatherBuilder, Indirect, Scatter, Select};

use crate::hardware::catalog::{Entry, Needs, entry, entry_of};

pub fn catalog() -> Vec<Entry> {
    vec![
        entry("select/u32", |device, len| {
            let built = Select::values::<u32>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        gather("gather/16-bytes", Gather::values::<[u32; 4]>()),
        entry("select/u8", |device, len| {
            let built = Select::values::<u8>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        entry("select/partition", |device, len| {
            let built = Select::values::<u32>().partition().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        gather("gather/u8", Gather::values::<u8>()),
        gather("gather/rows", Gather::values::<u32>().index_type::<i64>().row_len(64)),
        gather("gather/arrays", Gather::arrays(&[12, 4, 2])),
        entry_of!("scatter/16-bytes", Scatter::values::<[u32; 4]>()),
        entry_of!("scatter/u8", Scatter::values::<u8>().distinct()),
        entry("indirect/dispatch", |device, len| {
            let built = Indirect::dispatch(64).max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(), scratch_bytes: 0 })
        }),
    ]
}

fn gather<T: Pod, I: ElementIndex>(name: &str, builder: GatherBuilder<T, I>) -> Entry {
    entry(name, move |device, len| {
        Ok(Needs { cost: builder.clone().max_len(len).build(device)?.cost(len), scratch_bytes: 0 })
    })
}
