//! Compiles GLSL compute kernels in a build script and generates their Rust side for vkprim.
//!
//! ```no_run
//! // build.rs
//! use vkprim_build::{Kernel, Shaders};
//!
//! fn main() -> Result<(), vkprim_build::Error> {
//!     Shaders::new().kernel(Kernel::new("cull", "shaders/cull.comp")).write("kernels.rs")
//! }
//! ```
//!
//! `include!(concat!(env!("OUT_DIR"), "/kernels.rs"))` then gives one module per kernel:
//!
//! | item | holds |
//! |---|---|
//! | `Args` | a field per binding and per push constant |
//! | `Push` | the push-constant block as a `Pod` struct |
//! | `Spec` | a field per specialization constant; `Default` has the values in the GLSL |
//! | `Variant` | a field per [flag](Kernel::flag) and [choice](Kernel::choice) |
//! | `shader(&device, variant, spec)` | the `vkprim::Shader` to make a `vkprim::Kernel` from |
//! | `link(variant).shader(&device, spec)` | the same; as `const { link(..) }` it links no other variant |
//!
//! A buffer's field is named after its block's first member, or after the block's instance where
//! another field would have that name too. If the field is `x`, the block is one array and the push
//! block has a `uint x_at`, the slice may start at any element: the recorder sets `x_at` to the
//! index of that element. Several blocks may share a binding number; the one with an `_at`
//! member, or else the first by name, names the field.
//!
//! A push constant may be a struct, so that several kernels take the same arguments whole. Its field
//! of `Args` then has the type of that name where the file is included, with a field for each member
//! that converts into it. For a member `x_at` it has the slice `x`, which is given to the binding
//! `x`, or to `FIELD_x` where the kernel has two of the struct.

#![warn(missing_docs)]

mod bridge;
mod compile;
mod fft_operator;
mod fingerprint;
mod folders;
mod generate;
mod isolate;
mod kernel;
mod layout;
mod operator_file;
mod operator_types;
mod operators;
mod pack;
mod reflect;
mod repair;
mod rust;
mod tokens;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use fingerprint::{files_in, fingerprint};
use folders::Folders;
pub use kernel::{Defines, Kernel};
pub use operators::{Operators, Texel};
#[doc(hidden)]
pub use {layout::Layout, operator_file::OperatorFile};

/// Why shaders could not be built. `Debug` prints the message as it is, for `fn main() -> Result`.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The GLSL does not compile. The text has the file and line.
    #[error("{0}")]
    Compile(String),
    /// The kernel compiles, but vkprim cannot describe its interface.
    #[error("{0}")]
    Interface(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Io(String),
}

impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl Error {
    fn io(path: &Path, cause: std::io::Error) -> Self {
        Self::Io(format!("{}: {cause}", path.display()))
    }
}

/// A set of kernels that become one Rust file.
#[derive(Default)]
pub struct Shaders {
    folders: Folders,
    kernels: Vec<Kernel>,
}

impl Shaders {
    /// An empty set. In a package that depends on vkprim, `#include "vkprim/..."` is found.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to search for includes, after the folder of the including file.
    #[must_use]
    pub fn include_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.folders.includes.push(dir.into());
        self
    }

    /// Adds a kernel.
    #[must_use]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernels.push(kernel);
        self
    }

    /// Writes to `dir` in place of Cargo's `OUT_DIR`.
    #[must_use]
    pub fn out_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.folders.out = Some(dir.into());
        self
    }

    /// Compiles every variant of every kernel, writes the Rust file `name` to `OUT_DIR`, and tells
    /// Cargo which files were read. Variants whose source is unchanged are not compiled again.
    pub fn write(self, name: &str) -> Result<(), Error> {
        let out_dir = self.folders.out()?;
        let cache = out_dir.join(format!("{name}.spirv"));
        fs::create_dir_all(&cache).map_err(|e| Error::io(&cache, e))?;
        let compiler = compile::Compiler::new(self.folders.includes, cache)?;

        let mut modules = proc_macro2::TokenStream::new();
        for kernel in &self.kernels {
            let variants = compiler.compile_variants(kernel)?;
            modules.extend(generate::module(kernel, &variants)?);
        }
        for file in compiler.files_read() {
            println!("cargo:rerun-if-changed={}", file.display());
        }
        rust::write_file(&out_dir.join(name), modules)
    }
}
