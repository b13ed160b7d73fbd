//! Operators that users write in GLSL, as `vkprim-build` hands them over.

use std::marker::PhantomData;

use crate::device::{Code, Device, Error, Result, Shader};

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
        Self { kernels: CustomKernels { name, lookup, loaded: None }, types: PhantomData }
    }

    pub(crate) fn loaded(name: &'static str, loaded: &'static dyn LoadedKernels) -> Self {
        let kernels = CustomKernels { name, lookup: |_, _| None, loaded: Some(loaded) };
        Self { kernels, types: PhantomData }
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

/// An operator that is read at run time, from what `vkprim export operator` wrote. No Rust type has
/// the size of its elements, so its slices are of `u8`.
pub(crate) trait LoadedKernels: std::fmt::Debug + Sync + std::panic::RefUnwindSafe {
    /// As [`Lookup`].
    fn lookup(&self, device: &Device, kernel: &str) -> Option<Result<Shader<()>>>;
    /// The bytes of what it takes, and of what it gives.
    fn element_bytes(&self) -> [usize; 2];
    /// Whether it has an FFT's load, and its store.
    fn ends(&self) -> [bool; 2];
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct CustomKernels {
    name: &'static str,
    lookup: Lookup,
    pub loaded: Option<&'static dyn LoadedKernels>,
}

impl CustomKernels {
    /// The bytes of an element that is taken and of one that is given: those of `I` and `R`, unless
    /// the operator is [loaded](LoadedKernels).
    pub fn element_bytes<I, R>(custom: Option<Self>) -> [usize; 2] {
        let loaded = custom.and_then(|custom| custom.loaded);
        loaded.map_or([size_of::<I>(), size_of::<R>()], |loaded| loaded.element_bytes())
    }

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

    pub fn has(self, device: &Device, kernel: &str) -> bool {
        self.find(device, kernel).is_some()
    }

    fn find(self, device: &Device, kernel: &str) -> Option<Result<Shader<()>>> {
        self.loaded.map_or_else(|| (self.lookup)(device, kernel), |it| it.lookup(device, kernel))
    }

    fn replace_untyped(
        custom: Option<Self>,
        device: &Device,
        kernel: &str,
        builtin: Shader<()>,
    ) -> Result<Shader<()>> {
        let Some(custom @ Self { name, .. }) = custom else { return Ok(builtin) };
        let shader = custom.find(device, kernel).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "operator {name} has no kernel {kernel}: it was compiled for another operation"
            ))
        })??;
        let Code { constants, in_place, volatile, .. } = builtin.code;
        let shader = Shader::from_code(Code { in_place, volatile, ..shader.code });
        Ok(constants.into_iter().fold(shader, |shader, (id, bits)| shader.constant(id, bits)))
    }
}

/// The methods by which an operation gives its custom operator more buffers. It takes the path from
/// `self` to the `OperatorInputs`.
macro_rules! extra_methods {
    ($($field:ident).+) => {
        /// The same, where its custom operator reads `extra` by `vkp_extra`. It shares the pipelines,
        /// and allocates nothing.
        #[must_use]
        pub fn using<Extra: bytemuck::Pod>(&self, extra: $crate::device::Slice<Extra>) -> Self
        where
            Self: Clone,
        {
            let mut this = self.clone();
            this.$($field).+ = self.$($field).+.using(0, extra);
            this
        }

        /// The same with all that a loaded operator takes.
        #[doc(hidden)]
        #[must_use]
        pub fn given(&self, inputs: $crate::record::OperatorInputs) -> Self
        where
            Self: Clone,
        {
            let mut this = self.clone();
            this.$($field).+ = inputs;
            this
        }

        /// As [`using`](Self::using), for `vkp_second_extra`.
        #[must_use]
        pub fn using_second<Extra: bytemuck::Pod>(&self, extra: $crate::device::Slice<Extra>) -> Self
        where
            Self: Clone,
        {
            let mut this = self.clone();
            this.$($field).+ = self.$($field).+.using(1, extra);
            this
        }
    };
}
pub(crate) use extra_methods;
