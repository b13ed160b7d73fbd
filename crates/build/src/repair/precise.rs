//! Keeps `precise` through the optimiser.
//!
//! When SPIRV-Tools unrolls a loop, some versions leave `NoContraction` off the copies, and then
//! they and the driver may fuse or regroup those operations. It unrolls only loops that ask for it.
//! So in a shader that says `precise` the request travels as a hint that the optimiser ignores,
//! and the driver does the unrolling.

use rspirv::dr::{Module, Operand};
use rspirv::spirv::LoopControl;

use crate::tokens;

/// `[[unroll]]` travels as `[[dependency_length(STAND_IN)]]`. No real loop has such a length.
const STAND_IN: u32 = 0x7FFF_FFF1;

/// The shader to optimise in place of `preprocessed`, if that says `precise`. It must be compiled
/// with no macros defined.
pub(crate) fn hide_unroll_hints(preprocessed: &str) -> Option<String> {
    let stand_in = format!("dependency_length({STAND_IN})");
    let mut tokens = tokens::split(preprocessed);
    if tokens.iter().all(|token| token.text != "precise") {
        return None;
    }
    let (mut in_attributes, mut previous) = (false, "");
    for token in &mut tokens {
        match (previous, token.text) {
            ("[", "[") => in_attributes = true,
            ("]", "]") => in_attributes = false,
            ("[" | ",", "unroll") if in_attributes => token.text = &stand_in,
            _ => {}
        }
        previous = token.text;
    }
    let version = preprocessed.lines().find(|line| line.trim_start().starts_with("#version"));
    Some(format!("{}\n{}", version.unwrap_or_default(), tokens::join(&tokens)))
}

pub(super) fn restore_unroll_hints(module: &mut Module) {
    for instruction in module.all_inst_iter_mut() {
        // An `OpLoopMerge`. The length is the first of its hints' parameters.
        if let [_, _, Operand::LoopControl(hints), Operand::LiteralBit32(STAND_IN), ..] =
            &mut instruction.operands[..]
            && hints.contains(LoopControl::DEPENDENCY_LENGTH)
        {
            hints.toggle(LoopControl::DEPENDENCY_LENGTH);
            hints.insert(LoopControl::UNROLL);
            instruction.operands.remove(3);
        }
    }
}
