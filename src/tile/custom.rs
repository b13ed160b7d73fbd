//! Operators that users write in GLSL, as `vkprim-build` hands them over.

use std::marker::PhantomData;

use bytemuck::Pod;

use crate::device::{Code, Device, Error, Result, Shader, ensure};

/// The words of parameters in a custom kernel's push constants.
pub(crate) type Params = [u32; 16];

/// Gives the operator's form of the vkprim kernel with this name.
type Lookup = fn(&Device, &str) -> Option<Result<Shader<()>>>;

/// A custom operator, compiled by `vkprim_build::Operators`.
///
/// It takes `I` (a buffer's element, or a [`Texture`](crate::Texture)) to results `R`, with
/// parameters `P`. `docs/custom-operators.md` shows how to write one.
pub struct Operator<I, R, P = ()> {
    pub(crate) kernels: CustomKernels,
    types: PhantomData<fn(I, P) -> R>,
}

impl<I, R, P> Operator<I, R, P> {
    /// For generated code.
    #[doc(hidden)]
    pub const fn generated(name: &'static str, lookup: Lookup) -> Self {
        Self { kernels: CustomKernels { name, lookup }, types: PhantomData }
    }
}

impl<I, R, P> Clone for Operator<I, R, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, R, P> Copy for Operator<I, R, P> {}

impl<I, R, P> std::fmt::Debug for Operator<I, R, P> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Operator({})", self.kernels.name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CustomKernels {
    name: &'static str,
    lookup: Lookup,
}

impl CustomKernels {
    /// The operator's form of `builtin`. Both come from one source, so they share their arguments
    /// and the ids of their constants.
    pub fn replace<A>(
        custom: Option<Self>,
        device: &Device,
        builtin: Shader<A>,
    ) -> Result<Shader<A>> {
        Self::replace_by(custom, device, builtin.code.name, builtin)
    }

    /// The same where the operator has several forms of `builtin`, and `kernel` names one.
    pub fn replace_by<A>(
        custom: Option<Self>,
        device: &Device,
        kernel: &str,
        builtin: Shader<A>,
    ) -> Result<Shader<A>> {
        Self::replace_untyped(custom, device, kernel, builtin.retyped()).map(Shader::retyped)
    }

    fn replace_untyped(
        custom: Option<Self>,
        device: &Device,
        kernel: &str,
        builtin: Shader<()>,
    ) -> Result<Shader<()>> {
        let Some(Self { name, lookup }) = custom else { return Ok(builtin) };
        let shader = lookup(device, kernel).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "operator {name} has no kernel {kernel}: it was compiled for another operation"
            ))
        })??;
        let Code { constants, in_place, volatile, .. } = builtin.code;
        let shader = Shader::from_code(Code { in_place, volatile, ..shader.code });
        Ok(constants.into_iter().fold(shader, |shader, (id, bits)| shader.constant(id, bits)))
    }
}

pub(crate) fn params_of<P: Pod>(params: &P) -> Result<Params> {
    let mut words = Params::default();
    let (given, room) = (size_of::<P>(), size_of::<Params>());
    ensure!(given <= room, InvalidArgument, "parameters take {given} bytes; {room} is the most");
    bytemuck::bytes_of_mut(&mut words)[..given].copy_from_slice(bytemuck::bytes_of(params));
    Ok(words)
}
