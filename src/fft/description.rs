//! What a caller says of a transform, and the checks on it.

use super::ends::Ends;
use super::kind::Kind;
use super::layout::{Array, Layout, extents};
use super::overlap_add;
use super::plan::{
    AXES, Domain, End, Extents, Held, Place, Synthesis, Transform, Trig, with_extent,
};
use super::program::Arrays;
use crate::device::{Result, ensure};

/// `glsl/fft/unit_root.glsl` computes no finer roots of unity.
const MOST_ROOTS: u64 = (1 << 31) - 1;

/// Which direction is scaled, by NumPy's names. `n` is the product of the transformed lengths.
///
/// As in SciPy, the length of a cosine or sine transform counts as `2 n`, but as `2 (n - 1)` in
/// [`Kind::Dct1`] and as `2 (n + 1)` in [`Kind::Dst1`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Norm {
    /// The inverse transform is divided by `n`.
    #[default]
    Backward,
    /// Both are divided by the square root of `n`. A cosine or sine transform also weighs its ends, so
    /// that its matrix is orthogonal.
    Ortho,
    /// The forward transform is divided by `n`.
    Forward,
}

/// All of a builder but its types.
#[derive(Clone, Debug)]
pub(super) struct Description {
    pub domain: Domain,
    pub ends: Ends,
    pub shape: Vec<u64>,
    pub axes: Option<Vec<usize>>,
    /// That of the transformed axes which have none in `kinds`, where the last entry for an axis counts.
    pub usual_kind: Kind,
    pub kinds: Vec<(usize, Kind)>,
    pub inverse: bool,
    pub norm: Norm,
    pub max_batch: Option<u64>,
    pub input: Option<Layout>,
    pub output: Option<Layout>,
    pub synthesis: Option<Synthesis>,
    pub in_place: bool,
}

/// The transformed axes, as the plan numbers them and in the caller's order.
struct Axes {
    all: Vec<usize>,
    fourier: Vec<usize>,
    trig: Vec<(usize, Trig)>,
}

impl Description {
    pub fn check(&self, binding_bytes: u64) -> Result<(Transform, Arrays)> {
        let (shape, first_axis) = extents("shape", &self.shape)?;
        let axes = self.checked_axes(first_axis)?;
        let halved = axes.fourier.last().copied().filter(|_| self.domain != Domain::Complex);
        let spectrum = halved.map_or(shape, |axis| with_extent(shape, axis, shape[axis] / 2 + 1));

        let [input_held, output_held] = self.ends.held()?;
        ensure!(
            !self.in_place || self.ends.operator().is_none(),
            InvalidArgument,
            "a transform with an operator cannot be in place; leave out in_place()"
        );
        ensure!(
            !self.inverse || self.domain != Domain::RealToComplex,
            InvalidArgument,
            "real_to_complex has no inverse(); use complex_to_real"
        );
        let dense = |name, place, held: Held, real: bool| {
            let (extents, parts) = if real { (shape, 1) } else { (spectrum, 2) };
            Array::dense(name, place, extents, held.element_bytes(parts, self.ends.real_bytes))
        };
        let ([real_input, real_output], max_batch) =
            (self.domain.real_sides(), self.max_batch.unwrap_or(1));
        let mut input = dense("input", Place::Input, input_held, real_input)
            .laid_out(self.input.as_ref(), first_axis)?;
        let mut output = dense("output", Place::Output, output_held, real_output);
        if let Some(synthesis) = &self.synthesis {
            let axis = self.axis_of_frames(&axes.all, output_held)?;
            overlap_add::check_window(synthesis, shape[axis], self.ends.real_bytes)?;
            output = self.frames_in_signals(output, axis, synthesis.hop, binding_bytes)?;
            input.check_size(max_batch, binding_bytes)?;
        } else {
            output = output.laid_out(self.output.as_ref(), first_axis)?;
            if self.in_place {
                let sides =
                    [(&mut input, self.input.is_some()), (&mut output, self.output.is_some())];
                share_places(sides, halved, max_batch)?;
            }
            input.check_size(max_batch, binding_bytes)?;
            output.check_size(max_batch, binding_bytes)?;
            output.check_distinct(max_batch)?;
            if self.in_place {
                input.check_distinct(max_batch)?;
            }
        }

        let &Self { domain, inverse, in_place, .. } = self;
        let mut ends = [End::new(input_held, input.extents), End::new(output_held, output.extents)];
        ends[usize::from(inverse)].window = self.ends.window_strides(shape, &axes.all)?;
        let transform = Transform {
            domain,
            shape,
            first_axis,
            scale: self.scale(shape, &axes),
            fourier_axes: axes.fourier,
            trig_axes: axes.trig,
            inverse,
            input: input.view,
            output: output.view,
            ends,
            synthesis: self.synthesis.clone(),
            in_place,
            max_batch,
        };
        let has_max_batch = self.max_batch.is_some();
        Ok((transform, Arrays { input, output, kernel: None, in_place, max_batch, has_max_batch }))
    }

