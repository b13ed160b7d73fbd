//! `vkprim export sort` and `vkprim export grade`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::{Grade, GradeBuilder, Key, Pairs, Result, Slice, Sort, SortBuilder};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{Order, Shape, Type, apply, count, invalid, with_type};
use super::target::Describe;
use crate::commands::key_range::{FromText, KeyRange};
use crate::commands::sort::Choice;

#[derive(clap::Args)]
pub struct GradeOptions {
    /// The keys' type
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present = GLSL, conflicts_with = GLSL)]
    ty: Option<Type>,
    /// Compare keys by the `less` in this GLSL file
    #[arg(long, value_name = "FILE", group = GLSL, conflicts_with = "range")]
    ordering: Option<PathBuf>,
    /// Compute the keys from `input` by the `key` in this GLSL file. Without rows or segments, the
    /// number of results goes to `count`
    #[arg(long, value_name = "FILE", group = GLSL)]
    key: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    #[command(flatten)]
    shape: Shape,
    /// The most keys in one segment; a small one saves dispatches and scratch
    #[arg(long, value_name = "N", value_parser = count(), requires = "max_segments")]
    max_segment_len: Option<u64>,
    #[command(flatten)]
    order: Order,
    /// Compare keys as if clamped to this range, both ends included; a narrow one takes fewer passes
    #[arg(long, value_name = "LO..HI", allow_hyphen_values = true)]
    range: Option<KeyRange>,
    /// Count indices from the start of the keys, not of their row or segment
    #[arg(long)]
    absolute: bool,
    /// The algorithm; all give the same result
    #[arg(long, value_enum, default_value_t)]
    algorithm: Choice,
}

#[derive(clap::Args)]
pub struct SortOptions {
    #[command(flatten)]
    common: GradeOptions,
    /// Move a value of this type, of 32 or 64 bits, with each key
    #[arg(long, value_enum, value_name = "T", group = "payload")]
    values: Option<Type>,
    /// Write each key's index to `sorted_values`; the sort is then out of place
    #[arg(long, group = "payload")]
    indices: bool,
    /// Leave the input as it is, and write `sorted_keys` and `sorted_values`
    #[arg(long)]
    out_of_place: bool,
    /// Write only `sorted_values`
    #[arg(long, requires = "payload")]
    without_keys: bool,
}

/// The builders of sort and grade share these methods, but no trait.
macro_rules! configure {
    ($builder:expr, $options:expr) => {{
        let GradeOptions { shape, order, max_segment_len, algorithm, .. } = $options;
        apply!(
            $builder.max_len(shape.max_len).algorithm((*algorithm).into()),
            if order.descending => descending,
            if order.numpy_order => numpy_order;
            order.bits.clone() => bits,
            shape.row_len => row_len,
            shape.max_segments => max_segments,
            *max_segment_len => max_segment_len
        )
    }};
}

impl GradeOptions {
    fn key_range<K: FromText>(
        &self,
        ty: Option<Type>,
    ) -> Result<Option<std::ops::RangeInclusive<K>>> {
        let name = ty.map(Type::name).unwrap_or_default();
        let range = self.range.as_ref().map(|range| range.of(&name)).transpose();
        range.map_err(|error| invalid(format!("{error:#}")))
    }

    /// The buffer for the number of results of computed keys.
    fn count(&self, plan: &mut Capture) -> Result<Option<Slice<u32>>> {
        self.shape.is_whole().then(|| plan.counts("count", 1)).transpose()
    }

    fn grade<K: Pod>(
        &self,
        plan: &mut Capture,
        builder: GradeBuilder<K>,
        key_bytes: u64,
    ) -> Result<()> {
        let grade = self.configured(builder).build(plan.device())?;
        let keys = plan.bytes("keys", self.shape.max_len, key_bytes)?.cast();
        let order = plan.buffer("order", self.shape.max_len)?;
        let (extent, scratch) = (self.shape.extent(plan)?, plan.scratch(grade.scratch())?);
        plan.record(|rec| grade.record(rec, keys, order, extent, scratch))
    }

