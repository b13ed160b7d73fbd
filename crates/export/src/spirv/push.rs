//! A kernel's push constants.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::{Module, id_at};

/// Some hosts round the size of a push-constant block up to this many words, and others do not.
const PUSH_UNIT_WORDS: usize = 4;

impl Module {
    /// Pads a push-constant block of `words`, so that every host reflects the size that this gives.
    pub fn pad_push_constants(&mut self, words: usize) -> usize {
        let Some(&(_, block)) = self.variables(StorageClass::PushConstant).first() else {
            return 0;
        };
        let padded = words.next_multiple_of(PUSH_UNIT_WORDS);
        if padded > words {
            let uint = self.uint_before_all();
            let mut globals = self.parsed.types_global_values.iter_mut();
            let Some(members) = globals.find(|it| it.result_id == Some(block)) else {
                return words;
            };
            let offset = vec![
                Operand::IdRef(block),
                Operand::LiteralBit32(members.operands.len() as u32),
                Operand::Decoration(Decoration::Offset),
                Operand::LiteralBit32(4 * (padded as u32 - 1)),
            ];
            members.operands.push(Operand::IdRef(uint));
            self.parsed.annotations.push(Instruction::new(Op::MemberDecorate, None, None, offset));
        }
        padded
    }

    /// False only if it is certain that the word at byte `offset` is never read.
    pub fn may_read_push_constant(&self, offset: u32) -> bool {
        self.variables(StorageClass::PushConstant).into_iter().any(|(variable, block)| {
            let reached = |user| self.reached_bytes(block, user).unwrap_or(0..u64::MAX);
            self.uses(variable).any(|user| reached(user).contains(&offset.into()))
        })
    }

    /// The member of `block` that an access chain leads into, or the element of that if it is an
    /// array with a constant index.
    fn reached_bytes(&self, block: Word, chain: &Instruction) -> Option<std::ops::Range<u64>> {
        let index = |level| self.constant(id_at(chain, level)?);
        let member = index(1).filter(|_| chain.class.opcode == Op::AccessChain)? as u32;
        let offset_of = |member| {
            let offset = Operand::Decoration(Decoration::Offset);
            self.decoration(&[Operand::IdRef(block), Operand::LiteralBit32(member), offset])
        };
        let (start, ty) = (offset_of(member)?, id_at(self.definition(block)?, member as usize)?);
        let stride =
            self.decoration(&[Operand::IdRef(ty), Operand::Decoration(Decoration::ArrayStride)]);
        Some(match stride.zip(index(2)) {
            Some((stride, element)) => start + element * stride..start + (element + 1) * stride,
            None => start..offset_of(member + 1).filter(|&next| next > start).unwrap_or(u64::MAX),
        })
    }

    /// The type `uint`, which is then the first global, so that any struct can hold it.
    fn uint_before_all(&mut self) -> Word {
        let operands = vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)];
        let globals = &mut self.parsed.types_global_values;
        let at =
            globals.iter().position(|it| it.class.opcode == Op::TypeInt && it.operands == operands);
        let id = at.and_then(|at| globals.remove(at).result_id).unwrap_or_else(|| self.new_id());
        let uint = Instruction::new(Op::TypeInt, None, Some(id), operands);
        self.parsed.types_global_values.insert(0, uint);
        id
    }
}