    fn scale(&self, shape: Extents, axes: &Axes) -> f64 {
        let trigs = axes.trig.iter().map(|(_, trig)| trig);
        let periods =
            axes.fourier.iter().map(|&axis| shape[axis]).chain(trigs.clone().map(Trig::period));
        let points: f64 = periods.map(|period| period as f64).product();
        let divisor = match (self.norm, self.inverse) {
            (Norm::Ortho, _) => points.sqrt(),
            (Norm::Backward, true) | (Norm::Forward, false) => points,
            _ => 1.0,
        };
        trigs.map(Trig::factor).product::<f64>() / divisor
    }

    fn checked_axes(&self, first_axis: usize) -> Result<Axes> {
        let listed = self.axes.clone().unwrap_or_else(|| (0..self.shape.len()).collect());
        ensure!(
            !listed.is_empty(),
            InvalidArgument,
            "the list of axes is empty; name at least one"
        );
        for axis in listed.iter().chain(self.kinds.iter().map(|(axis, _)| axis)) {
            ensure!(
                *axis < self.shape.len(),
                InvalidArgument,
                "there is no axis {axis} in the shape {:?}",
                self.shape
            );
            ensure!(
                listed.contains(axis),
                InvalidArgument,
                "axis {axis} has a kind, but only the axes {listed:?} are transformed; list it too"
            );
        }

        let mut axes = Axes { all: Vec::new(), fourier: Vec::new(), trig: Vec::new() };
        for (index, &axis) in listed.iter().enumerate() {
            ensure!(
                !listed[..index].contains(&axis),
                InvalidArgument,
                "axis {axis} is listed twice"
            );
            axes.all.push(first_axis + axis);
            match self.checked_trig(axis)? {
                Some(trig) => axes.trig.push((first_axis + axis, trig)),
                None => axes.fourier.push(first_axis + axis),
            }
        }
        ensure!(
            !axes.fourier.is_empty() || matches!(self.domain, Domain::Complex | Domain::RealToReal),
            InvalidArgument,
            "a transform between real and complex numbers needs an axis of the Fourier kind; with \
             none, use real_to_real"
        );
        Ok(axes)
    }

    /// The cosine or sine transform that runs along the caller's `axis`, if it has one.
    fn checked_trig(&self, axis: usize) -> Result<Option<Trig>> {
        let own = self.kinds.iter().rfind(|entry| entry.0 == axis);
        let (kind, len) = (own.map_or(self.usual_kind, |entry| entry.1), self.shape[axis]);
        let Some(trig) = kind.trig(len, self.norm == Norm::Ortho) else {
            ensure!(
                self.domain != Domain::RealToReal,
                InvalidArgument,
                "axis {axis} has the Fourier kind, whose results are not real; give it a cosine or \
                 sine transform, or use real_to_complex"
            );
            return Ok(None);
        };
        ensure!(
            trig.period() > 0,
            InvalidArgument,
            "axis {axis} has 1 point, but a DCT-I needs at least 2"
        );
        ensure!(
            trig.twiddles().map_or(trig.period(), |table| table.order()) <= MOST_ROOTS,
            LimitExceeded,
            "axis {axis} has {len} points, too many for the twiddles of a {trig}; use a shorter one"
        );
        Ok(Some(if self.inverse { trig.inverse() } else { trig }))
    }

