//! The batch of a transform or a convolution.

use std::path::PathBuf;

use vkprim::fft::LoadedExtra;
use vkprim::{Bytes, Result};
use vkprim_export::{Capture, OperatorKind};

use super::custom::{Custom, GLSL, Glsl, GlslOptions};
use super::options::{Type, count};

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
    /// From the start of one array to that of the next. It is less where they overlap.
    pub distance: u64,
    /// In each point: two if it is complex.
    pub reals: usize,
}

impl Side {
    pub fn new(shape: impl IntoIterator<Item = u64>, reals: usize) -> Self {
        let points = shape.into_iter().fold(1, u64::saturating_mul);
        Self { points, distance: points, reals }
    }

    fn points_of(self, arrays: u64) -> u64 {
        self.distance.saturating_mul(arrays - 1).saturating_add(self.points)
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
                bytes => plan.bytes(name, side.points_of(self.max_len), bytes),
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
