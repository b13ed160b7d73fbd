//! Looks up the types, constants and decorations of a module's ids.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};

use crate::probe::literal;

pub(super) struct Definitions {
    instructions: HashMap<Word, Instruction>,
    /// Each decoration with its number, if it has one.
    decorations: HashMap<(Word, Decoration), Option<u32>>,
}

pub(super) fn id_operand(instruction: &Instruction, position: usize) -> Result<Word> {
    (instruction.operands.get(position).and_then(Operand::id_ref_any))
        .with_context(|| format!("an Op{} lacks operand {position}", instruction.class.opname))
}

impl Definitions {
    pub fn of(module: &Module) -> Self {
        let instructions = (module.all_inst_iter())
            .filter_map(|instruction| Some((instruction.result_id?, instruction.clone())))
            .collect();
        let decorations = (module.annotations.iter())
            .filter_map(|annotation| match &annotation.operands[..] {
                [Operand::IdRef(id), Operand::Decoration(decoration), rest @ ..] => {
                    Some(((*id, *decoration), literal(rest.first())))
                }
                _ => None,
            })
            .collect();
        Self { instructions, decorations }
    }

    pub fn ids(&self) -> impl Iterator<Item = Word> {
        self.instructions.keys().copied()
    }

    pub fn get(&self, id: Word) -> Result<&Instruction> {
        self.instructions.get(&id).with_context(|| format!("%{id} is not defined"))
    }

    pub fn op(&self, id: Word) -> Result<Op> {
        Ok(self.get(id)?.class.opcode)
    }

    pub fn is_decorated(&self, id: Word, decoration: Decoration) -> bool {
        self.decorations.contains_key(&(id, decoration))
    }

    pub fn set_and_binding(&self, variable: Word) -> Option<(u32, u32)> {
        let number = |decoration| *self.decorations.get(&(variable, decoration))?;
        number(Decoration::DescriptorSet).zip(number(Decoration::Binding))
    }

    pub fn type_of(&self, value: Word) -> Result<Word> {
        self.get(value)?.result_type.with_context(|| format!("%{value} has no type"))
    }

    /// The type that the value `pointer` points to.
    pub fn pointee(&self, pointer: Word) -> Result<Word> {
        id_operand(self.get(self.type_of(pointer)?)?, 1)
    }

    /// The innermost element type of an array type, and any other type itself.
    pub fn without_arrays(&self, ty: Word) -> Result<Word> {
        match self.op(ty)? {
            Op::TypeArray | Op::TypeRuntimeArray => {
                self.without_arrays(id_operand(self.get(ty)?, 0)?)
            }
            _ => Ok(ty),
        }
    }

    pub fn constant(&self, id: Word) -> Result<u32> {
        let instruction = self.get(id)?;
        literal(instruction.operands.first())
            .filter(|_| instruction.class.opcode == Op::Constant)
            .with_context(|| format!("%{id} is not a constant that is known before specialization"))
    }

    /// The width of a scalar type.
    pub fn bits(&self, ty: Word) -> Result<u32> {
        literal(self.get(ty)?.operands.first()).with_context(|| format!("%{ty} is not a scalar"))
    }

    /// The size of a value of type `ty` without its padding, rounded up to whole words.
    pub fn words(&self, ty: Word) -> Result<u32> {
        u32::try_from(self.total_bits(ty)?.div_ceil(32)).context("the value is too large")
    }

    fn total_bits(&self, ty: Word) -> Result<u64> {
        let definition = self.get(ty)?;
        let part = |position| self.total_bits(id_operand(definition, position)?);
        let times = |count: u32| Ok(part(0)?.saturating_mul(count.into()));
        match definition.class.opcode {
            Op::TypeInt | Op::TypeFloat => Ok(self.bits(ty)?.into()),
            Op::TypeVector | Op::TypeMatrix => {
                times(literal(definition.operands.get(1)).context("a type lacks its length")?)
            }
            Op::TypeArray => times(self.constant(id_operand(definition, 1)?)?),
            Op::TypeStruct => (0..definition.operands.len())
                .try_fold(0_u64, |sum, member| Ok(sum.saturating_add(part(member)?))),
            _ => bail!("an Op{} has no size", definition.class.opname),
        }
    }
}
