//! `vkprim export merge`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::{Merge, MergeBuilder, Pairs, Result, Slice};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{Order, Type, apply, count, invalid, with_type};
use super::target::Describe;

#[derive(clap::Args)]
pub struct MergeOptions {
    /// The keys' type
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present = GLSL, conflicts_with = GLSL)]
    ty: Option<Type>,
    /// Compare keys by the `less` in this GLSL file
    #[arg(long, value_name = "FILE", group = GLSL)]
    ordering: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    /// Move a value of this type, of 32 or 64 bits, with each key
    #[arg(long, value_enum, value_name = "T")]
    values: Option<Type>,
    /// The most keys of both lists together. `first_length` and `second_length` say how many each has
    #[arg(long, value_name = "N", value_parser = count())]
    max_len: u64,
    /// The most keys of the first list; the second may have the rest [default: half]
    #[arg(long, value_name = "N", value_parser = count())]
    max_first: Option<u64>,
    #[command(flatten)]
    order: Order,
    /// Also write the number of merged keys to `total`
    #[arg(long)]
    total: bool,
}

/// Adds the values, if any, of the list with this name and length to its keys.
type AddValues<K, V> = fn(&mut Capture, Slice<K>, &str, u64) -> Result<Pairs<K, V>>;

impl Describe for MergeOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Ordering, self.ordering.as_ref())
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom {
            // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
            let builder = unsafe { Merge::by::<u8>(custom.operator.typed("ordering")?) };
            return self.of_keys(plan, builder, custom.operator.bytes_of("Key"));
        }
        with_type!(self.ty, "--type", keys, K => self.of_keys(plan, Merge::keys::<K>(), size_of::<K>() as u64))
    }
}

impl MergeOptions {
    fn of_keys<K: Pod>(
        &self,
        plan: &mut Capture,
        builder: MergeBuilder<K>,
        key_bytes: u64,
    ) -> Result<()> {
        let builder = apply!(
            builder.max_len(self.max_len),
            if self.order.descending => descending,
            if self.order.numpy_order => numpy_order;
            self.order.bits.clone() => bits
        );
        match self.values.map(Type::bytes) {
            None => self.merge(plan, builder, key_bytes, |_, keys, _, _| Ok(Pairs::keys(keys))),
            Some(4) => self.merge(plan, builder.values::<u32>(), key_bytes, with_values),
            Some(8) => self.merge(plan, builder.values::<u64>(), key_bytes, with_values),
            Some(_) => Err(invalid("--values must have 32 or 64 bits")),
        }
    }

    fn merge<K: Pod, V>(
        &self,
        plan: &mut Capture,
        builder: MergeBuilder<K, V>,
        key_bytes: u64,
        add_values: AddValues<K, V>,
    ) -> Result<()> {
        let first_len = self.max_first.unwrap_or(self.max_len.div_ceil(2));
        if first_len >= self.max_len {
            return Err(invalid("the first list leaves the second no room within --max-len"));
        }
        let merge = builder.build(plan.device())?;
        let mut list = |name: &str, len| {
            let keys = plan.bytes(&format!("{name}_keys"), len, key_bytes)?.cast();
            add_values(plan, keys, name, len)
        };
        let (first, second) =
            (list("first", first_len)?, list("second", self.max_len - first_len)?);
        let merged = list("merged", self.max_len)?;
        let inputs =
            [(first, plan.length("first_length")?), (second, plan.length("second_length")?)];
        let merge =
            apply!(merge; self.total.then(|| plan.counts("total", 1)).transpose()? => total_to);
        let scratch = plan.scratch(merge.scratch())?;
        plan.record(|rec| merge.record(rec, inputs, merged, scratch))
    }
}

fn with_values<K: Pod, V: Pod>(
    plan: &mut Capture,
    keys: Slice<K>,
    name: &str,
    len: u64,
) -> Result<Pairs<K, V>> {
    Ok(Pairs::new(keys, plan.buffer(&format!("{name}_values"), len)?))
}
