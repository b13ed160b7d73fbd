//! A pipeline with the type of its arguments.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::device::{Device, Forms, MAX_BUFFERS, Result, Shader};

/// A compute pipeline, ready to [dispatch](crate::Recorder::dispatch) with arguments `A`.
pub struct Kernel<A> {
    pub(crate) forms: Arc<Forms>,
    args: PhantomData<fn(A)>,
}

impl<A> Kernel<A> {
    /// Compiles `shader` for `device`, unless a pipeline with the same code and constants is alive.
    ///
    /// # Safety
    /// The SPIR-V is valid for the device and its enabled features, has the interface that
    /// `shader` describes, and for all arguments and grids that it is dispatched with, stays within
    /// its bindings and ends. Indirect grids are within the device's limits.
    pub unsafe fn new(device: &Device, shader: Shader<A>) -> Result<Self> {
        shader.code.check(MAX_BUFFERS)?;
        let plain = device.pipeline(shader.code, false)?;
        Ok(Self {
            forms: Forms { plain, strided: None, addressed: None }.into(),
            args: PhantomData,
        })
    }

    /// For the library's own shaders. Those with floats keep infinities, NaN and the sign of zero,
    /// where the device lets them ask.
    pub(crate) fn build(device: &Device, shader: Shader<A>) -> Result<Self> {
        Self::build_in(device, shader, false)
    }

    /// For a shader that many operations use alike. It is compiled once, and kept until the last
    /// clone of `device` is dropped, so it must have only a few forms.
    pub(crate) fn shared(device: &Device, shader: Shader<A>) -> Result<Self> {
        Self::build_in(device, shader, true)
    }

    fn build_in(device: &Device, mut shader: Shader<A>, keep: bool) -> Result<Self> {
        shader.code.float_controls = device.core.float_controls;
        Ok(Self { forms: device.forms(shader.code, keep)?.into(), args: PhantomData })
    }
}

impl<A> Clone for Kernel<A> {
    fn clone(&self) -> Self {
        Self { forms: self.forms.clone(), args: PhantomData }
    }
}

impl<A> std::fmt::Debug for Kernel<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Kernel({})", self.forms.plain.code.name)
    }
}