    fn computed<K: Key>(
        &self,
        plan: &mut Capture,
        builder: GradeBuilder<K>,
        custom: Custom,
    ) -> Result<()> {
        let operator = custom.operator.typed::<u8, K, ()>("key")?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        let grade =
            unsafe { self.configured(builder).computed_by(operator) }.build(plan.device())?;
        let input = custom.buffer(plan, "input", self.shape.max_len, "Element")?;
        let order = plan.buffer("order", self.shape.max_len)?;
        let grade = apply!(grade.given(custom.inputs(plan)?); self.count(plan)? => count_to);
        let (extent, scratch) = (self.shape.extent(plan)?, plan.scratch(grade.scratch())?);
        plan.record(|rec| grade.record(rec, input, order, extent, scratch))
    }

    fn configured<K: Pod>(&self, builder: GradeBuilder<K>) -> GradeBuilder<K> {
        apply!(configure!(builder, self), if self.absolute => absolute)
    }
}

impl Describe for GradeOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        let ordering = self.glsl.of(OperatorKind::Ordering, self.ordering.as_ref());
        ordering.or(self.glsl.of(OperatorKind::Key, self.key.as_ref()))
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom.filter(|_| self.ordering.is_some()) {
            // SAFETY: as in `computed`.
            let builder = unsafe { Grade::by::<u8>(custom.operator.typed("ordering")?) };
            return self.grade(plan, builder, custom.operator.bytes_of("Key"));
        }
        let ty = self.ty.or_else(|| custom?.key_type());
        with_type!(ty, "--type", keys, K => {
            let builder = apply!(Grade::keys::<K>(); self.key_range(ty)? => key_range);
            match custom {
                Some(custom) => self.computed(plan, builder, custom),
                None => self.grade(plan, builder, size_of::<K>() as u64),
            }
        })
    }
}

/// Evaluates `$body` with `$builder` given the values of `$options`, or `$without` if there are none.
macro_rules! with_values {
    ($options:expr, $builder:ident => $body:expr, without => $without:expr) => {
        match $options.values.map(Type::bytes) {
            _ if $options.common.absolute && !$options.indices => Err(invalid("--absolute needs --indices")),
            None if $options.indices => {
                let $builder = apply!($builder.indices(), if $options.common.absolute => absolute);
                $body
            }
            None => $without,
            Some(4) => {
                let $builder = $builder.values::<u32>();
                $body
            }
            Some(8) => {
                let $builder = $builder.values::<u64>();
                $body
            }
            Some(_) => Err(invalid("--values must have 32 or 64 bits; for others, grade and gather")),
        }
    };
}

impl SortOptions {
    fn is_in_place(&self) -> bool {
        !(self.out_of_place || self.indices || self.without_keys)
    }

    fn configured<K: Pod>(&self, builder: SortBuilder<K>) -> SortBuilder<K> {
        let builder = configure!(builder, &self.common);
        apply!(builder, if self.out_of_place => out_of_place, if self.without_keys => without_keys)
    }

    fn sort<K: Pod>(
        &self,
        plan: &mut Capture,
        builder: SortBuilder<K>,
        key_bytes: u64,
    ) -> Result<()> {
        let builder = self.configured(builder);
        let keys = plan.bytes("keys", self.common.shape.max_len, key_bytes)?.cast();
        with_values!(self, builder => self.pairs(plan, builder, keys, key_bytes), without => {
            let sort = builder.build(plan.device())?;
            let sorted = (!self.is_in_place()).then(|| self.sorted_keys(plan, key_bytes)).transpose()?;
            let (extent, scratch) = (self.common.shape.extent(plan)?, plan.scratch(sort.scratch())?);
            plan.record(|rec| match sorted {
                Some(sorted) => sort.record_into(rec, Pairs::keys(keys), Pairs::keys(sorted), extent, scratch),
                None => sort.record(rec, keys, extent, scratch),
            })
        })
    }

