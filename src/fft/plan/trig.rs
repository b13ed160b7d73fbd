//! Cosine and sine transforms, each as a Fourier transform whose two sides move and turn its
//! elements. `glsl/fft/trig.glsl` has the formulas.

use super::tables::Table;

/// One of SciPy's eight transforms, on one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Trig {
    /// Its type, from 1 to 4.
    pub number: u32,
    pub sine: bool,
    /// The ends are weighed so that its matrix is orthogonal.
    pub orthogonal: bool,
    /// The reals of a line.
    pub len: u64,
}

impl Trig {
    /// The transform that undoes this one, but for the factor [`period`](Self::period).
    pub fn inverse(self) -> Self {
        let number = match self.number {
            2 => 3,
            3 => 2,
            own_inverse => own_inverse,
        };
        Self { number, ..self }
    }

    /// The length of a line together with its mirror image, which the norms divide by.
    pub fn period(&self) -> u64 {
        match (self.number, self.sine) {
            (1, false) => 2 * (self.len - 1),
            (1, true) => 2 * (self.len + 1),
            _ => 2 * self.len,
        }
    }

    /// The factor of its definition that the kernel leaves to the plan's scale.
    pub fn factor(&self) -> f64 {
        if self.number == 3 { 1.0 } else { 2.0 }
    }

    pub fn is_even_type_4(&self) -> bool {
        self.number == 4 && self.len.is_multiple_of(2)
    }

    /// The length of the Fourier transform that does it. That is real, except in an even type 4.
    pub fn fourier_len(&self) -> u64 {
        match self.number {
            1 => self.period(),
            _ if self.is_even_type_4() => self.len / 2,
            _ => self.len,
        }
    }

    /// The twiddles of its pairs of elements.
    pub fn twiddles(&self) -> Option<Table> {
        let len = self.len;
        match self.number {
            1 => None,
            2 | 3 => Some(Table::first_powers(4 * len, len / 2 + 1)),
            _ if self.is_even_type_4() => {
                Some(Table::Shifted { order: 16 * len, len: len / 2, step: 8 })
            }
            _ => Some(Table::Shifted { order: 8, len: 4, step: 2 }),
        }
    }
}

impl std::fmt::Display for Trig {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let numeral = ["I", "II", "III", "IV"][self.number as usize - 1];
        write!(f, "{}-{numeral}", if self.sine { "DST" } else { "DCT" })
    }
}
