//! Makes a kernel reach its storage buffers by their device addresses, which no binding limits.
//!
//! Each buffer's variable goes. Where the code starts a pointer from one, it now starts from the
//! address that the recorder has put in the table of `places.rs`. The indices stay as they are, so
//! a kernel that keeps within its bindings keeps within the same memory.

use super::editor::{Editor, Id, append, class, decoration, op};
use super::places::PlaceWord;

/// What the recorder aligns each address to: the most that any type in a buffer asks for.
pub(crate) const ADDRESS_ALIGNMENT: u64 = 16;

const CAPABILITY: u32 = 5347;
const ADDRESSING_MODEL: u32 = 5348;
const EXTENSION_NAME: &[u8; 32] = b"SPV_KHR_physical_storage_buffer\0";
// Memory operands.
const VOLATILE: u32 = 1;
const ALIGNED: u32 = 2;

/// The memory operands that a load or a store through some pointer needs.
type MemoryOperands = [u32; 2];

pub(super) fn by_address(spirv: &[u32]) -> Vec<u32> {
    let mut editor = Editor::new(spirv);
    // By id, for each pointer into a buffer.
    let mut pointers: Vec<Option<MemoryOperands>> = vec![None; editor.given_ids()];
    for (opcode, operands) in editor.functions() {
        let mut operands = operands.to_vec();
        match (opcode, &operands[..]) {
            (
                op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN | op::COPY_OBJECT,
                &[ty, id, base, ..],
            ) => {
                let mut flags = pointers[base as usize].map(|[flags, _]| flags);
                if let Some((binding, pointer, _)) = editor.storage_buffer(base) {
                    operands[2] = address_of(&mut editor, binding, pointer);
                    let is_volatile = editor.decoration(base, decoration::VOLATILE).is_some();
                    flags = Some(if is_volatile { ALIGNED | VOLATILE } else { ALIGNED });
                }
                pointers[id as usize] =
                    flags.map(|flags| [flags, alignment(&editor, editor.pointee(ty))]);
            }
            (op::LOAD, &[_, _, pointer, ..]) => align(&mut operands, 3, pointers[pointer as usize]),
            (op::STORE, &[pointer, _, ..]) => align(&mut operands, 2, pointers[pointer as usize]),
            (op::ARRAY_LENGTH, &[ty, id, variable, member]) => {
                let len = array_length(&mut editor, variable, member);
                editor.emit(op::COPY_OBJECT, &[ty, id, len]);
                continue;
            }
            _ => {}
        }
        editor.emit(opcode, &operands);
    }

    // Capabilities come first and extensions next, so both of ours go where those two meet.
    let mut is_declared = false;
    editor.finish(&mut |words, opcode, operands| {
        if opcode != op::CAPABILITY && !is_declared {
            let name = EXTENSION_NAME.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            append(words, op::CAPABILITY, &[CAPABILITY]);
            append(words, op::EXTENSION, &Vec::from_iter(name));
            is_declared = true;
        }
        match (opcode, operands) {
            (op::MEMORY_MODEL, &[_, model]) => append(words, opcode, &[ADDRESSING_MODEL, model]),
            (op::TYPE_POINTER, &[id, class::STORAGE_BUFFER, pointee]) => {
                append(words, opcode, &[id, class::PHYSICAL_STORAGE_BUFFER, pointee]);
            }
            (op::NAME | op::DECORATE, &[id, ..]) | (op::VARIABLE, &[_, id, ..])
                if editor.storage_buffer(id).is_some() => {}
            _ => append(words, opcode, operands),
        }
    })
}

/// Adds `ours` to the memory operands that an access may have from `mask_at` on. An alignment is the
/// first of those that follow the mask.
fn align(operands: &mut Vec<u32>, mask_at: usize, ours: Option<MemoryOperands>) {
    let Some([flags, alignment]) = ours else { return };
    operands.resize(operands.len().max(mask_at + 1), 0);
    if operands[mask_at] & ALIGNED == 0 {
        operands.insert(mask_at + 1, alignment);
    }
    operands[mask_at] |= flags;
}

/// As a vector of two words, which needs no 64-bit integers.
fn address_of(editor: &mut Editor, binding: u32, pointer: Id) -> Id {
    let words = [PlaceWord::AddressLow, PlaceWord::AddressHigh].map(|w| editor.place(binding, w));
    let pair = editor.shared_type(op::TYPE_VECTOR, &[editor.uint, 2]);
    let address = editor.compute(op::COMPOSITE_CONSTRUCT, pair, &words);
    editor.compute(op::BITCAST, pointer, &[address])
}

/// The test suite's bounds checks ask for it.
fn array_length(editor: &mut Editor, variable: Id, member: u32) -> Id {
    let (binding, _, block) = editor.storage_buffer(variable).unwrap_or_default();
    let array = editor.definition(block).1.get(member as usize).copied().unwrap_or(0);
    let before = editor.member_decoration(block, member, decoration::OFFSET).unwrap_or(0);
    let stride = editor.decoration(array, decoration::ARRAY_STRIDE).unwrap_or(1);
    let size = editor.place(binding, PlaceWord::Size);
    let bytes = editor.with_constant(op::SUBTRACT, size, before);
    editor.with_constant(op::DIVIDE, bytes, stride)
}

/// As std430 has it, up to what the address is sure to have.
fn alignment(editor: &Editor, ty: Id) -> u32 {
    let bytes = match editor.definition(ty) {
        (op::TYPE_INT | op::TYPE_FLOAT, &[bits, ..]) => bits / 8,
        (op::TYPE_VECTOR, &[item, count]) => alignment(editor, item) * count.next_power_of_two(),
        (op::TYPE_STRUCT, members) => {
            members.iter().map(|&member| alignment(editor, member)).max().unwrap_or(4)
        }
        (_, &[item, ..]) => alignment(editor, item),
        _ => 4,
    };
    bytes.min(ADDRESS_ALIGNMENT as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_keeps_its_own_memory_operands() {
        const MAKE_AVAILABLE: u32 = 8;
        for (own, expected) in [
            (&[][..], &[ALIGNED, 16][..]),
            (&[VOLATILE], &[VOLATILE | ALIGNED, 16]),
            (&[MAKE_AVAILABLE, 77], &[MAKE_AVAILABLE | ALIGNED, 16, 77]),
            (&[ALIGNED, 4], &[ALIGNED, 4]),
        ] {
            let mut operands = [&[5, 6], own].concat();
            align(&mut operands, 2, Some([ALIGNED, 16]));
            assert_eq!(operands[2..], *expected);
        }
    }
}
