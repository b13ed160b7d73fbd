//! Rewrites a compute shader so that it counts its own memory traffic.

mod access;
mod definitions;
mod emit;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, anyhow, ensure};
use rspirv::binary::Assemble;

use access::Resources;
use emit::Emitter;

/// Traffic is counted for the bindings of set 0 below this number.
pub const BINDINGS: u32 = vkprim::testing::COUNTER_BINDING;
/// Each binding has one counter for each [`Counter`].
pub const COUNTERS_PER_BINDING: u32 = 4;

/// What a counter counts. Counters are 32 bits wide and wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// 32-bit words read from a buffer (a narrower read counts as one), or texels from an image.
    Loaded = 0,
    /// The same for writes.
    Stored = 1,
    /// Atomic operations, atomic loads and stores among them. They count as nothing else.
    Atomics = 2,
    /// Accesses of any kind at an index past the end of the buffer's runtime array.
    OutOfRange = 3,
}

impl Counter {
    /// Where this counter of `binding` lies, counting from the shader's first counter.
    pub const fn index(self, binding: u32) -> u32 {
        COUNTERS_PER_BINDING * binding + self as u32
    }
}

/// Returns `spirv` with each access to a storage buffer or image counted in a new `uint[]` storage
/// buffer at set 0, `counter_binding`. The counters start at element `first_counter`, and
/// [`Counter::index`] gives their order.
///
/// No control flow is added, so barriers and subgroup operations behave as before. The module must
/// be SPIR-V 1.3 to 1.5, with functions that take buffers or images inlined (as `spirv-opt -O`
/// does). An access that cannot be attributed to a binding is an error, never left uncounted.
pub fn instrument(spirv: &[u32], counter_binding: u32, first_counter: u32) -> Result<Vec<u32>> {
    let mut module =
        rspirv::dr::load_words(spirv).map_err(|error| anyhow!("invalid SPIR-V: {error}"))?;
    (first_counter.checked_add(BINDINGS * COUNTERS_PER_BINDING))
        .with_context(|| format!("counters from {first_counter} on do not fit 32-bit indices"))?;
    let resources = Resources::trace(&module)?;
    ensure!(
        !resources.uses_binding(counter_binding),
        "the shader already uses binding {counter_binding}; give the counters a free one"
    );

    let mut functions = std::mem::take(&mut module.functions);
    let mut emitter = Emitter::new(module, counter_binding, first_counter)?;
    for block in functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for instruction in std::mem::take(&mut block.instructions) {
            let accesses = resources.accesses(&instruction).with_context(|| {
                format!("cannot count the traffic of an Op{}", instruction.class.opname)
            })?;
            for access in accesses {
                block.instructions.extend(emitter.count(&access));
            }
            block.instructions.push(instruction);
        }
    }
    let mut module = emitter.finish();
    module.functions = functions;
    Ok(module.assemble())
}
