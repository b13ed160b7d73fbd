//! SPIR-V at about a third of its size, as programs hold it. vkprim's `record/spirv.rs` unpacks it.
//!
//! Every number is a LEB128, and the header's words come first. An instruction's first word, which
//! has its opcode and length, is its kind. Kinds are numbered as they appear, and the first of each
//! is followed by that word. Each operand is the difference from the same one in the last
//! instruction of its kind. Those are small: types repeat, and ids rise slowly.

use std::collections::HashMap;

use crate::words::{HEADER_WORDS, instructions};

pub(crate) fn packed(words: &[u32]) -> Vec<u8> {
    let (mut bytes, mut kinds) = (Vec::new(), HashMap::new());
    words.iter().take(HEADER_WORDS).for_each(|&word| push(&mut bytes, word));
    for instruction in instructions(words) {
        let (first, operands, known) = (instruction[0], &instruction[1..], kinds.len());
        let (kind, last) = kinds.entry(first).or_insert_with(|| (known, vec![0; operands.len()]));
        push(&mut bytes, *kind as u32);
        if *kind == known {
            push(&mut bytes, first);
        }
        for (last, &operand) in last.iter_mut().zip(operands) {
            let difference = operand.wrapping_sub(std::mem::replace(last, operand)) as i32;
            // The sign goes to the lowest bit.
            push(&mut bytes, ((difference << 1) ^ (difference >> 31)) as u32);
        }
    }
    bytes
}

fn push(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
