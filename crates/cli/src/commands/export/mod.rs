//! `vkprim export`. Each operation's options describe it to `vkprim-export`, as a program would.

mod arrays;
mod bincount;
mod convolve;
mod custom;
mod fft;
mod fill;
mod indexed;
mod merge;
mod operator;
mod options;
mod reduce;
mod runs;
mod scan;
mod search;
mod select;
mod sort;
mod target;
mod top_k;
mod transform;

use anyhow::Result;

use crate::device::Options;
use target::With;

#[derive(clap::Subcommand)]
pub enum Operation {
    /// A stable sort of `keys`, with or without `values`
    Sort(With<sort::SortOptions>),
    /// The `order` that sorts `keys` (a stable argsort)
    Grade(With<sort::GradeOptions>),
    /// The k largest `keys`, as `top_keys` and `top_indices`
    TopK(With<top_k::TopKOptions>),
    /// The running sums, minima or maxima of `input`
    Scan(With<scan::ScanOptions>),
    /// The sum, the mean or an extreme of `input`
    Reduce(With<reduce::ReduceOptions>),
    /// The elements of `input` whose `flags` are set, or that pass a predicate
    Select(With<select::SelectOptions>),
    /// The elements of `input` that `indices` name
    Gather(With<indexed::GatherOptions>),
    /// Elements of `input` to the places that `indices` name
    Scatter(With<indexed::ScatterOptions>),
    /// One value, which is the plan's parameters, all over `output`
    Fill(With<fill::FillOptions>),
    /// The `command` of an indirect dispatch or draw, from a `count`
    Indirect(With<fill::IndirectOptions>),
    /// The runs of equal neighbours among `keys`
    Runs(With<runs::RunsOptions>),
    /// The distinct `keys`
    Unique(With<runs::UniqueOptions>),
    /// Where `needles` belong among `sorted` keys
    Search(With<search::SearchOptions>),
    /// The `offsets` at which each value starts among sorted `keys`
    Bounds(With<search::BoundsOptions>),
    /// Two sorted lists as one
    Merge(With<merge::MergeOptions>),
    /// How often each of the `values` occurs, or the sum of its `weights`
    Bincount(With<bincount::BincountOptions>),
    /// Fourier transforms of a batch of arrays
    Fft(With<fft::FftOptions>),
    /// Cosine transforms of a batch of real arrays
    Dct(With<fft::TrigOptions<false>>),
    /// Sine transforms of a batch of real arrays
    Dst(With<fft::TrigOptions<true>>),
    /// Convolutions of a batch of arrays with one `kernel`
    Convolve(With<convolve::ConvolveOptions>),
    /// Not a plan: a custom operator, compiled for the C interface as NAME.h and NAME.vkop
    Operator(operator::OperatorOptions),
}

impl Operation {
    pub fn run(&self, device: &Options) -> Result<()> {
        match self {
            Self::Sort(with) => with.run(device),
            Self::Grade(with) => with.run(device),
            Self::TopK(with) => with.run(device),
            Self::Scan(with) => with.run(device),
            Self::Reduce(with) => with.run(device),
            Self::Select(with) => with.run(device),
            Self::Gather(with) => with.run(device),
            Self::Scatter(with) => with.run(device),
            Self::Fill(with) => with.run(device),
            Self::Indirect(with) => with.run(device),
            Self::Runs(with) => with.run(device),
            Self::Unique(with) => with.run(device),
            Self::Search(with) => with.run(device),
            Self::Bounds(with) => with.run(device),
            Self::Merge(with) => with.run(device),
            Self::Bincount(with) => with.run(device),
            Self::Fft(with) => with.run(device),
            Self::Dct(with) => with.run(device),
            Self::Dst(with) => with.run(device),
            Self::Convolve(with) => with.run(device),
            Self::Operator(options) => options.run(),
        }
    }
}
