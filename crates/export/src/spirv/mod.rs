//! Edits a kernel so that any host can take it as it is.

mod blocks;
mod fold;
mod freeze;
mod needs;
mod push;
mod uniform;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

/// An error is what is wrong with the kernel.
type Result<T> = std::result::Result<T, String>;

/// A compute kernel with no specialization constants.
pub(crate) struct Module {
    parsed: dr::Module,
    pub workgroup_size: [u32; 3],
}

impl Module {
    /// The finished module.
    ///
    /// Godot 4.6 passes modules through an optimiser that loses the counters of our loops. It leaves
    /// alone any that holds an instruction which it does not know, so each gets an `OpNop`.
    pub fn words(mut self) -> Vec<u32> {
        let mut blocks = self.parsed.functions.iter_mut().flat_map(|function| &mut function.blocks);
        let returns = |last: &Instruction| last.class.opcode == Op::Return;
        if let Some(block) = blocks.find(|block| block.instructions.last().is_some_and(returns)) {
            let before_return = block.instructions.len() - 1;
            block
                .instructions
                .insert(before_return, Instruction::new(Op::Nop, None, None, Vec::new()));
        }
        self.parsed.assemble()
    }

    /// The type, constant or global variable `id`.
    fn definition(&self, id: Word) -> Option<&Instruction> {
        self.parsed.types_global_values.iter().find(|global| global.result_id == Some(id))
    }

    /// The ids of the global variables of a storage class, each with that of what it holds.
    fn variables(&self, class: StorageClass) -> Vec<(Word, Word)> {
        let is_wanted = |global: &&Instruction| {
            global.class.opcode == Op::Variable
                && global.operands[0] == Operand::StorageClass(class)
        };
        let ids = |variable: &Instruction| {
            Some((variable.result_id?, id_at(self.definition(variable.result_type?)?, 1)?))
        };
        self.parsed.types_global_values.iter().filter(is_wanted).filter_map(ids).collect()
    }

    /// The value of an integer constant.
    fn constant(&self, id: Word) -> Option<u64> {
        literal_at(self.definition(id).filter(|it| it.class.opcode == Op::Constant)?, 0)
    }

    /// The number that follows `key` in one of the decorations.
    fn decoration(&self, key: &[Operand]) -> Option<u64> {
        let found = self.parsed.annotations.iter().find(|it| it.operands.starts_with(key))?;
        literal_at(found, key.len())
    }

    fn binding_of(&self, variable: Word) -> Option<u64> {
        self.decoration(&[Operand::IdRef(variable), Operand::Decoration(Decoration::Binding)])
    }

    /// The instructions of its functions that name `id`.
    fn uses(&self, id: Word) -> impl Iterator<Item = &Instruction> {
        let all = self.parsed.functions.iter().flat_map(|function| function.all_inst_iter());
        all.filter(move |instruction| instruction.operands.contains(&Operand::IdRef(id)))
    }

    fn new_id(&mut self) -> Word {
        let header = self.parsed.header.get_or_insert_with(|| dr::ModuleHeader::new(1));
        header.bound += 1;
        header.bound - 1
    }
}

fn id_at(instruction: &Instruction, operand: usize) -> Option<Word> {
    instruction.operands.get(operand)?.id_ref_any()
}

fn literal_at(instruction: &Instruction, operand: usize) -> Option<u64> {
    match *instruction.operands.get(operand)? {
        Operand::LiteralBit32(bits) => Some(bits.into()),
        Operand::LiteralBit64(bits) => Some(bits),
        _ => None,
    }
}
