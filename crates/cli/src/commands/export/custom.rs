//! A custom operator in an exported plan, and the buffers and parameters that it adds.

use std::path::{Path, PathBuf};

use vkprim::loaded::{LoadedOperator, OperatorInputs};
use vkprim::{Bytes, Result};
use vkprim_export::{Capture, OperatorKind};

use super::options::{Type, count, invalid};

/// The id of the group that holds an operation's options for a GLSL file.
pub const GLSL: &str = "glsl";

#[derive(clap::Args)]
pub struct GlslOptions {
    /// A folder in which the GLSL's includes are sought
    #[arg(long, short = 'I', value_name = "DIR", requires = GLSL)]
    pub include: Vec<PathBuf>,
    /// The elements of the buffer `extra`, if the GLSL defines Extra
    #[arg(long, value_name = "N", value_parser = count(), requires = GLSL)]
    extra_len: Option<u64>,
    /// The elements of the buffer `second_extra`, if the GLSL defines SecondExtra
    #[arg(long, value_name = "N", value_parser = count(), requires = GLSL)]
    second_extra_len: Option<u64>,
}

/// A file to compile.
pub struct Glsl<'a> {
    pub kind: OperatorKind,
    pub path: &'a Path,
    pub options: &'a GlslOptions,
}

impl GlslOptions {
    pub fn of<'a>(&'a self, kind: OperatorKind, path: Option<&'a PathBuf>) -> Option<Glsl<'a>> {
        path.map(|path| Glsl { kind, path, options: self })
    }
}

/// The same once it is compiled.
#[derive(Clone, Copy)]
pub struct Custom<'a> {
    pub operator: &'static LoadedOperator,
    pub options: &'a GlslOptions,
}

impl Custom<'_> {
    /// A buffer of `len` of the operator's type with the name `ty`.
    pub fn buffer(self, plan: &mut Capture, name: &str, len: u64, ty: &str) -> Result<Bytes> {
        plan.bytes(name, len, self.operator.bytes_of(ty))
    }

    /// The type of the keys that it computes.
    pub fn key_type(self) -> Option<Type> {
        clap::ValueEnum::from_str(self.operator.computed_key()?, false).ok()
    }

    /// Adds its parameters and its extra buffers to the plan.
    pub fn inputs(self, plan: &mut Capture) -> Result<OperatorInputs> {
        let extras = self.extras(plan)?;
        self.operator.inputs(&self.params(plan)?, extras)
    }

    pub fn params(self, plan: &mut Capture) -> Result<Vec<u8>> {
        plan.params_bytes(self.operator.bytes_of("Params") as usize)
    }

    pub fn extras(self, plan: &mut Capture) -> Result<[Option<Bytes>; 2]> {
        let mut extra = |name: &str, ty, len| {
            let option = name.replace('_', "-");
            match (self.operator.bytes_of(ty), len) {
                (0, None) => Ok(None),
                (0, Some(_)) => {
                    Err(invalid(format!("the GLSL defines no {ty}; leave --{option}-len out")))
                }
                (_, None) => Err(invalid(format!("the GLSL defines {ty}; give --{option}-len"))),
                (_, Some(len)) => self.buffer(plan, name, len, ty).map(Some),
            }
        };
        let first = extra("extra", "Extra", self.options.extra_len)?;
        Ok([first, extra("second_extra", "SecondExtra", self.options.second_extra_len)?])
    }
}
