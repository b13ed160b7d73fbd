//! `vkprim export scan`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::loaded::OperatorInputs;
use vkprim::{Key, Number, Result, Scan, ScanBuilder, Slice};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{LENGTH, Shape, Type, apply, invalid, with_type};
use super::runs::ByKey;
use super::target::Describe;

#[derive(clap::Args)]
pub struct ScanOptions {
    /// The elements' type. The results of f16 and bf16 are f32
    #[arg(long = "type", value_enum, value_name = "T", required_unless_present = GLSL, conflicts_with = GLSL)]
    ty: Option<Type>,
    /// How elements combine
    #[arg(long, value_enum, default_value = "sum", conflicts_with = GLSL)]
    op: Op,
    /// Combine them by the custom operator in this GLSL file
    #[arg(long, value_name = "FILE", group = GLSL, conflicts_with = "by_key")]
    operator: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    keys: ByKey,
    /// Leave each element out of its own result
    #[arg(long)]
    exclusive: bool,
    /// Replace the elements of one buffer, `data`
    #[arg(long, conflicts_with = "by_key")]
    in_place: bool,
    /// Also write the result over all elements to `total`
    #[arg(long, conflicts_with = "by_key")]
    total: bool,
    /// Start from the value in `initial`
    #[arg(long, conflicts_with = "by_key")]
    initial: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Op {
    Sum,
    Min,
    Max,
}

impl Describe for ScanOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Buffer, self.operator.as_ref())
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if let Some(custom) = custom {
            // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
            let builder = unsafe { Scan::custom::<u8, u8, ()>(custom.operator.typed("buffer")?) };
            let bytes = ["Element", "Result"].map(|ty| custom.operator.bytes_of(ty));
            let inputs = custom.inputs(plan)?;
            return self.of_one_type(plan, self.configured(builder), bytes, inputs);
        }
        match self.ty.map_or(0, Type::bytes) {
            2 if self.in_place => {
                Err(invalid("a scan of 16-bit floats gives f32, so it cannot be in place"))
            }
            2 => with_type!(self.ty, "--type", halves, H => {
                self.apart(plan, self.built_in::<f32>().stored_as::<H>(), [2, 4], Default::default())
            }),
            bytes => with_type!(self.ty, "--type", numbers, T => {
                self.of_one_type(plan, self.built_in::<T>(), [bytes; 2], Default::default())
            }),
        }
    }
}

impl ScanOptions {
    fn built_in<T: Number>(&self) -> ScanBuilder<T> {
        self.configured(match self.op {
            Op::Sum => Scan::sum(),
            Op::Min => Scan::min(),
            Op::Max => Scan::max(),
        })
    }

    fn configured<T: Pod>(&self, builder: ScanBuilder<T>) -> ScanBuilder<T> {
        apply!(
            builder.max_len(self.shape.max_len),
            if self.exclusive => exclusive,
            if self.initial => with_initial;
            self.shape.row_len => row_len,
            self.shape.max_segments => max_segments
        )
    }

    /// `bytes` are those of an element and of a result.
    fn of_one_type<T: Pod>(
        &self,
        plan: &mut Capture,
        builder: ScanBuilder<T>,
        bytes: [u64; 2],
        inputs: OperatorInputs,
    ) -> Result<()> {
        if !self.in_place {
            return self.apart(plan, builder, bytes, inputs);
        }
        if bytes[0] != bytes[1] {
            return Err(invalid("--in-place needs an operator whose Element is its Result"));
        }
        let data = plan.bytes("data", self.shape.max_len, bytes[0])?.cast();
        let scan = self.built(plan, builder, bytes[1])?.given(inputs);
        let (extent, scratch) = (self.shape.extent(plan)?, plan.scratch(scan.scratch())?);
        plan.record(|rec| scan.record_in_place(rec, data, extent, scratch))
    }

    fn apart<T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ScanBuilder<T, R>,
        bytes: [u64; 2],
        inputs: OperatorInputs,
    ) -> Result<()> {
        let input = plan.bytes("input", self.shape.max_len, bytes[0])?.cast();
        let output = plan.bytes("output", self.shape.max_len, bytes[1])?.cast();
        match self.keys.bytes()? {
            Some(4) => return self.by_key::<f32, T, R>(plan, builder, input, output),
            Some(_) => return self.by_key::<f64, T, R>(plan, builder, input, output),
            None => {}
        }
        let scan = self.built(plan, builder, bytes[1])?.given(inputs);
        let (extent, scratch) = (self.shape.extent(plan)?, plan.scratch(scan.scratch())?);
        plan.record(|rec| scan.record(rec, input, output, extent, scratch))
    }

    fn built<T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ScanBuilder<T, R>,
        result_bytes: u64,
    ) -> Result<Scan<T, R>> {
        let scan = builder.build(plan.device())?;
        // A word may lie anywhere, so that a total can be the count of a draw command.
        let mut one_result = |name| match result_bytes {
            4 => plan.counts(name, 1).map(Slice::cast),
            _ => plan.bytes(name, 1, result_bytes).map(Slice::cast),
        };
        let total = self.total.then(|| one_result("total")).transpose()?;
        let initial = self.initial.then(|| one_result("initial")).transpose()?;
        Ok(apply!(scan; total => total_to, initial => starting_from))
    }

    fn by_key<K: Key, T: Pod, R: Pod>(
        &self,
        plan: &mut Capture,
        builder: ScanBuilder<T, R>,
        input: Slice<T>,
        output: Slice<R>,
    ) -> Result<()> {
        let scan = apply!(builder.by_key::<K>(), if self.keys.numpy_order => numpy_order)
            .build(plan.device())?;
        let keys = plan.buffer("keys", self.shape.max_len)?;
        let (length, scratch) = (plan.length(LENGTH)?, plan.scratch(scan.scratch())?);
        plan.record(|rec| scan.record(rec, keys, input, output, length, scratch))
    }
}
