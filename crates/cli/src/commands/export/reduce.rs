//! `vkprim export reduce`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::loaded::OperatorInputs;
use vkprim::{Key, Reduce, ReduceBuilder, Result, Slice};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{LENGTH, Shape, Type, apply, count, with_type};
use super::runs::{ByKey, RunOutput, run_slices};
use super::target::Describe;

#[derive(clap::Args)]
pub struct ReduceOptions {
    /// The elements' type. The results of f16 and bf16 are as those of f32
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present = GLSL, conflicts_with = GLSL)]
    ty: Option<Type>,
    /// How elements combine
    #[arg(long, value_enum, required_unless_present = GLSL, conflicts_with = GLSL)]
    op: Option<Op>,
    /// Combine them by the custom operator in this GLSL file
    #[arg(long, value_name = "FILE", group = GLSL, conflicts_with = "by_key")]
    operator: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    #[command(flatten)]
    shape: Shape,
    /// The numbers in an element, whose columns are reduced each on its own
    #[arg(long, value_name = "N", value_parser = count(), conflicts_with_all = [GLSL, "by_key"])]
    width: Option<u64>,
    #[command(flatten)]
    keys: ByKey,
    /// What to write of the runs of keys besides their `count`, each as `run_NAME`
    #[arg(long, value_enum, value_name = "NAME,...", value_delimiter = ',', requires = "by_key")]
    outputs: Vec<RunOutput>,
    /// Count the indices of argmin and argmax from the start of the input
    #[arg(long)]
    absolute: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Op {
    /// Integers wrap
    Sum,
    /// 32-bit integers give 64 bits
    WideSum,
    Mean,
    Min,
    Max,
    /// The minimum, then the maximum
    MinMax,
    Argmin,
    Argmax,
}

/// Evaluates `$body` with `$builder` as the reduction of `$T`s by `$op`.
macro_rules! with_op {
    ($op:expr, $T:ty, $builder:ident => $body:expr) => {
        with_op!($op, $T, $builder => $body, Sum sum, WideSum wide_sum, Mean mean, Min min, Max max,
            MinMax min_max, Argmin argmin, Argmax argmax)
    };
    ($op:expr, $T:ty, $builder:ident => $body:expr, $($name:ident $method:ident),*) => {
        match $op {
            $(Op::$name => {
                let $builder = Reduce::$method::<$T>();
                $body
            })*
        }
    };
}

impl Describe for ReduceOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Buffer, self.operator.as_ref())
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom {
            // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
            let builder = unsafe { Reduce::custom::<u8, u8, ()>(custom.operator.typed("buffer")?) };
            let bytes = ["Element", "Result"].map(|ty| custom.operator.bytes_of(ty));
            let inputs = custom.inputs(plan)?;
            return self.reduce(plan, builder, bytes, inputs);
        }
        let op = self.op.unwrap_or(Op::Sum);
        match self.ty.map_or(0, Type::bytes) {
            2 => with_type!(self.ty, "--type", halves, H => {
                with_op!(op, f32, builder => self.built_in(plan, builder.stored_as::<H>()))
            }),
            _ => with_type!(self.ty, "--type", numbers, T => {
                with_op!(op, T, builder => self.built_in(plan, builder))
            }),
        }
    }
}

impl ReduceOptions {
    fn built_in<T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ReduceBuilder<T, R>,
    ) -> Result<()> {
        let bytes =
            [size_of::<T>(), size_of::<R>()].map(|size| size as u64 * self.width.unwrap_or(1));
        match self.keys.bytes()? {
            Some(4) => self.by_key::<f32, T, R>(plan, builder),
            Some(_) => self.by_key::<f64, T, R>(plan, builder),
            None => {
                self.reduce(plan, apply!(builder; self.width => width), bytes, Default::default())
            }
        }
    }

    fn configured<T: Pod, R: Pod>(&self, builder: ReduceBuilder<T, R>) -> ReduceBuilder<T, R> {
        apply!(
            builder.max_len(self.shape.max_len),
            if self.absolute => absolute;
            self.shape.row_len => row_len,
            self.shape.max_segments => max_segments
        )
    }

    /// `bytes` are those of an element and of a result.
    fn reduce<T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ReduceBuilder<T, R>,
        bytes: [u64; 2],
        inputs: OperatorInputs,
    ) -> Result<()> {
        let reduce = self.configured(builder).build(plan.device())?.given(inputs);
        let input: Slice<T> = plan.bytes("input", self.shape.max_len, bytes[0])?.cast();
        let output = plan.bytes("output", self.shape.parts(), bytes[1])?.cast();
        let (extent, scratch) = (self.shape.extent(plan)?, plan.scratch(reduce.scratch())?);
        plan.record(|rec| reduce.record(rec, input, output, extent, scratch))
    }

    fn by_key<K: Key, T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ReduceBuilder<T, R>,
    ) -> Result<()> {
        let builder =
            apply!(self.configured(builder).by_key::<K>(), if self.keys.numpy_order => numpy_order);
        let (reduce, len) = (builder.build(plan.device())?, self.shape.max_len);
        let (input, output) = (plan.buffer("input", len)?, plan.buffer("output", len)?);
        let (keys, runs) = (plan.buffer("keys", len)?, run_slices(plan, &self.outputs, len)?);
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(reduce.scratch())?);
        plan.record(|rec| reduce.record(rec, keys, input, output, runs, length, scratch))
    }
}
