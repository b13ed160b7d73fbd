//! Makes specialization constants ordinary ones. Some hosts cannot set them, and others cannot even
//! reflect a module that sizes an array by one.

use std::collections::HashMap;

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, Word};

use super::fold::{Value, fold};
use super::{Module, Result, id_at, literal_at};

impl Module {
    /// `spirv` with these ids and bits of specialization constants, and the rest at their defaults.
    pub fn frozen(spirv: &[u32], constants: &[(u32, u32)]) -> Result<Self> {
        let parsed = dr::load_words(spirv).map_err(|error| error.to_string())?;
        let mut module = Self { parsed, workgroup_size: [1; 3] };
        let mut freezer = Freezer {
            given: module.take_spec_ids(constants),
            values: HashMap::new(),
            module: &mut module,
        };
        for global in std::mem::take(&mut freezer.module.parsed.types_global_values) {
            let op = global.class.opcode;
            freezer.add(global).ok_or_else(|| format!("one of its Op{op:?} cannot be frozen"))?;
        }
        let values = freezer.values;
        module.state_workgroup_size(&values).ok_or("it states no workgroup size")?;
        Ok(module)
    }

    /// The bits that `constants` give, by result id.
    fn take_spec_ids(&mut self, constants: &[(u32, u32)]) -> HashMap<Word, u32> {
        let mut given = HashMap::new();
        self.parsed.annotations.retain(|annotation| {
            let [
                Operand::IdRef(id),
                Operand::Decoration(Decoration::SpecId),
                Operand::LiteralBit32(spec),
            ] = annotation.operands[..]
            else {
                return true;
            };
            given.extend(constants.iter().find(|constant| constant.0 == spec).map(|it| (id, it.1)));
            false
        });
        given
    }

    /// The built-in constant overrides `LocalSize`, but hosts reflect only that. So both must say it.
    fn state_workgroup_size(&mut self, values: &HashMap<Word, Value>) -> Option<()> {
        let local_size = Operand::ExecutionMode(ExecutionMode::LocalSize);
        let mode =
            self.parsed.execution_modes.iter_mut().find(|it| it.operands[1] == local_size)?;
        let built_in = Operand::BuiltIn(BuiltIn::WorkgroupSize);
        let constant = self.parsed.annotations.iter().find(|it| it.operands.contains(&built_in));
        for (axis, size) in self.workgroup_size.iter_mut().enumerate() {
            *size = match constant {
                Some(constant) => values.get(&id_at(constant, 0)?)?.parts().get(axis)?.bits()?,
                None => literal_at(mode, 2 + axis)?,
            } as u32;
            *mode.operands.get_mut(2 + axis)? = Operand::LiteralBit32(*size);
        }
        Some(())
    }
}

/// Puts a module's globals back one by one.
struct Freezer<'a> {
    module: &'a mut Module,
    given: HashMap<Word, u32>,
    /// Of the constants so far.
    values: HashMap<Word, Value>,
}

impl Freezer<'_> {
    fn add(&mut self, mut global: Instruction) -> Option<()> {
        let value = self.value_of(&global);
        match global.class.opcode {
            Op::SpecConstant
            | Op::SpecConstantTrue
            | Op::SpecConstantFalse
            | Op::SpecConstantOp => {
                self.define(global.result_id?, global.result_type?, value.as_ref()?)?;
            }
            op => {
                if op == Op::SpecConstantComposite {
                    let Instruction { result_type, result_id, operands, .. } = global;
                    global =
                        Instruction::new(Op::ConstantComposite, result_type, result_id, operands);
                }
                self.module.parsed.types_global_values.push(global.clone());
            }
        }
        self.values.extend(global.result_id.zip(value));
        Some(())
    }

    /// `None` for what is no constant, or one that nothing can be folded from.
    fn value_of(&self, global: &Instruction) -> Option<Value> {
        let given = self.given.get(&global.result_id?).map(|&bits| u64::from(bits));
        let operands = || -> Option<Vec<Value>> {
            let ids = global.operands.iter().filter_map(Operand::id_ref_any);
            ids.map(|id| self.values.get(&id).cloned()).collect()
        };
        match global.class.opcode {
            Op::ConstantTrue | Op::SpecConstantTrue => {
                Some(Value::scalar((given != Some(0)).into(), 1))
            }
            Op::ConstantFalse | Op::SpecConstantFalse => {
                Some(Value::scalar(given.unwrap_or(0).min(1), 1))
            }
            Op::Constant | Op::SpecConstant => {
                let width = literal_at(self.module.definition(global.result_type?)?, 0)?;
                Some(Value::scalar(given.or(literal_at(global, 0))?, width as u32))
            }
            Op::ConstantComposite | Op::SpecConstantComposite => operands().map(Value::Composite),
            Op::ConstantNull | Op::Undef => self.zero(global.result_type?),
            Op::SpecConstantOp => {
                let Operand::LiteralSpecConstantOpInteger(op) = global.operands[0] else {
                    return None;
                };
                let literals = (1..global.operands.len()).filter_map(|at| literal_at(global, at));
                let literals = Vec::from_iter(literals.map(|literal| literal as u32));
                fold(op, &self.zero(global.result_type?)?, &operands()?, &literals)
            }
            _ => None,
        }
    }

    fn zero(&self, ty: Word) -> Option<Value> {
        let definition = self.module.definition(ty)?;
        match definition.class.opcode {
            Op::TypeBool => Some(Value::scalar(0, 1)),
            Op::TypeInt | Op::TypeFloat => {
                Some(Value::scalar(0, literal_at(definition, 0)? as u32))
            }
            _ => {
                let zeros = self.part_types(ty)?.into_iter().map(|part| self.zero(part));
                zeros.collect::<Option<_>>().map(Value::Composite)
            }
        }
    }

    fn part_types(&self, ty: Word) -> Option<Vec<Word>> {
        let definition = self.module.definition(ty)?;
        let count = match definition.class.opcode {
            Op::TypeStruct => return definition.operands.iter().map(Operand::id_ref_any).collect(),
            Op::TypeVector | Op::TypeMatrix => literal_at(definition, 1)?,
            Op::TypeArray => self.values.get(&id_at(definition, 1)?)?.bits()?,
            _ => return None,
        };
        Some(vec![id_at(definition, 0)?; count as usize])
    }

    /// Adds the ordinary constant `id`, after one for each of its parts.
    fn define(&mut self, id: Word, ty: Word, value: &Value) -> Option<()> {
        let (op, operands) = match *value {
            Value::Scalar { bits: 0, width: 1 } => (Op::ConstantFalse, Vec::new()),
            Value::Scalar { width: 1, .. } => (Op::ConstantTrue, Vec::new()),
            Value::Scalar { bits, width: 32 } => {
                (Op::Constant, vec![Operand::LiteralBit32(bits as u32)])
            }
            Value::Scalar { bits, width: 64 } => (Op::Constant, vec![Operand::LiteralBit64(bits)]),
            Value::Scalar { .. } => return None,
            Value::Composite(ref parts) => {
                let mut ids = Vec::new();
                for (part, part_type) in parts.iter().zip(self.part_types(ty)?) {
                    let part_id = self.module.new_id();
                    self.define(part_id, part_type, part)?;
                    ids.push(Operand::IdRef(part_id));
                }
                (Op::ConstantComposite, ids)
            }
        };
        let constant = Instruction::new(op, Some(ty), Some(id), operands);
        self.module.parsed.types_global_values.push(constant);
        Some(())
    }
}
