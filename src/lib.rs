#![doc = include_str!("../docs/overview.md")]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

// Generated code names this crate as users' generated code does.
extern crate self as vkprim;

mod bincount;
mod device;
pub mod fft;
mod fill;
mod pyramid;
mod record;
mod reduce;
mod runs;
mod scan;
mod search;
mod select;
mod sort;
mod tile;

#[cfg(feature = "standalone")]
mod gpu;

pub use bytemuck;

/// Each operation's classes of profile entries.
const CLASSES: &[&[device::Class]] = &[
    bincount::CLASSES,
    fft::CLASSES,
    pyramid::CLASSES,
    reduce::CLASSES,
    runs::CLASSES,
    scan::CLASSES,
    select::CLASSES,
    sort::CLASSES,
];

pub use bincount::{
    BinIndex, Bincount, BincountBuilder, Counts, Summation, TexelMap, TextureHistogram,
    TextureHistogramBuilder, Weight,
};
pub use device::{
    Device, DeviceInfo, Error, Features, GetInstanceProcAddr, Host, Limits, Profile, ProfileEntry,
    RawBuffer, RawCommandBuffer, RawDevice, RawImageView, RawInstance, RawPhysicalDevice,
    RawPipelineCache, Requirement, Result, requirements,
};
pub use fill::{Fill, FillBuilder};
#[doc(hidden)]
pub use record::Module;
pub use record::{
    Access, ArgWriter, Args, Binding, Bytes, Cost, Extent, Grid, ImageView, Kernel, Len, Recorder,
    Recording, Scratch, Segments, Shader, Slice,
};

pub use pyramid::{Pyramid, PyramidBuilder};
pub use reduce::{Reduce, ReduceBuilder, Reducible, TextureReduce, TextureReduceBuilder};
pub use runs::{
    ReduceByKey, ReduceByKeyBuilder, RunSlices, Runs, RunsBuilder, ScanByKey, ScanByKeyBuilder,
    Unique, UniqueBuilder,
};
pub use scan::{Scan, ScanBuilder};
pub use search::{Bounds, BoundsBuilder, Search, SearchBuilder};
pub use select::{
    Filter, FilterBuilder, Gather, GatherBuilder, Indices, Indirect, IndirectBuilder, Select,
    SelectBuilder,
};
pub use tile::{Bf16, F16, Half, Number, Operator, StorageImage, Texel, TexelFormat, Texture};

pub use sort::{
    Algorithm, Grade, GradeBuilder, Key, Merge, MergeBuilder, NoValues, Pairs, Sort, SortBuilder,
    TopK, TopKBuilder,
};

#[cfg(feature = "testing")]
#[doc(hidden)]
pub use gpu::testing;
#[cfg(feature = "standalone")]
pub use gpu::{Buffer, Commands, Gpu, GpuBuilder, Handles, Image, Job, Span};
#[cfg(feature = "standalone")]
pub use {
    bincount::slices::Binned, runs::slices::FoundRuns, sort::slices::HostKey, sort::slices::Sorting,
};
