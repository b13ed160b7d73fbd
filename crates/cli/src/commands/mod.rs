//! One module per command.

mod bench;
mod bincount;
mod devices;
mod export;
mod fft;
mod indexed;
mod kernels;
mod key_range;
mod limits;
mod merge;
mod numbers;
mod parts;
mod peers;
mod reduce;
mod scan;
mod search;
mod selftest;
mod sizes;
mod sort;
mod survey;
mod top_k;
mod tune;
mod unique;

use anyhow::Result;

use crate::device::Options;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the Vulkan devices and their limits
    Devices,
    /// Check, measure and tune this GPU within a few minutes, and leave the results in a folder
    Survey(survey::Args),
    /// Check the operations against their CPU twins on this driver
    Selftest(selftest::Args),
    /// Time the operations
    Bench(bench::Args),
    /// Search for the fastest tuning, and write it as a profile
    Tune(tune::Args),
    /// Build every operation, and print what the driver's compiler made of each kernel
    Kernels(kernels::Args),
    /// Write an operation as a C header, and as SPIR-V with a list of dispatches; it needs no GPU
    #[command(subcommand)]
    Export(Box<export::Operation>),
    /// Sort keys along the last axis, stably, with or without values
    Sort(sort::SortArgs),
    /// Write the permutation that sorts keys along the last axis (a stable argsort)
    Grade(sort::GradeArgs),
    /// Write the indices of the k largest keys along the last axis
    TopK(top_k::Args),
    /// Write the distinct keys, with how often and where each occurs
    Unique(unique::Args),
    /// Write where needles belong in sorted keys
    Search(search::Args),
    /// Join two sorted lists
    Merge(merge::Args),
    /// Write the elements that indices name, along the first axis or another
    Gather(indexed::GatherArgs),
    /// Write elements to the places that indices name; the last of equal indices wins
    Scatter(indexed::ScatterArgs),
    /// Write the running sums, minima or maxima of an array
    Scan(scan::Args),
    /// Print the sum, mean or an extreme of an array or an image, as JSON, or write it
    Reduce(reduce::Args),
    /// Count each value, or add its weights, with the same bits on every run
    Bincount(bincount::Args),
    /// Fourier transform along the last axis, or others
    Fft(fft::Args),
    /// Cosine transform along the last axis, or others
    Dct(fft::trig::Args),
    /// Sine transform along the last axis, or others
    Dst(fft::trig::Args),
    /// Convolve an array with a kernel
    Convolve(fft::convolve::Args),
}

impl Command {
    pub fn run(self, device: &Options) -> Result<()> {
        match self {
            Self::Devices => devices::run(device),
            Self::Survey(args) => survey::run(&args, device),
            Self::Selftest(args) => selftest::run(&args, device),
            Self::Bench(args) => bench::run(&args, device),
            Self::TopK(args) => top_k::run(&args, device),
            Self::Unique(args) => unique::run(&args, device),
            Self::Search(args) => search::run(&args, device),
            Self::Merge(args) => merge::run(&args, device),
            Self::Gather(args) => indexed::gather(&args, device),
            Self::Scatter(args) => indexed::scatter(&args, device),
            Self::Scan(args) => scan::run(&args, device),
            Self::Reduce(args) => reduce::run(&args, device),
            Self::Bincount(args) => bincount::run(&args, device),
            Self::Fft(args) => fft::run(&args, device),
            Self::Dct(args) => fft::trig::dct(&args, device),
            Self::Dst(args) => fft::trig::dst(&args, device),
            Self::Convolve(args) => fft::convolve::run(&args, device),
            Self::Export(operation) => operation.run(device),
            Self::Tune(args) => tune::run(&args, device),
            Self::Kernels(args) => kernels::run(&args, device),
            Self::Sort(args) => sort::sort(&args, device),
            Self::Grade(args) => sort::grade(&args, device),
        }
    }
}