    fn pairs<K: Pod, V: Pod>(
        &self,
        plan: &mut Capture,
        builder: SortBuilder<K, V>,
        keys: Slice<K>,
        key_bytes: u64,
    ) -> Result<()> {
        let (sort, shape) = (builder.build(plan.device())?, &self.common.shape);
        if self.is_in_place() {
            let values = plan.buffer("values", shape.max_len)?;
            let (extent, scratch) = (shape.extent(plan)?, plan.scratch(sort.scratch())?);
            return plan.record(|rec| sort.record_pairs(rec, keys, values, extent, scratch));
        }
        let (from, to) = (self.source(plan, keys)?, self.results(plan, key_bytes)?);
        let (extent, scratch) = (shape.extent(plan)?, plan.scratch(sort.scratch())?);
        plan.record(|rec| sort.record_into(rec, from, to, extent, scratch))
    }

    fn computed<K: Key>(
        &self,
        plan: &mut Capture,
        builder: SortBuilder<K>,
        custom: Custom,
    ) -> Result<()> {
        let (builder, key_bytes) = (self.configured(builder), size_of::<K>() as u64);
        let input = custom.buffer(plan, "input", self.common.shape.max_len, "Element")?;
        with_values!(self, builder => {
            let sides = (self.source(plan, input)?, self.results(plan, key_bytes)?);
            self.computed_into(plan, builder, sides, custom)
        }, without => {
            let sides = (Pairs::keys(input), Pairs::keys(self.sorted_keys(plan, key_bytes)?));
            self.computed_into(plan, builder, sides, custom)
        })
    }

    fn computed_into<K: Key, V>(
        &self,
        plan: &mut Capture,
        builder: SortBuilder<K, V>,
        (from, to): (Pairs<u8, V>, Pairs<K, V>),
        custom: Custom,
    ) -> Result<()> {
        let operator = custom.operator.typed::<u8, K, ()>("key")?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        let sort = unsafe { builder.computed_by(operator) }.build(plan.device())?;
        let sort = apply!(sort.given(custom.inputs(plan)?); self.common.count(plan)? => count_to);
        let (extent, scratch) = (self.common.shape.extent(plan)?, plan.scratch(sort.scratch())?);
        plan.record(|rec| sort.record_into(rec, from, to, extent, scratch))
    }

    fn source<K: Pod, V: Pod>(&self, plan: &mut Capture, keys: Slice<K>) -> Result<Pairs<K, V>> {
        Ok(match self.indices {
            true => Pairs::keys(keys),
            false => Pairs::new(keys, plan.buffer("values", self.common.shape.max_len)?),
        })
    }

    fn results<K: Pod, V: Pod>(&self, plan: &mut Capture, key_bytes: u64) -> Result<Pairs<K, V>> {
        let keys = (!self.without_keys).then(|| self.sorted_keys(plan, key_bytes)).transpose()?;
        let values = plan.buffer("sorted_values", self.common.shape.max_len)?;
        Ok(keys.map_or(Pairs::values(values), |keys| Pairs::new(keys, values)))
    }

    fn sorted_keys<K: Pod>(&self, plan: &mut Capture, key_bytes: u64) -> Result<Slice<K>> {
        Ok(plan.bytes("sorted_keys", self.common.shape.max_len, key_bytes)?.cast())
    }
}

impl Describe for SortOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.common.glsl()
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom.filter(|_| self.common.ordering.is_some()) {
            // SAFETY: as in `computed_into`.
            let builder = unsafe { Sort::by::<u8>(custom.operator.typed("ordering")?) };
            return self.sort(plan, builder, custom.operator.bytes_of("Key"));
        }
        let ty = self.common.ty.or_else(|| custom?.key_type());
        with_type!(ty, "--type", keys, K => {
            let builder = apply!(Sort::keys::<K>(); self.common.key_range(ty)? => key_range);
            match custom {
                Some(custom) => self.computed(plan, builder, custom),
                None => self.sort(plan, builder, size_of::<K>() as u64),
            }
        })
    }
}
