//! A compiled variant of a kernel, as `vkprim-build` writes it down.

use std::fmt::Debug;

use super::shader::{Code, SPIRV_HEADER_WORDS};
use crate::{Binding, Device, Error, Result, Shader};

/// For generated code. It is plain data, so a program links only the modules that it names.
pub struct Module {
    /// The SPIR-V, in the form that `vkprim-build`'s `pack.rs` describes.
    pub packed: &'static [u8],
    /// Those that the code uses.
    pub bindings: &'static [Binding],
    /// As [`Shader::full_subgroups`].
    pub full_subgroups: bool,
}

impl Module {
    /// The shader of `variant`, whose `forms` are for native and for emulated subgroups.
    pub fn shader<A>(
        device: &Device,
        (name, push_size): (&'static str, usize),
        (variant, forms): (&dyn Debug, [Option<&Self>; 2]),
        constants: &[(u32, u32)],
    ) -> Result<Shader<A>> {
        let Some(module) = forms[usize::from(device.limits().emulated_subgroups)] else {
            return Err(not_compiled(name, variant));
        };
        Ok(Shader::from_code(module.code(name, push_size as u32, constants)))
    }

    /// The SPIR-V.
    pub fn words(&self) -> Vec<u32> {
        let mut numbers = self.packed.split_inclusive(|byte| byte & 0x80 == 0).map(|leb128| {
            leb128.iter().rev().fold(0, |high, byte| high << 7 | u32::from(byte & 0x7F))
        });
        let mut words = Vec::with_capacity(self.packed.len());
        words.extend(numbers.by_ref().take(SPIRV_HEADER_WORDS));
        // The last instruction of each kind.
        let mut kinds = Vec::<Vec<u32>>::new();
        while let Some(kind) = numbers.next() {
            if kind as usize == kinds.len() {
                let mut zeroed = Vec::from_iter(numbers.next());
                zeroed.resize(zeroed.first().map_or(0, |first| first >> 16) as usize, 0);
                kinds.push(zeroed);
            }
            let Some(instruction) = kinds.get_mut(kind as usize) else { break };
            for (operand, number) in instruction.iter_mut().skip(1).zip(&mut numbers) {
                // The sign is in the lowest bit.
                *operand = operand.wrapping_add((number >> 1) ^ (number & 1).wrapping_neg());
            }
            words.extend_from_slice(instruction);
        }
        words
    }

    fn code(&self, name: &'static str, push_size: u32, constants: &[(u32, u32)]) -> Code {
        Code {
            bindings: self.bindings.to_vec(),
            push_size,
            constants: constants.to_vec(),
            full_subgroups: self.full_subgroups,
            ..Shader::<()>::new(name, self.words()).code
        }
    }
}

impl Debug for Module {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Module({} bytes)", self.packed.len())
    }
}

fn not_compiled(name: &str, variant: &dyn Debug) -> Error {
    Error::InvalidArgument(format!("kernel {name} was not compiled as {variant:?}"))
}
