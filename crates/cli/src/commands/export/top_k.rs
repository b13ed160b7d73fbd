//! `vkprim export top-k`

use std::path::PathBuf;

use vkprim::{Key, Pairs, Result, TopK};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{Shape, Type, apply, count, with_type};
use super::target::Describe;

#[derive(clap::Args)]
pub struct TopKOptions {
    /// The keys' type
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present = GLSL, conflicts_with = GLSL)]
    ty: Option<Type>,
    /// Compute the keys from `input` by the `key` in this GLSL file. Without rows or segments, the
    /// number of results goes to `count`
    #[arg(long, value_name = "FILE", group = GLSL)]
    key: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    /// How many keys to take, from each row or segment
    #[arg(short, value_parser = count())]
    k: u64,
    #[command(flatten)]
    shape: Shape,
    /// The most keys in one segment; a small one saves dispatches and scratch
    #[arg(long, value_name = "N", value_parser = count(), requires = "max_segments")]
    max_segment_len: Option<u64>,
    /// Take the smallest
    #[arg(long)]
    smallest: bool,
    /// Let -0 tie with 0, and take NaN last
    #[arg(long)]
    numpy_order: bool,
    /// Write only `top_indices`
    #[arg(long)]
    without_keys: bool,
}

impl Describe for TopKOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Key, self.key.as_ref())
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let ty = self.ty.or_else(|| custom?.key_type());
        with_type!(ty, "--type", keys, K => self.top_k::<K>(plan, custom))
    }
}

impl TopKOptions {
    fn top_k<K: Key>(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let (shape, k) = (&self.shape, self.k);
        let builder = if self.smallest { TopK::smallest::<K>(k) } else { TopK::largest(k) };
        let builder = apply!(
            builder.max_len(shape.max_len),
            if self.numpy_order => numpy_order,
            if self.without_keys => without_keys;
            shape.row_len => row_len,
            shape.max_segments => max_segments,
            self.max_segment_len => max_segment_len
        );
        let Some(custom) = custom else {
            let top_k = builder.build(plan.device())?;
            let (keys, to) = (plan.buffer("keys", shape.max_len)?, self.results(plan)?);
            let (extent, scratch) = (shape.extent(plan)?, plan.scratch(top_k.scratch())?);
            return plan.record(|rec| top_k.record(rec, keys, to, extent, scratch));
        };
        let operator = custom.operator.typed::<u8, K, ()>("key")?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        let top_k = unsafe { builder.computed_by(operator) }.build(plan.device())?;
        let (input, to) =
            (custom.buffer(plan, "input", shape.max_len, "Element")?, self.results(plan)?);
        let count = shape.is_whole().then(|| plan.counts("count", 1)).transpose()?;
        let top_k = apply!(top_k.given(custom.inputs(plan)?); count => count_to);
        let (extent, scratch) = (shape.extent(plan)?, plan.scratch(top_k.scratch())?);
        plan.record(|rec| top_k.record(rec, input, to, extent, scratch))
    }

    fn results<K: Key>(&self, plan: &mut Capture) -> Result<Pairs<K, u32>> {
        let len = self.k * self.shape.parts();
        let keys = (!self.without_keys).then(|| plan.buffer("top_keys", len)).transpose()?;
        let indices = plan.buffer("top_indices", len)?;
        Ok(keys.map_or(Pairs::values(indices), |keys| Pairs::new(keys, indices)))
    }
}
