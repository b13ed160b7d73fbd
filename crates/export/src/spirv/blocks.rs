//! Edits of a kernel's buffer blocks.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, StorageClass, Word};

use super::{Module, Result, id_at};

impl Module {
    /// Has a binding's blocks start `bytes` into their buffer, where no push constant can say so.
    pub fn move_block(&mut self, binding: u32, bytes: u64) -> Result<()> {
        let [own, others] = self.blocks_by(binding);
        let is_own = |block: Word| own.iter().any(|&(_, ty)| ty == block);
        if others.iter().any(|&(_, ty)| is_own(ty)) {
            return Err(format!(
                "binding {binding} shares its type with another, so its slice must be a whole buffer"
            ));
        }
        for annotation in &mut self.parsed.annotations {
            if let [
                Operand::IdRef(block),
                _,
                Operand::Decoration(Decoration::Offset),
                Operand::LiteralBit32(offset),
            ] = &mut annotation.operands[..]
                && is_own(*block)
            {
                let moved = u32::try_from(u64::from(*offset) + bytes);
                *offset = moved.map_err(|_| format!("binding {binding} starts past 4 GiB"))?;
            }
        }
        Ok(())
    }

    /// Takes `readonly` off a binding.
    pub fn make_writable(&mut self, binding: u32) {
        let [own, _] = self.blocks_by(binding);
        let read_only = Operand::Decoration(Decoration::NonWritable);
        self.parsed.annotations.retain(|annotation| {
            let is_own =
                |target| own.iter().any(|&(variable, ty)| target == variable || target == ty);
            !(annotation.operands.contains(&read_only) && id_at(annotation, 0).is_some_and(is_own))
        });
    }

    /// The buffer variables of this binding and then those of the others, each with its type.
    fn blocks_by(&self, binding: u32) -> [Vec<(Word, Word)>; 2] {
        let classes = [StorageClass::StorageBuffer, StorageClass::Uniform];
        let all = classes.into_iter().flat_map(|class| self.variables(class));
        all.partition(|&(variable, _)| self.binding_of(variable) == Some(binding.into())).into()
    }
}
