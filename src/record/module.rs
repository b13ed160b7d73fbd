//! A compiled variant of a kernel, as `vkprim-build` writes it down.

use std::fmt::Debug;

use crate::device::{Binding, Code, Device, Error, Result, Shader, Spirv};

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
        Spirv::Packed(self.packed).words().into_owned()
    }

    fn code(&self, name: &'static str, push_size: u32, constants: &[(u32, u32)]) -> Code {
        Code {
            bindings: self.bindings.to_vec(),
            push_size,
            constants: constants.to_vec(),
            full_subgroups: self.full_subgroups,
            ..Code::new(name, Spirv::Packed(self.packed))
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
