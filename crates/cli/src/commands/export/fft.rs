//! `vkprim export fft`

use std::path::PathBuf;

use bytemuck::Pod;
use vkprim::fft::{Fft, FftBuilder, LoadedExtra, Norm, Real};
use vkprim::{Bytes, Result};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{LENGTH, Type, apply, count, invalid, with_type};
use super::target::Describe;

/// The memory that the routine of the same name fills, once.
pub const TABLES: &str = "tables";

/// What transforms and convolutions share.
#[derive(clap::Args)]
pub struct Arrays {
    /// The type of a real number, or of either part of a complex one. f16 and bf16 are computed in f32
    #[arg(long = "type", value_enum, value_name = "T")]
    pub ty: Type,
    /// An array's length on each axis, in C order. For a real transform it is the real side's
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = count(), required = true)]
    pub length: Vec<u64>,
    /// The most arrays in a batch. The buffer `length` says how many there are in each run
    #[arg(long, value_name = "N", value_parser = count(), alias = "max-batch")]
    pub max_len: u64,
    /// Fuse the `load` or the `store` in this GLSL file
    #[arg(long, value_name = "FILE", group = GLSL)]
    operator: Option<PathBuf>,
    #[command(flatten)]
    glsl: GlslOptions,
}

/// The input or the output of a batch.
#[derive(Clone, Copy)]
pub struct Side {
    /// Of one array.
    pub points: u64,
    /// In each point: two if it is complex.
    pub reals: usize,
}

impl Side {
    pub fn new(shape: impl IntoIterator<Item = u64>, reals: usize) -> Self {
        Self { points: shape.into_iter().fold(1, u64::saturating_mul), reals }
    }
}

impl Arrays {
    pub fn glsl(&self) -> Option<Glsl<'_>> {
        self.glsl.of(OperatorKind::Fft, self.operator.as_ref())
    }

    /// Adds `input` and `output`. An operator may give either its own elements, or do without it.
    pub fn buffers(
        &self,
        plan: &mut Capture,
        sides: [Side; 2],
        custom: Option<Custom>,
    ) -> Result<[Bytes; 2]> {
        let mut buffer = |name, side: Side, [number, element]: [&str; 2]| {
            let own = custom.map(|custom| custom.operator).filter(|it| it.bytes_of(number) > 0);
            match own.map_or(self.ty.bytes() * side.reals as u64, |it| it.bytes_of(element)) {
                0 => Ok(Bytes::default()),
                bytes => plan.bytes(name, side.points.saturating_mul(self.max_len), bytes),
            }
        };
        Ok([
            buffer("input", sides[0], ["Loaded", "Input"])?,
            buffer("output", sides[1], ["Stored", "Output"])?,
        ])
    }
}

/// Adds an operator's `extra` buffer to the plan, if it reads one.
pub fn extra_of(plan: &mut Capture, custom: Option<Custom>) -> Result<Option<LoadedExtra>> {
    let Some(custom) = custom else { return Ok(None) };
    let [extra, _] = custom.extras(plan)?;
    Ok(extra.map(|slice| LoadedExtra(slice, custom.operator.bytes_of("Extra"))))
}

#[derive(clap::Args)]
pub struct FftOptions {
    #[command(flatten)]
    arrays: Arrays,
    /// The inverse transform
    #[arg(long)]
    inverse: bool,
    /// From real numbers to half a spectrum, or back with --inverse
    #[arg(long)]
    real: bool,
    /// The axes to transform; negative ones count from the end [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    axes: Vec<i64>,
    /// Which direction is divided by the length
    #[arg(long, value_enum, default_value = "backward")]
    norm: Scaling,
    /// Multiply the signal by the buffer `window`, which has a weight for each transformed point
    #[arg(long)]
    window: bool,
    /// Replace the arrays in one buffer, `data`. Each line of reals then has the room of its spectrum
    #[arg(long, conflicts_with = GLSL)]
    in_place: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scaling {
    Backward,
    Ortho,
    Forward,
}

impl Describe for FftOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.arrays.glsl()
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        with_type!(Some(self.arrays.ty), "--type", floats, T => self.of_type::<T>(plan, custom))
    }
}

