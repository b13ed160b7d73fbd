//! Asks a driver to keep infinities, NaN and the sign of zero.
//!
//! The request is valid only on a device that has the feature, so it is added to a module as its
//! pipeline is created.

use super::editor::append;
use super::editor::op::{CAPABILITY, DECORATE, EXTENSION, TYPE_FLOAT};
use super::spirv::{HEADER_WORDS, instructions};

// Opcodes.
const ENTRY_POINT: u32 = 15;
const EXECUTION_MODE: u32 = 16;
// Capabilities.
const CAN_PRESERVE: u32 = 4466;
const FLOAT_CONTROLS_2: u32 = 6029;
/// The execution mode `SignedZeroInfNanPreserve`.
const PRESERVE: u32 = 4461;
/// The decoration that `precise` becomes.
const NO_CONTRACTION: u32 = 42;
const EXTENSION_NAME: &[u8; 24] = b"SPV_KHR_float_controls\0\0";

/// `spirv` with `SignedZeroInfNanPreserve` for each of its float types whose width is among the
/// bits of `widths`.
pub(super) fn preserving(spirv: &[u32], widths: u32) -> Vec<u32> {
    let (mut asked, mut has_its_own_rules) = (Vec::new(), false);
    for (opcode, operands, _) in instructions(spirv) {
        match (opcode, operands) {
            (TYPE_FLOAT, &[_, width]) if width & widths != 0 => asked.push(width),
            // A custom operator may have said more, which this must not contradict.
            (CAPABILITY, [CAN_PRESERVE | FLOAT_CONTROLS_2]) => has_its_own_rules = true,
            _ => {}
        }
    }
    if asked.is_empty() || has_its_own_rules {
        return spirv.to_vec();
    }
    // Capabilities come first and extensions next, so both of ours go where those two meet.
    let mut words = spirv[..HEADER_WORDS].to_vec();
    let mut is_declared = false;
    for (opcode, operands, whole) in instructions(spirv) {
        if opcode != CAPABILITY && !is_declared {
            let name = EXTENSION_NAME.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            append(&mut words, CAPABILITY, &[CAN_PRESERVE]);
            append(&mut words, EXTENSION, &Vec::from_iter(name));
            is_declared = true;
        }
        words.extend(whole);
        if let (ENTRY_POINT, &[_, function, ..]) = (opcode, operands) {
            for &width in &asked {
                append(&mut words, EXECUTION_MODE, &[function, PRESERVE, width]);
            }
        }
    }
    words
}

/// `spirv` as if nothing in it were `precise`.
pub(super) fn without_precise(spirv: &[u32]) -> Vec<u32> {
    let kept = instructions(spirv)
        .filter(|&(opcode, operands, _)| {
            !matches!((opcode, operands), (DECORATE, [_, NO_CONTRACTION]))
        })
        .flat_map(|(_, _, whole)| whole);
    spirv.iter().take(HEADER_WORDS).chain(kept).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAIN: u32 = 7;

    fn module(float_widths: &[u32]) -> Vec<u32> {
        let mut words = vec![crate::device::pipeline::spirv::MAGIC, 0, 0, 99, 0];
        append(&mut words, CAPABILITY, &[1]);
        append(&mut words, ENTRY_POINT, &[5, MAIN, 0]);
        append(&mut words, DECORATE, &[NO_CONTRACTION, 19]);
        float_widths.iter().for_each(|&width| append(&mut words, TYPE_FLOAT, &[width, width]));
        words
    }

    #[test]
    fn only_widths_that_both_the_module_and_the_device_have_are_asked_for() {
        let modes = |in_module: &[u32], on_device| {
            let words = preserving(&module(in_module), on_device);
            let modes = instructions(&words).filter(|found| found.0 == EXECUTION_MODE);
            Vec::from_iter(modes.map(|(_, operands, _)| operands.to_vec()))
        };
        assert_eq!(modes(&[32, 64], 32 + 64), [[MAIN, PRESERVE, 32], [MAIN, PRESERVE, 64]]);
        assert_eq!(modes(&[16, 32, 64], 32), [[MAIN, PRESERVE, 32]]);
        assert_eq!(preserving(&module(&[]), 32 + 64), module(&[]));
        let once = preserving(&module(&[32]), 32);
        assert_eq!(preserving(&once, 32), once);
    }

    #[test]
    fn taking_precise_off_leaves_all_else() {
        let mut precise = module(&[32]);
        append(&mut precise, DECORATE, &[9, NO_CONTRACTION]);
        assert_eq!(without_precise(&precise), module(&[32]));
    }
}
