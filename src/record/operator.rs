//! What a call gives to a custom operator: its parameters, and the two more buffers that it may read.
//!
//! The recorder hands them to whichever kernels of the call have the operator in them, so no
//! operation passes them on itself.

use bytemuck::Pod;

use crate::device::{Binding, Bytes, FIRST_EXTRA_BINDING, Operand, Result, Slice, ensure};

/// The parameters in a custom kernel's push constants. Larger ones are in a uniform buffer.
pub(crate) type Params = [u32; 16];
/// As `MAX_PARAMS_BYTES` in `vkprim-build`.
const MAX_PARAMS_WORDS: usize = 64;
pub(crate) type AllParams = [u32; MAX_PARAMS_WORDS];

/// Of each extra buffer: its type's name in GLSL, and the method that gives it.
const EXTRAS: [(&str, &str); 2] = [("Extra", "using"), ("SecondExtra", "using_second")];

/// The parameters and the extra buffers of one call.
#[derive(Clone, Copy, Debug)]
pub struct OperatorInputs {
    params: AllParams,
    /// Each with the bytes of its elements.
    extras: [Option<(Bytes, u64)>; 2],
}

impl Default for OperatorInputs {
    fn default() -> Self {
        Self { params: [0; MAX_PARAMS_WORDS], extras: [None; 2] }
    }
}

impl OperatorInputs {
    /// For a loaded operator.
    pub(crate) fn untyped(params: AllParams, extras: [Option<(Bytes, u64)>; 2]) -> Self {
        Self { params, extras }
    }

    pub(crate) fn with<P: Pod>(mut self, params: &P) -> Result<Self> {
        let (given, room) = (size_of::<P>(), 4 * MAX_PARAMS_WORDS);
        ensure!(
            given <= room,
            InvalidArgument,
            "parameters take {given} bytes; {room} is the most"
        );
        bytemuck::bytes_of_mut(&mut self.params)[..given]
            .copy_from_slice(bytemuck::bytes_of(params));
        Ok(self)
    }

    /// `which` is 0 for `Extra`, and 1 for `SecondExtra`.
    pub(crate) fn using<E: Pod>(mut self, which: usize, slice: Slice<E>) -> Self {
        self.extras[which] = Some((slice.bytes(), size_of::<E>() as u64));
        self
    }

    /// For a kernel's push constant `params`.
    pub(crate) fn pushed(&self) -> Params {
        std::array::from_fn(|word| self.params[word])
    }

    /// For its uniform buffer, if it has one.
    pub(super) fn all_params(&self) -> &[u8] {
        bytemuck::bytes_of(&self.params)
    }

    pub(crate) fn operands(&self) -> impl Iterator<Item = Operand> {
        let named = EXTRAS.into_iter().zip(self.extras);
        named.filter_map(|((name, _), extra)| Some(Operand::Read(name, extra?.0)))
    }

    /// If `binding` is that of an extra buffer: its slice, the offset of the push constant for its
    /// length, and that length.
    pub(super) fn extra_for(&self, binding: &Binding) -> Result<Option<(Bytes, u32, u32)>> {
        let (Some(which), Some((at, stride))) =
            (binding.index.checked_sub(FIRST_EXTRA_BINDING), binding.start)
        else {
            return Ok(None);
        };
        let (name, method) = EXTRAS[which as usize];
        let (slice, element_bytes) = self.extras[which as usize].unwrap_or_default();
        ensure!(
            !slice.is_empty(),
            InvalidArgument,
            "the operator reads {name}, so give `{method}` a slice with at least one element"
        );
        ensure!(
            element_bytes == stride.into(),
            InvalidArgument,
            "the operator's {name} has {stride} bytes, but `{method}` was given elements of {element_bytes}"
        );
        Ok(Some((slice, at + 4, (slice.len() / element_bytes) as u32)))
    }
}
