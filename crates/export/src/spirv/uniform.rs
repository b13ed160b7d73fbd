//! Puts the contents of a uniform block into the code, where they are the same for every run.
//!
//! The library's kernels have such a block for the strides of views, and for an operator's large
//! `Params`. Both are one array of `uvec4`, which is read word by word with constant indices.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

use super::{Module, Result, id_at};

impl Module {
    /// Replaces each load from the block at `binding` by its word among `words`, and drops the block.
    pub fn fix_uniform_block(&mut self, binding: u32, words: &[u32]) -> Result<()> {
        let mut blocks = self.variables(StorageClass::Uniform).into_iter().map(|(id, _)| id);
        let Some(block) = blocks.find(|&id| self.binding_of(id) == Some(binding.into())) else {
            return Ok(());
        };
        let pointed_to = |chain| self.word_of(chain, words);
        let pointers: Option<HashMap<Word, u32>> = self.uses(block).map(pointed_to).collect();
        let pointers =
            pointers.ok_or("it reads its uniform block in a way that cannot be fixed")?;

        let (mut functions, mut constants) =
            (std::mem::take(&mut self.parsed.functions), HashMap::new());
        for code in functions.iter_mut().flat_map(|function| &mut function.blocks) {
            code.instructions
                .retain(|it| it.result_id.is_none_or(|id| !pointers.contains_key(&id)));
            for load in code.instructions.iter_mut().filter(|it| it.class.opcode == Op::Load) {
                let Some(&word) = id_at(load, 0).and_then(|id| pointers.get(&id)) else { continue };
                let constant = *constants.entry(word).or_insert_with(|| {
                    let (id, value) = (self.new_id(), vec![Operand::LiteralBit32(word)]);
                    let constant =
                        Instruction::new(Op::Constant, load.result_type, Some(id), value);
                    self.parsed.types_global_values.push(constant);
                    id
                });
                let operands = vec![Operand::IdRef(constant)];
                *load =
                    Instruction::new(Op::CopyObject, load.result_type, load.result_id, operands);
            }
        }
        self.parsed.functions = functions;
        self.parsed.types_global_values.retain(|global| global.result_id != Some(block));
        let is_kept = |id: Word| id != block && !pointers.contains_key(&id);
        for notes in [&mut self.parsed.annotations, &mut self.parsed.debug_names] {
            notes.retain(|note| id_at(note, 0).is_none_or(is_kept));
        }
        Ok(())
    }

    /// An access chain's id and the word that it points to, if that is all that it is used for.
    fn word_of(&self, chain: &Instruction, words: &[u32]) -> Option<(Word, u32)> {
        let index = |level| self.constant(id_at(chain, level)?);
        let (id, word) = (chain.result_id?, 4 * index(2)? + index(3)?);
        let is_loaded = self.uses(id).all(|user| user.class.opcode == Op::Load);
        (chain.class.opcode == Op::AccessChain && is_loaded)
            .then_some((id, *words.get(word as usize)?))
    }
}
