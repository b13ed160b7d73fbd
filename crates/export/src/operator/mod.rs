//! Custom operators, compiled from their GLSL file while a program runs.

mod c_types;

use std::path::{Path, PathBuf};
use std::{fs, io};

use vkprim::loaded::LoadedOperator;
use vkprim::{Error, Result};
use vkprim_build::{OperatorFile, Operators, Texel};

use crate::files::Export;
use crate::names::check_export_name;

/// vkprim's own, by their paths in its folder `glsl`.
const GLSL: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/glsl.rs"));
const BYTES_PER_LINE: usize = 32;

/// What an operator is for. Each is as the method of `vkprim_build::Operators` with its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperatorKind {
    /// A scan or a reduction of a buffer.
    Buffer,
    /// A sort, a grade or a merge.
    Ordering,
    /// The keys of a sort, a grade or a top-k.
    Key,
    /// A selection.
    Predicate,
    /// A transform or a convolution.
    Fft,
    /// The reduction of a texture.
    Texture(Texel),
    /// The histogram of a texture.
    TexelMap(Texel),
    /// A pyramid.
    Pyramid(Texel),
}

/// A custom operator in the form that vkprim's C interface loads.
///
/// A Rust program needs none of this to export a plan with an operator: it compiles that in its build
/// script as always, and uses it in [`Exporter::capture`](crate::Exporter::capture).
pub struct CompiledOperator {
    name: String,
    file: OperatorFile,
}

impl CompiledOperator {
    /// Compiles the GLSL at `path`. Its includes are sought beside it, and then in `include_dirs`.
    pub fn new(
        name: &str,
        kind: OperatorKind,
        path: &Path,
        include_dirs: &[PathBuf],
    ) -> Result<Self> {
        check_export_name(name)?;
        let folder = with_glsl().map_err(|error| {
            Error::Unsupported(format!("cannot write to the folder for temporary files: {error}"))
        })?;
        let operators =
            Operators::new().out_dir(folder.path()).include_dir(folder.path().join("glsl/include"));
        let operators = include_dirs.iter().fold(operators, Operators::include_dir);
        let operators = match kind {
            OperatorKind::Buffer => operators.buffer(name, path),
            OperatorKind::Ordering => operators.ordering(name, path),
            OperatorKind::Key => operators.key(name, path),
            OperatorKind::Predicate => operators.predicate(name, path),
            OperatorKind::Fft => operators.fft(name, path),
            OperatorKind::Texture(texel) => operators.texture(name, path, texel),
            OperatorKind::TexelMap(texel) => operators.texel_map(name, path, texel),
            OperatorKind::Pyramid(texel) => operators.pyramid(name, path, texel),
        };
        let file =
            operators.into_file().map_err(|error| Error::InvalidArgument(error.to_string()))?;
        Ok(Self { name: name.to_owned(), file })
    }

    /// `NAME.vkop`, and `NAME.h` with the same bytes as the array `NAME_operator`, and with the
    /// operator's types. Only this version of vkprim loads them.
    pub fn export(&self) -> Export {
        let (name, bytes) = (&self.name, &self.file.bytes);
        let line =
            |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte},"))) + "\n";
        let header = format!(
            "// {name}: an operator that vkprim {} compiled. Do not edit it.\n\
             //\n\
             // Give it to the C interface of the same version, by vkprim_custom_load.\n\
             #ifndef VKPRIM_OPERATOR_{name}_H\n#define VKPRIM_OPERATOR_{name}_H\n\n#include <stdint.h>\n{}\n\
             static const uint8_t {name}_operator[] = {{\n{}}};\n\n#endif\n",
            env!("CARGO_PKG_VERSION"),
            self.c_types(name),
            String::from_iter(bytes.chunks(BYTES_PER_LINE).map(line)),
        );
        let files = vec![
            (format!("{name}.h"), header.into_bytes()),
            (format!("{name}.vkop"), bytes.clone()),
        ];
        Export::new(files, Vec::new())
    }

    /// For the command line, which has no Rust types for it.
    #[doc(hidden)]
    pub fn load(&self) -> Result<&'static LoadedOperator> {
        LoadedOperator::new(&self.file.bytes)
    }

    pub(crate) fn c_types(&self, prefix: &str) -> String {
        c_types::declarations(prefix, &self.file.types)
    }
}

impl std::fmt::Debug for CompiledOperator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "CompiledOperator({})", self.name)
    }
}

/// A folder to compile in, which has vkprim's GLSL.
fn with_glsl() -> io::Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, text) in GLSL {
        let path = folder.path().join("glsl").join(name);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    Ok(folder)
}
