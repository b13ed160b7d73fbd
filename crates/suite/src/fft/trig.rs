//! Cosine and sine transforms on the CPU in f64, from SciPy's definitions.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2};

use vkprim::fft::Kind::{self, Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4};

use super::twin::{self, Complex64};

pub const TRIG_KINDS: [Kind; 8] = [Dct1, Dct2, Dct3, Dct4, Dst1, Dst2, Dst3, Dst4];
/// Longer lines go through an FFT, since their direct sums would take too long.
const LONGEST_DIRECT: usize = 256;

/// An unscaled transform of one length. Output `k` is twice the sum over `j` of the input times the
/// cosine or sine of `2 pi (j + input_shift) (k + output_shift) / period`, with the ends weighed.
pub struct Definition {
    len: usize,
    sine: bool,
    pub period: u64,
    /// Twice the input's shift, and twice the output's.
    shifts: [u64; 2],
    orthogonal: bool,
}

impl Definition {
    pub fn new(kind: Kind, len: u64, inverse: bool, orthogonal: bool) -> Self {
        let (sine, period, mut shifts) = match kind {
            Dct1 => (false, 2 * (len - 1), [0, 0]),
            Dct2 => (false, 2 * len, [1, 0]),
            Dct3 => (false, 2 * len, [0, 1]),
            Dct4 => (false, 2 * len, [1, 1]),
            Dst1 => (true, 2 * (len + 1), [2, 2]),
            Dst2 => (true, 2 * len, [1, 2]),
            Dst3 => (true, 2 * len, [2, 1]),
            Dst4 => (true, 2 * len, [1, 1]),
            _ => panic!("{kind:?} is no cosine or sine transform"),
        };
        if inverse {
            shifts.reverse();
        }
        Self { len: len as usize, sine, period, shifts, orthogonal }
    }

    /// Whether `index` of the input (0) or the output (1) lies on a mirror, and so has no image.
    fn is_on_mirror(&self, side: usize, index: usize) -> bool {
        (2 * index as u64 + self.shifts[side]).is_multiple_of(self.period)
    }

    fn input_weight(&self, index: usize) -> f64 {
        match (self.is_on_mirror(0, index), self.orthogonal) {
            (false, _) => 2.0,
            (true, true) => 2.0 * FRAC_1_SQRT_2,
            (true, false) => 1.0,
        }
    }

    fn output_weight(&self, index: usize) -> f64 {
        if self.orthogonal && self.is_on_mirror(1, index) { FRAC_1_SQRT_2 } else { 1.0 }
    }

    /// `exp(-2 pi i power / (4 period))`. Whole quarter turns are taken out exactly.
    fn root(&self, power: u64) -> Complex64 {
        let (quarters, rest) = (power / self.period % 4, power % self.period);
        let within = Complex64::cis(-FRAC_PI_2 * (rest as f64 / self.period as f64));
        (0..quarters).fold(within, |root, _| quarter_turn(root))
    }

    fn cosine_or_sine(&self, root: Complex64) -> f64 {
        if self.sine { -root.im } else { root.re }
    }

    /// The `outputs` of `line` by their direct sums, with Kahan's compensation.
    pub fn direct(&self, line: &[f64], outputs: impl Iterator<Item = usize>) -> Vec<f64> {
        let order = 4 * self.period;
        let mut roots = Vec::from_iter((0..self.period).map(|power| self.root(power)));
        let mut factors = Vec::new();
        for _quarter in 0..4 {
            factors.extend(roots.iter().map(|&root| self.cosine_or_sine(root)));
            roots.iter_mut().for_each(|root| *root = quarter_turn(*root));
        }
        let weighed = Vec::from_iter((0..self.len).map(|j| self.input_weight(j) * line[j]));
        let output = |k: usize| {
            let frequency = 2 * k as u64 + self.shifts[1];
            let (mut power, step) = (self.shifts[0] * frequency % order, 2 * frequency % order);
            let (mut sum, mut lost) = (0.0, 0.0);
            for value in &weighed {
                let term = value * factors[power as usize] - lost;
                (sum, lost) = (sum + term, (sum + term) - sum - term);
                power = if power + step >= order { power + step - order } else { power + step };
            }
            sum * self.output_weight(k)
        };
        outputs.map(output).collect()
    }

    /// All outputs, by one FFT of a period. The two shifts become twiddles.
    pub fn fast(&self, line: &[f64]) -> Vec<f64> {
        let mut padded = vec![Complex64::ZERO; self.period as usize];
        for (j, value) in line.iter().enumerate() {
            padded[j] = self.root(2 * j as u64 * self.shifts[1]) * value * self.input_weight(j);
        }
        let spectrum = twin::complex(&padded, &[self.period], &[0], false);
        let output = |k: usize| {
            let twiddle = self.root(self.shifts[0] * (2 * k as u64 + self.shifts[1]));
            self.cosine_or_sine(spectrum[k] * twiddle) * self.output_weight(k)
        };
        (0..self.len).map(output).collect()
    }

    /// Transforms the real and the imaginary parts along `axis` of each array of `shape` in `data`.
    pub fn along(&self, data: &[Complex64], shape: &[u64], axis: usize) -> Vec<Complex64> {
        let transform = |line: Vec<f64>| match self.len {
            _ if line.iter().all(|&value| value == 0.0) => line,
            ..=LONGEST_DIRECT => self.direct(&line, 0..self.len),
            _ => self.fast(&line),
        };
        twin::map_lines(data, &mut shape.to_vec(), axis, shape[axis], |line| {
            let re = transform(line.iter().map(|point| point.re).collect());
            let im = transform(line.iter().map(|point| point.im).collect());
            *line = re.into_iter().zip(im).map(|(re, im)| Complex64::new(re, im)).collect();
        })
    }
}

/// Times `-i`.
fn quarter_turn(root: Complex64) -> Complex64 {
    Complex64::new(root.im, -root.re)
}