    /// The axis along which frames are added, if the rest of the description allows that.
    fn axis_of_frames(&self, axes: &[usize], output_held: Held) -> Result<usize> {
        for (holds, fault) in [
            (self.inverse, "needs an inverse transform"),
            (axes.len() == 1, "needs exactly one transformed axis; name it with axes()"),
            (!self.in_place, "cannot be in place; leave out in_place()"),
            (self.ends.window.is_none(), "has a window of its own; leave out window()"),
            (!output_held.is_operator(), "takes an operator that loads, but none that stores"),
        ] {
            ensure!(holds, InvalidArgument, "overlap-add {fault}");
        }
        Ok(axes[0])
    }

    /// Where the `frames` lie in the output's signals, in which they start a `hop` apart.
    fn frames_in_signals(&self, frames: Array, axis: usize, hop: u64, limit: u64) -> Result<Array> {
        let items = self.max_batch.unwrap_or(1);
        let signal_len =
            items.saturating_sub(1).saturating_mul(hop).saturating_add(frames.extents[axis]);
        let extents = with_extent(frames.extents, axis, signal_len);
        let signals = Array::dense(frames.name, Place::Output, extents, frames.element_bytes)
            .laid_out(self.output.as_ref(), AXES - self.shape.len())?;

        let mut view = signals.view;
        view.distance = hop.saturating_mul(view.strides[axis]);
        ensure!(
            self.output.is_none() || items <= 1 || signals.view.distance == view.distance,
            InvalidArgument,
            "the output layout's distance is {}, but frames that start {hop} samples apart have {}",
            signals.view.distance,
            view.distance
        );
        let frames = Array { view, ..frames };
        frames.check_size(items, limit)?;
        signals.check_distinct(1)?;
        Ok(frames)
    }
}

/// Makes each line start at the same byte in both arrays, so that the workgroup that reads it is
/// the only one that overwrites it. Each array comes with whether the caller gave its layout.
fn share_places(
    mut sides: [(&mut Array, bool); 2],
    halved: Option<usize>,
    items: u64,
) -> Result<()> {
    // The model is the layout that was given, or else the complex one.
    sides.sort_by_key(|(array, given)| (*given, array.element_bytes));
    let [(other, given), (model, _)] = sides;
    let (from, to) = (model.element_bytes, other.element_bytes);
    if !given {
        let convert = |stride: u64| stride.saturating_mul(from) / to;
        other.view.distance = convert(model.view.distance);
        for axis in 0..AXES {
            other.view.strides[axis] =
                if Some(axis) == halved { 1 } else { convert(model.view.strides[axis]) };
        }
    }

    let same = |a: u64, b: u64| a.checked_mul(from) == b.checked_mul(to);
    let axes_agree = (0..AXES).all(|axis| {
        let strides = (model.view.strides[axis], other.view.strides[axis]);
        let single = model.extents[axis].max(other.extents[axis]) == 1;
        single || if Some(axis) == halved { strides == (1, 1) } else { same(strides.0, strides.1) }
    });
    let rule = match halved {
        None => "the same layout",
        Some(_) => {
            "stride 1 on the halved axis, and elsewhere twice as many reals as complex numbers between elements"
        }
    };
    ensure!(
        axes_agree && (items <= 1 || same(model.view.distance, other.view.distance)),
        InvalidArgument,
        "in place, the input and the output need {rule}; change the layouts or transform out of place"
    );
    Ok(())
}
