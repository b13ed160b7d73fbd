#![doc = include_str!("../docs/overview.md")]
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

// Generated code names this crate as users' generated code does.
extern crate self as vkprim;

mod bincount;
mod computed;
mod device;
pub mod fft;
mod fill;
#[doc(hidden)]
pub mod loaded;
mod merge;
mod pyramid;
mod record;
mod reduce;
mod runs;
mod scan;
mod search;
mod select;
mod sort;
mod tile;
mod top_k;
mod types;

#[cfg(feature = "standalone")]
mod gpu;

pub use bytemuck;

pub use bincount::{
    BinIndex, Bincount, BincountBuilder, Counts, Summation, TexelMap, TextureHistogram,
    TextureHistogramBuilder, Weight,
};
pub use computed::{Computed, ComputedBuilder};
pub use device::{
    Binding, Bytes, Device, DeviceInfo, Error, Features, GetInstanceProcAddr, Host, ImageView,
    Limits, Profile, ProfileEntry, RawBuffer, RawCommandBuffer, RawDevice, RawImageView,
    RawInstance, RawPhysicalDevice, RawPipelineCache, Requirement, Result, Shader, Slice,
    requirements,
};
pub use fill::{Fill, FillBuilder};
pub use merge::{Merge, MergeBuilder};
pub use pyramid::{Pyramid, PyramidBuilder};
pub use record::{
    Access, ArgWriter, Args, Cost, Extent, Grid, Kernel, Len, Recorder, Recording, Scratch,
    Segments,
};
#[doc(hidden)]
pub use record::{Module, capture};
pub use reduce::{Reduce, ReduceBuilder, Reducible, TextureReduce, TextureReduceBuilder};
pub use runs::{
    ReduceByKey, ReduceByKeyBuilder, RunSlices, Runs, RunsBuilder, ScanByKey, ScanByKeyBuilder,
    Unique, UniqueBuilder,
};
pub use scan::{Scan, ScanBuilder};
pub use search::{Bounds, BoundsBuilder, Search, SearchBuilder};
pub use select::{
    ElementIndex, Filter, FilterBuilder, Gather, GatherBuilder, Indices, Indirect, IndirectBuilder,
    Scatter, ScatterBuilder, Select, SelectBuilder,
};
pub use sort::{Algorithm, Grade, GradeBuilder, Sort, SortBuilder};
pub use tile::Operator;
pub use top_k::{TopK, TopKBuilder};
pub use types::{
    Bf16, F16, Half, Key, NoValues, Number, Pairs, StorageImage, Texel, TexelFormat, Texture,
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
