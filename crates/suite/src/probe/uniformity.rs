//! Finds push-constant arrays that are indexed per invocation.
//!
//! Vulkan forbids that, and AMD drivers give every lane the first lane's element. Software drivers
//! and the validation layer let it pass.

use std::collections::{HashMap, HashSet};

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Op, StorageClass};
use vkprim::testing::KernelView;

const PER_INVOCATION: [BuiltIn; 5] = [
    BuiltIn::LocalInvocationId,
    BuiltIn::LocalInvocationIndex,
    BuiltIn::GlobalInvocationId,
    BuiltIn::SubgroupId,
    BuiltIn::SubgroupLocalInvocationId,
];

/// Fails if an index into push constants is computed from an invocation's id. It follows values,
/// not the branches that choose between them.
pub fn check_push_indices(kernel: &KernelView) -> Result<(), String> {
    let name = kernel.name;
    let module =
        rspirv::dr::load_words(kernel.spirv).map_err(|error| format!("{name}: {error}"))?;
    let code = || module.functions.iter().flat_map(|function| function.all_inst_iter());
    let is_chain =
        |i: &&Instruction| matches!(i.class.opcode, Op::AccessChain | Op::InBoundsAccessChain);
    let bases: HashMap<u32, u32> =
        code().filter(is_chain).filter_map(|i| Some((i.result_id?, ids(i).next()?))).collect();
    let variable = |pointer| {
        std::iter::successors(Some(pointer), |p| bases.get(p).copied()).last().unwrap_or(pointer)
    };

    let is_id = |note: &&Instruction| {
        PER_INVOCATION.iter().any(|&b| note.operands.contains(&Operand::BuiltIn(b)))
    };
    let mut varying: HashSet<u32> = module.annotations.iter().filter(is_id).flat_map(ids).collect();
    let mut known = 0;
    while std::mem::replace(&mut known, varying.len()) < varying.len() {
        for instruction in code() {
            if ids(instruction).any(|id| varying.contains(&id)) {
                let stored =
                    ids(instruction).next().filter(|_| instruction.class.opcode == Op::Store);
                varying.extend(instruction.result_id.or(stored.map(variable)));
            }
        }
    }

    let push = Operand::StorageClass(StorageClass::PushConstant);
    let blocks = module.types_global_values.iter().filter(|i| i.operands.first() == Some(&push));
    let blocks: Vec<u32> = blocks.filter_map(|block| block.result_id).collect();
    if bases
        .keys()
        .any(|&pointer| varying.contains(&pointer) && blocks.contains(&variable(pointer)))
    {
        return Err(format!(
            "{name} indexes its push constants by a value that differs between invocations"
        ));
    }
    Ok(())
}

fn ids(instruction: &Instruction) -> impl Iterator<Item = u32> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}
