//! Exports vkprim's operations for programs that have no Rust, or that lend no command buffer.
//!
//! An export is the chain of dispatches that the library records, written out for each [`Class`] of
//! device. It needs no GPU, so a build script can make it. `docs/export.md` is the manual.
//!
//! ```
//! use vkprim::Sort;
//! use vkprim_export::Exporter;
//!
//! const MOST: u64 = 1_000_000;
//! let export = Exporter::new("depth_sort").capture(|plan| {
//!     let sort = Sort::keys::<f32>().values::<u32>().max_len(MOST).build(plan.device())?;
//!     let (depths, ids) = (plan.buffer("depths", MOST)?, plan.buffer("ids", MOST)?);
//!     let (visible, scratch) = (plan.length("visible")?, plan.scratch(sort.scratch())?);
//!     plan.record(|rec| sort.record_pairs(rec, depths, ids, visible, scratch))
//! })?;
//! # let folder = tempfile::tempdir()?;
//! export.write(&folder)?; // depth_sort.h, depth_sort.json and the .spv files
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs, missing_debug_implementations)]
#![cfg_attr(not(test), deny(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod barriers;
mod capture;
mod class;
mod exporter;
mod files;
mod header;
mod json;
mod lower;
mod names;
mod operator;
mod params;
mod parts;
mod plan;
mod spirv;

pub use capture::Capture;
pub use class::Class;
pub use exporter::Exporter;
pub use files::Export;
pub use operator::{CompiledOperator, OperatorKind};
pub use vkprim_build::Texel;
