//! The transforms that an axis can have.

use super::plan::Trig;

/// The transform along one axis. The cosine and sine transforms are SciPy's `dct` and `dst` of each
/// type, and in an inverse transform its `idct` and `idst` of that type.
///
/// Each says how the `n` inputs `x[j]` give `y[k]` with the default norm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The sum of `x[j] exp(-2 pi i j k / n)`.
    #[default]
    Fourier,
    /// The sum of `2 x[j] cos(pi j k / (n - 1))`, whose first and last terms are halved. It needs
    /// two points or more.
    Dct1,
    /// The sum of `2 x[j] cos(pi (j + 1/2) k / n)`. This is the one that is called the DCT.
    Dct2,
    /// The sum of `2 x[j] cos(pi j (k + 1/2) / n)`, whose first term is halved.
    Dct3,
    /// The sum of `2 x[j] cos(pi (j + 1/2) (k + 1/2) / n)`.
    Dct4,
    /// The sum of `2 x[j] sin(pi (j + 1) (k + 1) / (n + 1))`.
    Dst1,
    /// The sum of `2 x[j] sin(pi (j + 1/2) (k + 1) / n)`.
    Dst2,
    /// The sum of `2 x[j] sin(pi (j + 1) (k + 1/2) / n)`, whose last term is halved.
    Dst3,
    /// The sum of `2 x[j] sin(pi (j + 1/2) (k + 1/2) / n)`.
    Dst4,
}

impl Kind {
    /// The forward transform of `len` points, unless it is Fourier's.
    pub(super) fn trig(self, len: u64, orthogonal: bool) -> Option<Trig> {
        let (number, sine) = match self {
            Self::Fourier => return None,
            Self::Dct1 => (1, false),
            Self::Dct2 => (2, false),
            Self::Dct3 => (3, false),
            Self::Dct4 => (4, false),
            Self::Dst1 => (1, true),
            Self::Dst2 => (2, true),
            Self::Dst3 => (3, true),
            Self::Dst4 => (4, true),
        };
        Some(Trig { number, sine, orthogonal, len })
    }
}
