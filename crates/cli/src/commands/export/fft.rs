//! `vkprim export fft`, `vkprim export dct` and `vkprim export dst`

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use vkprim::Result;
use vkprim::fft::Kind;
use vkprim_export::Capture;

use super::custom::{Custom, Glsl};
use super::options::{count, invalid};
use super::target::Describe;
use super::transform::{Transform, TransformOptions};
use crate::commands::fft::trig::{COSINES, SINES};
use crate::commands::numbers::widen;
use crate::npy::{self, Array, Data};

#[derive(clap::Args)]
pub struct FftOptions {
    #[command(flatten)]
    common: TransformOptions,
    /// From real numbers to half a spectrum, or back with --inverse
    #[arg(long)]
    real: bool,
    /// The kind of each transformed axis, in the order of --axes [default: fourier]
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',')]
    kinds: Vec<AxisKind>,
    /// An inverse STFT with the window in this .npy file. The batch is frames, and `output` one signal
    #[arg(long, value_name = "WINDOW", requires_all = ["inverse", "hop"], conflicts_with_all = ["window", "in_place"])]
    overlap_add: Option<PathBuf>,
    /// The samples from one frame of a signal to the next. Without --inverse, `input` is the signal
    #[arg(long, value_name = "N", value_parser = count(), conflicts_with = "in_place")]
    hop: Option<u64>,
    /// The weights of `overlap_add`, which is read once for all classes.
    #[arg(skip)]
    weights: OnceCell<Result<Vec<f64>>>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AxisKind {
    Fourier,
    Dct1,
    Dct2,
    Dct3,
    Dct4,
    Dst1,
    Dst2,
    Dst3,
    Dst4,
}

impl From<AxisKind> for Kind {
    fn from(kind: AxisKind) -> Self {
        [&[Self::Fourier][..], &COSINES, &SINES].concat()[kind as usize]
    }
}

impl Describe for FftOptions {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.common.arrays.glsl()
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let mut axes = self.common.axes(Kind::Fourier)?;
        if !self.kinds.is_empty() && self.kinds.len() != axes.len() {
            return Err(invalid(format!(
                "--kinds needs one for each of the {} transformed axes",
                axes.len()
            )));
        }
        axes.iter_mut().zip(&self.kinds).for_each(|(axis, &kind)| axis.1 = kind.into());
        let read = |path: &Path| read_window(path).map_err(|error| invalid(format!("{error:#}")));
        let weights =
            self.overlap_add.as_deref().map(|path| self.weights.get_or_init(|| read(path)));
        let overlap_add = weights.map(|read| read.as_deref().map_err(Clone::clone)).transpose()?;
        Transform { options: &self.common, is_real: self.real, axes, hop: self.hop, overlap_add }
            .describe(plan, custom)
    }
}

fn read_window(path: &Path) -> anyhow::Result<Vec<f64>> {
    let weights = |Array { shape, data }| match data {
        Data::F32(all) if shape.len() == 1 => widen(all),
        Data::F64(all) if shape.len() == 1 => Ok(all),
        _ => bail!("a window has one axis, of float32 or float64"),
    };
    weights(npy::open(path)?.read()?).with_context(|| path.display().to_string())
}

#[derive(clap::Args)]
pub struct TrigOptions<const IS_SINE: bool> {
    #[command(flatten)]
    common: TransformOptions,
    /// Which of SciPy's four types it is
    #[arg(long, value_name = "1|2|3|4", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=4))]
    kind: u8,
}

impl<const IS_SINE: bool> Describe for TrigOptions<IS_SINE> {
    fn glsl(&self) -> Option<Glsl<'_>> {
        self.common.arrays.glsl()
    }

    fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let kind = if IS_SINE { SINES } else { COSINES }[usize::from(self.kind) - 1];
        let (options, axes) = (&self.common, self.common.axes(kind)?);
        Transform { options, is_real: true, axes, hop: None, overlap_add: None }
            .describe(plan, custom)
    }
}