impl FftOptions {
    fn axes(&self) -> Result<Vec<usize>> {
        let rank = self.arrays.length.len() as i64;
        let index = |&axis: &i64| match (-rank..rank).contains(&axis) {
            true => Ok(axis.rem_euclid(rank) as usize),
            false => Err(invalid(format!("there is no axis {axis}; --length has {rank}"))),
        };
        if self.axes.is_empty() {
            Ok((0..rank as usize).collect())
        } else {
            self.axes.iter().map(index).collect()
        }
    }

    fn of_type<T: Real>(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let (shape, halved) = (&self.arrays.length, self.axes()?.last().copied());
        let half = shape
            .iter()
            .enumerate()
            .map(|(axis, &len)| if Some(axis) == halved { len / 2 + 1 } else { len });
        let [real, complex] = [1, 2].map(|reals| Side::new(shape.iter().copied(), reals));
        let spectrum = Side::new(half, 2);
        match (self.real, self.inverse) {
            (false, inverse) => {
                let builder = apply!(Fft::complex::<T>(shape), if inverse => inverse);
                self.fused::<T, _, _>(plan, builder, [complex, complex], custom)
            }
            (true, false) => self.fused::<T, _, _>(
                plan,
                Fft::real_to_complex::<T>(shape),
                [real, spectrum],
                custom,
            ),
            (true, true) => self.fused::<T, _, _>(
                plan,
                Fft::complex_to_real::<T>(shape),
                [spectrum, real],
                custom,
            ),
        }
    }

    fn fused<T: Real, I: Pod, O: Pod>(
        &self,
        plan: &mut Capture,
        builder: FftBuilder<I, O>,
        sides: [Side; 2],
        custom: Option<Custom>,
    ) -> Result<()> {
        let Some(given) = custom else { return self.transform(plan, builder, sides, None, ()) };
        let operator = given.operator.for_fft::<T>(sides.map(|side| side.reals))?;
        let params = given.operator.params(&given.params(plan)?)?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        self.transform(plan, unsafe { builder.custom(operator) }, sides, custom, params)
    }

    fn transform<I: Pod, O: Pod, P: Pod>(
        &self,
        plan: &mut Capture,
        builder: FftBuilder<I, O, P>,
        sides: [Side; 2],
        custom: Option<Custom>,
        params: P,
    ) -> Result<()> {
        let (arrays, axes) = (&self.arrays, self.axes()?);
        let norm = match self.norm {
            Scaling::Backward => Norm::Backward,
            Scaling::Ortho => Norm::Ortho,
            Scaling::Forward => Norm::Forward,
        };
        let mut builder = apply!(builder.axes(&axes).norm(norm).max_batch(arrays.max_len), if self.in_place => in_place);
        if self.window {
            let weights = Side::new(axes.iter().map(|&axis| arrays.length[axis]), 1).points;
            builder = match arrays.ty {
                Type::F64 => builder.window(plan.buffer::<f64>("window", weights)?),
                _ => builder.window(plan.buffer::<f32>("window", weights)?),
            };
        }
        let built = builder.build(plan.device())?;
        let [input, output] = if self.in_place {
            let reals = sides.map(|side| side.points * side.reals as u64);
            [plan.bytes("data", reals[0].max(reals[1]) * arrays.max_len, arrays.ty.bytes())?; 2]
        } else {
            arrays.buffers(plan, sides, custom)?
        };
        let (extra, batch) = (extra_of(plan, custom)?, plan.length(LENGTH)?);
        let (scratch, tables) =
            (plan.scratch(built.scratch())?, plan.memory(TABLES, built.tables())?);
        let fft = plan.setup(TABLES, |rec| built.initialize(rec, tables))?.with(&params)?;
        let fft = apply!(fft; extra => using);
        plan.record(|rec| match self.in_place {
            true => fft.record_in_place(rec, input.cast(), batch, scratch),
            false => fft.record(rec, input.cast(), output.cast(), batch, scratch),
        })
    }
}
