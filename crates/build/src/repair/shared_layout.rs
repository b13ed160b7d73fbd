//! Takes explicit layout off shared memory, where Vulkan forbids it.
//!
//! Some versions of glslang give a shared `uint[7]` the type that they made for a `uint[7]` in a
//! buffer or the push constants, and with it an `ArrayStride`. Shared memory gets a bare twin of
//! each such type, and whole values are converted on their way in and out.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

pub(super) fn remove(module: &mut Module) -> Result<(), String> {
    let Some(header) = &mut module.header else { return Ok(()) };
    let strided = module.annotations.iter().filter_map(|i| match i.operands[..] {
        [IdRef(ty), Operand::Decoration(Decoration::ArrayStride), _] => Some(ty),
        _ => None,
    });
    let mut types = Types { next_id: header.bound, strided: strided.collect(), ..Types::default() };

    // The pointer types that change, and the values that have them: each with what it pointed to.
    let mut pointers = BTreeMap::new();
    for mut global in take(&mut module.types_global_values) {
        if let (Op::TypePointer, [Operand::StorageClass(StorageClass::Workgroup), IdRef(pointee)]) =
            (global.class.opcode, &mut global.operands[..])
        {
            let (old, bare) = (*pointee, types.bare(*pointee));
            pointers.extend(global.result_id.filter(|_| bare != old).map(|id| (id, old)));
            *pointee = bare;
        }
        types.globals.push(global);
    }
    let code = module.functions.iter().flat_map(|function| function.all_inst_iter());
    let pointee_of = |i: &Instruction| Some((i.result_id?, *pointers.get(&i.result_type?)?));
    let pointees: BTreeMap<_, _> =
        types.globals.iter().chain(code).filter_map(pointee_of).collect();

    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        for mut instruction in take(&mut block.instructions) {
            let code = &mut block.instructions;
            let pointer = instruction.operands.first().and_then(Operand::id_ref_any);
            match (instruction.class.opcode, pointer.and_then(|id| pointees.get(&id))) {
                (Op::Load, Some(&old)) => {
                    let (bare, loaded) = (types.bare(old), types.new_id());
                    let result = instruction.result_id.replace(loaded);
                    instruction.result_type = Some(bare);
                    code.push(instruction);
                    let value = vec![IdRef(types.convert(loaded, bare, old, code)?)];
                    code.push(Instruction::new(Op::CopyObject, Some(old), result, value));
                }
                (Op::Store, Some(&old)) => {
                    let (bare, value) = (types.bare(old), instruction.operands[1].unwrap_id_ref());
                    instruction.operands[1] = IdRef(types.convert(value, old, bare, code)?);
                    code.push(instruction);
                }
                _ => code.push(instruction),
            }
        }
    }
    (header.bound, module.types_global_values) = (types.next_id, types.globals);
    Ok(())
}

#[derive(Default)]
struct Types {
    globals: Vec<Instruction>,
    strided: BTreeSet<u32>,
    twins: BTreeMap<u32, u32>,
    next_id: u32,
}

impl Types {
    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }

    fn definition(&self, id: u32) -> Option<&Instruction> {
        self.globals.iter().find(|global| global.result_id == Some(id))
    }

    /// `ty` with no stride at any depth, which is declared now if it is new.
    fn bare(&mut self, ty: u32) -> u32 {
        if let Some(&twin) = self.twins.get(&ty) {
            return twin;
        }
        let is_aggregate =
            |i: &&Instruction| matches!(i.class.opcode, Op::TypeArray | Op::TypeStruct);
        let Some(old) = self.definition(ty).filter(is_aggregate).cloned() else { return ty };
        // An array's length is no aggregate, and so stays.
        let parts =
            Vec::from_iter(old.operands.iter().map(|o| IdRef(self.bare(o.unwrap_id_ref()))));
        if parts == old.operands && !self.strided.contains(&ty) {
            return ty;
        }
        let twin = self.new_id();
        self.globals.push(Instruction::new(old.class.opcode, None, Some(twin), parts));
        self.twins.insert(ty, twin);
        twin
    }

    /// The types of an aggregate's members or elements.
    fn parts(&self, ty: u32) -> Option<Vec<u32>> {
        let definition = self.definition(ty)?;
        let ids = Vec::from_iter(definition.operands.iter().filter_map(Operand::id_ref_any));
        if definition.class.opcode == Op::TypeStruct {
            return Some(ids);
        }
        let length = self.definition(*ids.get(1)?)?;
        match (length.class.opcode, &length.operands[..]) {
            (Op::Constant, &[LiteralBit32(length)]) => Some(vec![ids[0]; length as usize]),
            _ => None,
        }
    }

    /// Adds to `code` what builds `value` again, part by part, as the type `to`.
    fn convert(
        &mut self,
        value: u32,
        from: u32,
        to: u32,
        code: &mut Vec<Instruction>,
    ) -> Result<u32, String> {
        if from == to {
            return Ok(value);
        }
        let (sources, targets) = self.parts(from).zip(self.parts(to)).ok_or(
            "a shared array whose length is a specialization constant is copied whole; \
             copy its elements in a loop",
        )?;
        let mut parts = Vec::new();
        for (index, (from, to)) in (0..).zip(sources.into_iter().zip(targets)) {
            let (part, place) = (self.new_id(), vec![IdRef(value), LiteralBit32(index)]);
            code.push(Instruction::new(Op::CompositeExtract, Some(from), Some(part), place));
            parts.push(IdRef(self.convert(part, from, to, code)?));
        }
        let whole = self.new_id();
        code.push(Instruction::new(Op::CompositeConstruct, Some(to), Some(whole), parts));
        Ok(whole)
    }
}
