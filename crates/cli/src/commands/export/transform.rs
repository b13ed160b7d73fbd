//! A Fourier, cosine or sine transform, as its options describe it.

use bytemuck::Pod;
use vkprim::Result;
use vkprim::fft::{Fft, FftBuilder, Kind, Layout, Real};
use vkprim_export::Capture;

use super::arrays::{Arrays, Side, TABLES, extra_of};
use super::custom::{Custom, GLSL};
use super::options::{LENGTH, Type, apply, invalid, with_type};
use crate::commands::fft::norm::Norm;

#[derive(clap::Args)]
pub struct TransformOptions {
    #[command(flatten)]
    pub arrays: Arrays,
    /// The inverse transform
    #[arg(long)]
    inverse: bool,
    /// The axes to transform; negative ones count from the end [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    axes: Vec<i64>,
    /// Which direction is scaled
    #[arg(long, value_enum, default_value = "backward")]
    norm: Norm,
    /// Multiply the signal by the buffer `window`, which has a weight for each transformed point
    #[arg(long)]
    window: bool,
    /// Replace the arrays in one buffer, `data`. Each line of reals then has the room of its spectrum
    #[arg(long, conflicts_with = GLSL)]
    in_place: bool,
}

impl TransformOptions {
    /// The transformed axes, each of this kind.
    pub fn axes(&self, kind: Kind) -> Result<Vec<(usize, Kind)>> {
        let rank = self.arrays.length.len() as i64;
        let index = |axis: i64| match (-rank..rank).contains(&axis) {
            true => Ok((axis.rem_euclid(rank) as usize, kind)),
            false => Err(invalid(format!("there is no axis {axis}; --length has {rank}"))),
        };
        match self.axes.is_empty() {
            true => (0..rank).map(index).collect(),
            false => self.axes.iter().copied().map(index).collect(),
        }
    }
}

pub struct Transform<'a> {
    pub options: &'a TransformOptions,
    /// Whether the signal is.
    pub is_real: bool,
    pub axes: Vec<(usize, Kind)>,
    /// Where the batch is the frames of one signal.
    pub hop: Option<u64>,
    pub overlap_add: Option<&'a [f64]>,
}

impl Transform<'_> {
    pub fn describe(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        if self.hop.is_some() && self.options.arrays.length.len() != 1 {
            return Err(invalid("--hop needs a --length of one axis"));
        }
        if self.hop.is_some() && self.options.inverse && self.overlap_add.is_none() {
            return Err(invalid("--hop with --inverse needs --overlap-add"));
        }
        with_type!(Some(self.options.arrays.ty), "--type", floats, T => self.of_type::<T>(plan, custom))
    }

    fn of_type<T: Real>(&self, plan: &mut Capture, custom: Option<Custom>) -> Result<()> {
        let (shape, inverse) = (&self.options.arrays.length, self.options.inverse);
        let halved = self.axes.iter().rfind(|axis| axis.1 == Kind::Fourier).map(|axis| axis.0);
        let whole = Side::new(shape.iter().copied(), if self.is_real { 1 } else { 2 });
        let spectrum = match halved.filter(|_| self.is_real) {
            Some(halved) => {
                let len =
                    |(axis, &len): (usize, &u64)| if axis == halved { len / 2 + 1 } else { len };
                Side::new(shape.iter().enumerate().map(len), 2)
            }
            None => whole,
        };
        let signal = Side { distance: self.hop.unwrap_or(whole.distance), ..whole };
        let sides = if inverse { [spectrum, signal] } else { [signal, spectrum] };
        match (self.is_real, halved) {
            (false, _) => self.fused::<T, _, _>(
                plan,
                apply!(Fft::complex::<T>(shape), if inverse => inverse),
                sides,
                custom,
            ),
            (true, None) => {
                let builder =
                    apply!(Fft::real_to_real::<T>(shape, Kind::Fourier), if inverse => inverse);
                self.fused::<T, _, _>(plan, builder, sides, custom)
            }
            (true, Some(_)) if inverse => {
                self.fused::<T, _, _>(plan, Fft::complex_to_real::<T>(shape), sides, custom)
            }
            (true, Some(_)) => {
                self.fused::<T, _, _>(plan, Fft::real_to_complex::<T>(shape), sides, custom)
            }
        }
    }

    fn fused<T: Real, I: Pod, O: Pod>(
        &self,
        plan: &mut Capture,
        builder: FftBuilder<I, O>,
        sides: [Side; 2],
        custom: Option<Custom>,
    ) -> Result<()> {
        let Some(given) = custom else { return self.record(plan, builder, sides, None, ()) };
        let operator = given.operator.for_fft::<T>(sides.map(|side| side.reals))?;
        let params = given.operator.params(&given.params(plan)?)?;
        // SAFETY: nothing runs here. Whoever runs the plan answers for the GLSL.
        self.record(plan, unsafe { builder.custom(operator) }, sides, custom, params)
    }

    fn configured<I, O, P>(
        &self,
        plan: &mut Capture,
        builder: FftBuilder<I, O, P>,
    ) -> Result<FftBuilder<I, O, P>> {
        let TransformOptions { ref arrays, norm, window, in_place, .. } = *self.options;
        let axes = Vec::from_iter(self.axes.iter().map(|axis| axis.0));
        let builder = apply!(builder.axes(&axes).norm(norm.into()).max_batch(arrays.max_len), if in_place => in_place);
        let others = self.axes.iter().filter(|axis| axis.1 != Kind::Fourier);
        let builder = others.fold(builder, |builder, &(axis, kind)| builder.kind(axis, kind));
        let builder = match (self.hop, self.overlap_add) {
            (Some(hop), Some(weights)) => builder.overlap_add(weights, hop),
            (Some(hop), None) => builder.input(Layout::new(&[1], hop)),
            (None, _) => builder,
        };
        let weights = Side::new(axes.iter().map(|&axis| arrays.length[axis]), 1).points;
        Ok(match arrays.ty {
            _ if !window => builder,
            Type::F64 => builder.window(plan.buffer::<f64>("window", weights)?),
            _ => builder.window(plan.buffer::<f32>("window", weights)?),
        })
    }

    fn record<I: Pod, O: Pod, P: Pod>(
        &self,
        plan: &mut Capture,
        builder: FftBuilder<I, O, P>,
        sides: [Side; 2],
        custom: Option<Custom>,
        params: P,
    ) -> Result<()> {
        let (arrays, in_place) = (&self.options.arrays, self.options.in_place);
        let built = self.configured(plan, builder)?.build(plan.device())?;
        let [input, output] = if in_place {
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
        plan.record(|rec| match in_place {
            true => fft.record_in_place(rec, input.cast(), batch, scratch),
            false => fft.record(rec, input.cast(), output.cast(), batch, scratch),
        })
    }
}
