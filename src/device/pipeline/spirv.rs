//! A shader's SPIR-V, as it was given or as the build packed it.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

pub(super) const MAGIC: u32 = 0x0723_0203;
pub(super) const HEADER_WORDS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Spirv {
    Words(Cow<'static, [u32]>),
    /// In the form that `vkprim-build`'s `pack.rs` describes. Unpacking takes longer than all the
    /// rest of finding a pipeline, so it waits until a driver needs the words.
    Packed(&'static [u8]),
}

impl Spirv {
    pub fn words(&self) -> Cow<'_, [u32]> {
        match self {
            Self::Words(words) => Cow::Borrowed(words),
            Self::Packed(bytes) => unpack(bytes).into(),
        }
    }

    /// The build has checked what it packed.
    pub fn has_header(&self) -> bool {
        match self {
            Self::Words(words) => words.len() > HEADER_WORDS && words[0] == MAGIC,
            Self::Packed(_) => true,
        }
    }
}

/// Leaves out the contents, which are long: a kernel's name and this length all but settle them.
impl Hash for Spirv {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(match self {
            Self::Words(words) => words.len(),
            Self::Packed(bytes) => bytes.len(),
        });
    }
}

/// The instructions after a module's header: each one's opcode, its operands, and all its words.
pub(crate) fn instructions(spirv: &[u32]) -> impl Iterator<Item = (u32, &[u32], &[u32])> {
    let mut rest = spirv.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        let whole;
        (whole, rest) = rest.split_at(((first >> 16) as usize).clamp(1, rest.len()));
        Some((first & 0xFFFF, &whole[1..], whole))
    })
}

fn unpack(packed: &[u8]) -> Vec<u32> {
    let mut numbers = packed
        .split_inclusive(|byte| byte & 0x80 == 0)
        .map(|leb128| leb128.iter().rev().fold(0, |high, byte| high << 7 | u32::from(byte & 0x7F)));
    let mut words = Vec::with_capacity(packed.len());
    words.extend(numbers.by_ref().take(HEADER_WORDS));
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

/// Whether a kernel can tell the workgroups of a folded grid apart. One that reads its place and
/// not the grid's size would do the first row's work again and again, and leave the rest.
pub(super) fn can_be_folded(spirv: &[u32]) -> bool {
    const DECORATE: u32 = 71;
    const BUILT_IN: u32 = 11;
    const NUM_WORKGROUPS: u32 = 24;
    const WORKGROUP_ID: u32 = 26;
    const GLOBAL_INVOCATION_ID: u32 = 28;
    let reads = |built_in| {
        instructions(spirv).any(|(opcode, operands, _)| {
            opcode == DECORATE && operands.get(1..) == Some(&[BUILT_IN, built_in])
        })
    };
    reads(NUM_WORKGROUPS) || !(reads(WORKGROUP_ID) || reads(GLOBAL_INVOCATION_ID))
}
