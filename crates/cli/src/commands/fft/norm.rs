//! The values of `--norm`.

use vkprim::fft;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Norm {
    Backward,
    Ortho,
    Forward,
}

impl From<Norm> for fft::Norm {
    fn from(norm: Norm) -> Self {
        match norm {
            Norm::Backward => Self::Backward,
            Norm::Ortho => Self::Ortho,
            Norm::Forward => Self::Forward,
        }
    }
}
