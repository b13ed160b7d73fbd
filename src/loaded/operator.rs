//! A loaded operator, and how it passes for one that was compiled in.

use std::sync::{Mutex, PoisonError};

use super::file::{File, Type, checked_fields};
use crate::device::{Bytes, Device, Error, Result, Shader, ensure};
use crate::fft::{LoadedEnd, Real};
use crate::record::{AllParams, Module, OperatorInputs};
use crate::tile::{LoadedKernels, Operator};

/// Room for the parameters of any operator.
pub type LoadedParams = AllParams;

/// A custom operator, as `vkprim export operator` writes it.
pub struct LoadedOperator {
    fields: &'static [u8],
    file: File,
}

impl LoadedOperator {
    /// Reads an operator. Pipelines are found by their code for as long as a device lives, so one
    /// copy of each different operator is kept until the program ends.
    pub fn new(bytes: &[u8]) -> Result<&'static Self> {
        static KEPT: Mutex<Vec<&LoadedOperator>> = Mutex::new(Vec::new());
        let fields = checked_fields(bytes)?;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = kept.iter().find(|known| known.fields == fields) {
            return Ok(known);
        }
        let fields = &*fields.to_vec().leak();
        let operator = &*Box::leak(Box::new(Self { fields, file: File::read(fields)? }));
        kept.push(operator);
        Ok(operator)
    }

    /// The operator, which must be of this `kind`. The caller chooses the types that the kind has
    /// in Rust, with `u8` for those of its elements and `()` for its parameters.
    pub fn typed<I, R, P>(&'static self, kind: &str) -> Result<Operator<I, R, P>> {
        let File { name, kind: its_kind, .. } = self.file;
        ensure!(
            its_kind == kind,
            InvalidArgument,
            "operator {name} is of the kind {its_kind}, and this operation takes the kind {kind}"
        );
        Ok(Operator::loaded(name, self))
    }

    /// The operator of a transform that takes and gives so many reals for each point, one or two.
    pub fn for_fft<T: Real>(
        &'static self,
        reals: [usize; 2],
    ) -> Result<Operator<LoadedEnd, LoadedEnd, LoadedParams>> {
        let operator = self.typed("fft")?;
        let numbers = if size_of::<T>() == 8 { ["double", "dvec2"] } else { ["float", "vec2"] };
        for (name, reals) in ["Loaded", "Stored"].into_iter().zip(reals) {
            let wanted = numbers[usize::from(reals == 2)];
            let found = self.glsl_of(name).unwrap_or(wanted);
            ensure!(
                found == wanted,
                InvalidArgument,
                "{name} is {found} in operator {}, and this transform needs {wanted}",
                self.file.name
            );
        }
        Ok(operator)
    }

    /// The size of the type with this name, such as `Element`, or 0 if the operator has none.
    pub fn bytes_of(&self, name: &str) -> u64 {
        self.type_named(name).map_or(0, |found| found.bytes.into())
    }

    /// How the operator spells that type, such as `vec4`.
    pub fn glsl_of(&self, name: &str) -> Option<&'static str> {
        self.type_named(name).map(|found| found.glsl)
    }

    /// The Rust name of the keys that it computes.
    pub fn computed_key(&self) -> Option<&'static str> {
        self.glsl_of("ComputedKey")
    }

    /// What `given` takes, from the bytes of the operator's `Params` and its two extra buffers.
    pub fn inputs(&self, params: &[u8], extras: [Option<Bytes>; 2]) -> Result<OperatorInputs> {
        let extras = [self.extra("Extra", extras[0])?, self.extra("SecondExtra", extras[1])?];
        Ok(OperatorInputs::untyped(self.params(params)?, extras))
    }

    /// What an FFT's `with` takes.
    pub fn params(&self, bytes: &[u8]) -> Result<LoadedParams> {
        let (wanted, mut params): (_, AllParams) =
            (self.bytes_of("Params"), bytemuck::Zeroable::zeroed());
        ensure!(
            bytes.len() as u64 == wanted && bytes.len() <= size_of::<AllParams>(),
            InvalidArgument,
            "the Params of operator {} take {wanted} bytes, but {} were given",
            self.file.name,
            bytes.len()
        );
        bytemuck::bytes_of_mut(&mut params)[..bytes.len()].copy_from_slice(bytes);
        Ok(params)
    }

    /// The slice for the operator's type with this name, and the size of that.
    pub fn extra(&self, name: &str, slice: Option<Bytes>) -> Result<Option<(Bytes, u64)>> {
        let (operator, bytes) = (self.file.name, self.bytes_of(name));
        match (slice, bytes) {
            (None, 0) => Ok(None),
            (Some(slice), 1..) if slice.len() >= bytes => Ok(Some((slice, bytes))),
            (_, 0) => Err(Error::InvalidArgument(format!(
                "operator {operator} defines no {name}, so it takes no slice for that"
            ))),
            _ => Err(Error::InvalidArgument(format!(
                "operator {operator} reads {name}, so it needs a slice with at least one"
            ))),
        }
    }

    fn type_named(&self, name: &str) -> Option<&Type> {
        self.file.types.iter().find(|found| found.name == name)
    }
}

impl LoadedKernels for LoadedOperator {
    fn lookup(&self, device: &Device, kernel: &str) -> Option<Result<Shader<()>>> {
        let kernel = self.file.kernels.iter().find(|found| found.name == kernel)?;
        let forms = [kernel.forms.first(), kernel.forms.last()];
        Some(Module::shader(device, (kernel.name, kernel.push_size as usize), (self, forms), &[]))
    }

    fn element_bytes(&self) -> [usize; 2] {
        let first_of = |names: &[&str]| {
            let found = names.iter().find_map(|name| self.type_named(name));
            found.map_or(0, |found| found.bytes as usize)
        };
        [first_of(&["Element", "Key", "Input"]), first_of(&["Result", "Output"])]
    }

    fn ends(&self) -> [bool; 2] {
        ["Loaded", "Stored"].map(|name| self.type_named(name).is_some())
    }
}

impl std::fmt::Debug for LoadedOperator {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "LoadedOperator({})", self.file.name)
    }
}
