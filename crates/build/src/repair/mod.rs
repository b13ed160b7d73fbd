//! Makes up for faults of the compilers that distributions ship. Each step leaves the output of a
//! compiler without the fault as valid as it was, so none asks for a version.

mod precise;
mod shared_layout;

use std::collections::BTreeMap;

pub(crate) use precise::hide_unroll_hints;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::reflect::Interface;

/// Raise it when a step or the packed form changes, so that no module comes from an older cache.
pub(crate) const REVISION: u32 = 1;
/// The bytes of a module's header that name its compiler, which drivers choose workarounds by.
const GENERATOR: std::ops::Range<usize> = 8..12;

/// The module to ship for the optimiser's `spirv`.
pub(crate) fn repaired(spirv: &[u8], interface: &Interface) -> Result<Vec<u8>, String> {
    let mut module = dr::load_bytes(spirv).map_err(|e| e.to_string())?;
    precise::restore_unroll_hints(&mut module);
    shared_layout::remove(&mut module)?;
    mark_aliased_views(&mut module, interface);
    let mut bytes: Vec<u8> = module.assemble().into_iter().flat_map(u32::to_ne_bytes).collect();
    bytes[GENERATOR].copy_from_slice(&spirv[GENERATOR]);
    Ok(bytes)
}

/// Blocks that share a binding are the same memory. SPIR-V lets a driver reorder their accesses
/// unless they are `Aliased`, which GLSL has no way to say.
fn mark_aliased_views(module: &mut Module, interface: &Interface) {
    use Operand::{IdRef, LiteralBit32};
    let mut views = BTreeMap::<u32, Vec<u32>>::new();
    for annotation in &module.annotations {
        if let [IdRef(variable), Operand::Decoration(Decoration::Binding), LiteralBit32(index)] =
            annotation.operands[..]
        {
            views.entry(index).or_default().push(variable);
        }
    }
    let written = interface.bindings.iter().filter(|binding| binding.writes);
    let shared = written.filter_map(|b| views.get(&b.index)).filter(|views| views.len() > 1);
    for &variable in shared.flatten() {
        let decorated = |with| vec![IdRef(variable), Operand::Decoration(with)];
        if module.annotations.iter().all(|i| i.operands != decorated(Decoration::Restrict)) {
            let aliased = decorated(Decoration::Aliased);
            module.annotations.push(Instruction::new(Op::Decorate, None, None, aliased));
        }
    }
}
