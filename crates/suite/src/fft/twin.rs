//! Transforms and convolution on the CPU in f64, on arrays in C order.

use anyhow::{Result, ensure};
use rustfft::FftPlannerScalar;
pub use rustfft::num_complex::Complex64;

use super::placement::Float;

/// Applies `step` to each line along `axis`, which it may make longer or shorter.
pub(super) fn map_lines(
    data: &[Complex64],
    shape: &mut [u64],
    axis: usize,
    new_len: u64,
    mut step: impl FnMut(&mut Vec<Complex64>),
) -> Vec<Complex64> {
    let (len, new) = (shape[axis] as usize, new_len as usize);
    let inner = shape[axis + 1..].iter().product::<u64>() as usize;
    let mut result = vec![Complex64::ZERO; data.len() / len * new];
    let mut line = Vec::new();
    for (from, to) in data.chunks(len * inner).zip(result.chunks_mut(new * inner)) {
        for column in 0..inner {
            line.clear();
            line.extend(from[column..].iter().step_by(inner));
            step(&mut line);
            to[column..].iter_mut().step_by(inner).zip(&line).for_each(|(to, from)| *to = *from);
        }
    }
    shape[axis] = new_len;
    result
}

/// The unscaled transform along `axes` of each array of `shape` in `data`.
pub fn complex(data: &[Complex64], shape: &[u64], axes: &[usize], inverse: bool) -> Vec<Complex64> {
    axes.iter().fold(data.to_vec(), |data, &axis| {
        let (mut planner, len) = (FftPlannerScalar::new(), shape[axis] as usize);
        let fft =
            if inverse { planner.plan_fft_inverse(len) } else { planner.plan_fft_forward(len) };
        let mut scratch = vec![Complex64::ZERO; fft.get_inplace_scratch_len()];
        map_lines(&data, &mut shape.to_vec(), axis, shape[axis], |line| {
            fft.process_with_scratch(line, &mut scratch)
        })
    })
}

/// As NumPy's `rfftn`.
pub fn real_to_complex(data: &[Complex64], shape: &[u64], axes: &[usize]) -> Vec<Complex64> {
    let halved = axes[axes.len() - 1];
    map_lines(
        &complex(data, shape, axes, false),
        &mut shape.to_vec(),
        halved,
        shape[halved] / 2 + 1,
        |_| {},
    )
}

/// As NumPy's `irfftn`, unscaled. `shape` is the result's.
pub fn complex_to_real(data: &[Complex64], shape: &[u64], axes: &[usize]) -> Vec<Complex64> {
    let (others, halved) = (&axes[..axes.len() - 1], axes[axes.len() - 1]);
    let (len, mut half_shape) = (shape[halved] as usize, shape.to_vec());
    half_shape[halved] = shape[halved] / 2 + 1;
    let data = complex(data, &half_shape, others, true);
    let whole = map_lines(&data, &mut half_shape, halved, shape[halved], |line| {
        (line.len()..len).for_each(|k| line.push(line[len - k].conj()));
    });
    complex(&whole, shape, &[halved], true).iter().map(|point| point.re.into()).collect()
}

/// One point of the full convolution of one array, by its definition.
pub fn convolution_at(
    data: &[Complex64],
    shape: &[u64],
    kernel: &[Complex64],
    kernel_shape: &[u64],
    at: &[u64],
) -> Complex64 {
    let Some((&at, inner_at)) = at.split_first() else { return data[0] * kernel[0] };
    let (row, kernel_row) =
        (data.len() / shape[0] as usize, kernel.len() / kernel_shape[0] as usize);
    let taps = (at + 1).saturating_sub(shape[0])..kernel_shape[0].min(at + 1);
    let term = |tap: u64| {
        let data = &data[(at - tap) as usize * row..][..row];
        let kernel = &kernel[tap as usize * kernel_row..][..kernel_row];
        convolution_at(data, &shape[1..], kernel, &kernel_shape[1..], inner_at)
    };
    taps.map(term).sum()
}

/// Fails unless each part of `got` is the nearest `T` to that of `expected`, but for `slack`, which
/// is relative to the RMS value of them all.
pub fn check_rounded<T: Float>(
    got: &[Complex64],
    expected: &[Complex64],
    slack: f64,
) -> Result<()> {
    let squares: f64 = expected.iter().map(Complex64::norm_sqr).sum();
    let slack = slack * (squares / expected.len() as f64).sqrt();
    let parts = |points: &[Complex64]| Vec::from_iter(points.iter().flat_map(|p| [p.re, p.im]));
    for (at, (got, exact)) in parts(got).into_iter().zip(parts(expected)).enumerate() {
        let allowed = [exact - slack, exact + slack].map(|end| T::nearest(end).widened());
        ensure!((allowed[0]..=allowed[1]).contains(&got), "part {at} is {got}, for {exact}");
    }
    Ok(())
}

/// The L2 norm of the difference over that of `expected`; NaN if `got` has one.
pub fn relative_error(got: &[Complex64], expected: &[Complex64]) -> f64 {
    assert_eq!(got.len(), expected.len());
    let difference: f64 = got.iter().zip(expected).map(|(a, b)| (a - b).norm_sqr()).sum();
    (difference / expected.iter().map(Complex64::norm_sqr).sum::<f64>().max(f64::MIN_POSITIVE))
        .sqrt()
}
