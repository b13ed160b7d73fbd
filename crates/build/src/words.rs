//! Walks SPIR-V without parsing it, which is slow in a build script: Cargo does not optimise those.

pub(crate) const HEADER_WORDS: usize = 5;

pub(crate) fn of(spirv: &[u8]) -> Vec<u32> {
    spirv.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect()
}

/// None is empty: a first word has the instruction's length above its opcode.
pub(crate) fn instructions(words: &[u32]) -> impl Iterator<Item = &[u32]> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let instruction;
        (instruction, rest) = rest.split_at_checked((*rest.first()? as usize >> 16).max(1))?;
        Some(instruction)
    })
}
