//! The scans' CPU twin and benchmarks.

pub mod affine;
pub mod bench;
mod catalog;
pub mod numbers;

use numbers::Twin;
use vkprim::{Scan, ScanBuilder};

pub const OPERATION: crate::Operation = crate::Operation {
    benchmarks: bench::benchmarks,
    searches: bench::searches,
    catalog: catalog::catalog,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Sum,
    Min,
    Max,
}

impl Op {
    pub fn builder<T: Twin>(self, exclusive: bool) -> ScanBuilder<T> {
        let builder = match self {
            Self::Sum => Scan::sum(),
            Self::Min => Scan::min(),
            Self::Max => Scan::max(),
        };
        if exclusive { builder.exclusive() } else { builder }
    }

    pub fn twin<T: Twin>(self, input: &[T], exclusive: bool) -> Vec<T> {
        let input = input.iter().copied();
        match self {
            Self::Sum => twin(input, T::zeroed(), T::plus, exclusive),
            Self::Min => twin(input, T::HIGHEST, T::lesser, exclusive),
            Self::Max => twin(input, T::LOWEST, T::greater, exclusive),
        }
    }
}

pub fn twin<T: Copy>(
    input: impl Iterator<Item = T>,
    identity: T,
    combine: impl Fn(T, T) -> T,
    exclusive: bool,
) -> Vec<T> {
    let step = |sum: &mut T, element| {
        let before = std::mem::replace(sum, combine(*sum, element));
        Some(if exclusive { before } else { *sum })
    };
    input.scan(identity, step).collect()
}
