//! A kernel's workgroup size and shared memory, once its constants are specialized.
//!
//! The validation layer checks them against the real device only, not against lowered limits.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};
use vkprim::Limits;
use vkprim::testing::KernelView;

use super::literal;

/// What one workgroup of a kernel takes.
#[derive(Clone, Copy, Debug)]
pub struct Footprint {
    pub invocations: u32,
    pub shared_bytes: u32,
}

/// Fails if `kernel` needs more invocations or shared memory than `limits` allow.
pub fn check_limits(kernel: &KernelView, limits: &Limits) -> Result<Footprint, String> {
    let name = kernel.name;
    let module =
        rspirv::dr::load_words(kernel.spirv).map_err(|error| format!("{name}: {error}"))?;
    let specialized = Specialized::new(&module, kernel.constants);
    let unknown = |what| format!("{name}: cannot work out its {what}");
    let invocations = specialized.invocations().ok_or_else(|| unknown("workgroup size"))?;
    let shared = specialized.shared_bytes().ok_or_else(|| unknown("shared memory"))?;
    if invocations > limits.max_invocations || shared > limits.shared_bytes {
        return Err(format!(
            "{name} needs {invocations} invocations and {shared} bytes of shared memory, \
             over the limits of {} and {}",
            limits.max_invocations, limits.shared_bytes
        ));
    }
    Ok(Footprint { invocations, shared_bytes: shared })
}

struct Specialized<'a> {
    module: &'a Module,
    definitions: HashMap<u32, &'a Instruction>,
    /// By result id.
    overrides: HashMap<u32, u32>,
}

impl<'a> Specialized<'a> {
    fn new(module: &'a Module, constants: &[(u32, u32)]) -> Self {
        let definitions = module.types_global_values.iter().filter_map(|i| Some((i.result_id?, i)));
        let overrides = module.annotations.iter().filter_map(|note| match note.operands[..] {
            [
                Operand::IdRef(id),
                Operand::Decoration(Decoration::SpecId),
                Operand::LiteralBit32(spec),
            ] => constants.iter().find(|c| c.0 == spec).map(|c| (id, c.1)),
            _ => None,
        });
        Self { module, definitions: definitions.collect(), overrides: overrides.collect() }
    }

    fn invocations(&self) -> Option<u32> {
        let built_in = Operand::BuiltIn(BuiltIn::WorkgroupSize);
        match self.module.annotations.iter().find(|note| note.operands.contains(&built_in)) {
            Some(note) => self
                .of(note, 0)?
                .operands
                .iter()
                .map(|size| self.value(size.id_ref_any()?))
                .product(),
            None => (2..5)
                .map(|axis| literal(self.module.execution_modes.first()?.operands.get(axis)))
                .product(),
        }
    }

    fn shared_bytes(&self) -> Option<u32> {
        let shared = Operand::StorageClass(StorageClass::Workgroup);
        let is_shared =
            |i: &&Instruction| i.class.opcode == Op::Variable && i.operands[0] == shared;
        let variables = self.module.types_global_values.iter().filter(is_shared);
        variables.map(|v| self.size(self.of(self.definitions.get(&v.result_type?)?, 1)?)).sum()
    }

    fn size(&self, ty: &Instruction) -> Option<u32> {
        match ty.class.opcode {
            Op::TypeBool => Some(4),
            Op::TypeInt | Op::TypeFloat => Some(literal(ty.operands.first())? / 8),
            Op::TypeVector | Op::TypeMatrix => {
                Some(self.size(self.of(ty, 0)?)? * literal(ty.operands.get(1))?)
            }
            Op::TypeArray => {
                self.size(self.of(ty, 0)?)?.checked_mul(self.value(ty.operands[1].id_ref_any()?)?)
            }
            Op::TypeStruct => {
                (0..ty.operands.len()).map(|member| self.size(self.of(ty, member)?)).sum()
            }
            _ => None,
        }
    }

    fn value(&self, id: u32) -> Option<u32> {
        let constant = self.definitions.get(&id)?;
        self.overrides.get(&id).copied().or_else(|| match constant.class.opcode {
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            Op::SpecConstantOp => self.evaluate(constant),
            _ => literal(constant.operands.first()),
        })
    }

    fn evaluate(&self, constant: &Instruction) -> Option<u32> {
        let Operand::LiteralSpecConstantOpInteger(op) = constant.operands[0] else { return None };
        let operand = |index: usize| self.value(constant.operands.get(index)?.id_ref_any()?);
        match op {
            Op::CompositeExtract => {
                let part = self
                    .of(constant, 1)?
                    .operands
                    .get(literal(constant.operands.get(2))? as usize)?;
                return self.value(part.id_ref_any()?);
            }
            Op::Select => return operand(if operand(1)? != 0 { 2 } else { 3 }),
            Op::LogicalNot => return Some((operand(1)? == 0).into()),
            Op::Not => return Some(!operand(1)?),
            _ => {}
        }
        let (a, b) = (operand(1)?, operand(2)?);
        Some(match op {
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::UDiv | Op::SDiv => a.checked_div(b)?,
            Op::UMod | Op::SMod => a.checked_rem(b)?,
            Op::ShiftLeftLogical => a.checked_shl(b)?,
            Op::ShiftRightLogical => a.checked_shr(b)?,
            Op::BitwiseAnd | Op::LogicalAnd => a & b,
            Op::BitwiseOr | Op::LogicalOr => a | b,
            Op::IEqual | Op::LogicalEqual => (a == b).into(),
            Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
            Op::ULessThan | Op::SLessThan => (a < b).into(),
            Op::ULessThanEqual | Op::SLessThanEqual => (a <= b).into(),
            Op::UGreaterThan | Op::SGreaterThan => (a > b).into(),
            Op::UGreaterThanEqual | Op::SGreaterThanEqual => (a >= b).into(),
            _ => return None,
        })
    }

    /// The definition that an operand refers to.
    fn of(&self, instruction: &Instruction, operand: usize) -> Option<&'a Instruction> {
        self.definitions.get(&instruction.operands.get(operand)?.id_ref_any()?).copied()
    }
}
