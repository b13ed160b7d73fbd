//! Declares the counter buffer, and writes the instructions that add to it.

use anyhow::{Context, Result, ensure};
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, MemoryModel, MemorySemantics, Op, Scope, StorageClass, Word};

use super::Counter;
use super::access::{Access, Element};

const STORAGE_BUFFER: Operand = Operand::StorageClass(StorageClass::StorageBuffer);

pub(super) struct Emitter {
    module: Module,
    next_id: Word,
    /// The variable of the counter buffer.
    counters: Word,
    first_counter: u32,
    scope: Scope,
    /// The instructions so far for the access being counted.
    code: Vec<Instruction>,
}

impl Emitter {
    pub fn new(module: Module, binding: u32, first_counter: u32) -> Result<Self> {
        let header = module.header.as_ref().context("the module has no header")?;
        let (version, counters) = (header.version(), header.bound);
        ensure!(
            version >= (1, 3),
            "the module is SPIR-V {}.{}, not 1.3 or later",
            version.0,
            version.1
        );
        // Under the Vulkan memory model, device scope needs a feature of its own.
        let vulkan = Operand::MemoryModel(MemoryModel::Vulkan);
        let is_vulkan = module.memory_model.iter().any(|model| model.operands.contains(&vulkan));
        let mut emitter = Self {
            module,
            next_id: counters + 1,
            counters,
            first_counter,
            scope: if is_vulkan { Scope::QueueFamily } else { Scope::Device },
            code: Vec::new(),
        };
        emitter.declare_counters(binding);
        // From 1.4 on, an entry point lists every global that it uses.
        if version >= (1, 4) {
            for entry_point in &mut emitter.module.entry_points {
                entry_point.operands.push(IdRef(counters));
            }
        }
        Ok(emitter)
    }

    /// The instructions that count `access`, to be placed just before it.
    pub fn count(&mut self, access: &Access) -> Vec<Instruction> {
        let amount = self.constant(access.amount);
        self.add(access.counter.index(access.binding), amount);
        if let Some(element) = access.element {
            let amount = self.one_if_out_of_range(element);
            self.add(Counter::OutOfRange.index(access.binding), amount);
        }
        std::mem::take(&mut self.code)
    }

    pub fn finish(mut self) -> Module {
        if let Some(header) = &mut self.module.header {
            header.bound = self.next_id;
        }
        self.module
    }

    fn declare_counters(&mut self, binding: u32) {
        // These types get decorations, so they must not be shared with the shader's own.
        let uint = self.unsigned(32);
        let array = self.declare(Op::TypeRuntimeArray, None, vec![IdRef(uint)]);
        let block = self.declare(Op::TypeStruct, None, vec![IdRef(array)]);
        let pointer = self.declare(Op::TypePointer, None, vec![STORAGE_BUFFER, IdRef(block)]);
        let variable = Instruction::new(
            Op::Variable,
            Some(pointer),
            Some(self.counters),
            vec![STORAGE_BUFFER],
        );
        self.module.types_global_values.push(variable);

        self.decorate(array, Decoration::ArrayStride, Some(4));
        self.decorate(block, Decoration::Block, None);
        self.decorate(self.counters, Decoration::DescriptorSet, Some(0));
        self.decorate(self.counters, Decoration::Binding, Some(binding));
        let offset = Operand::Decoration(Decoration::Offset);
        let operands = vec![IdRef(block), LiteralBit32(0), offset, LiteralBit32(0)];
        self.module.annotations.push(Instruction::new(Op::MemberDecorate, None, None, operands));
    }

    fn add(&mut self, counter: u32, amount: Word) {
        let uint = self.unsigned(32);
        let pointer = self.shared(Op::TypePointer, None, vec![STORAGE_BUFFER, IdRef(uint)]);
        let chain = [self.counters, self.constant(0), self.constant(self.first_counter + counter)];
        let counter = self.compute(Op::AccessChain, pointer, chain.map(IdRef));
        let scope = Operand::IdScope(self.constant(self.scope as u32));
        let relaxed = Operand::IdMemorySemantics(self.constant(MemorySemantics::empty().bits()));
        self.compute(Op::AtomicIAdd, uint, [IdRef(counter), scope, relaxed, IdRef(amount)]);
    }

    /// The comparison is unsigned, so a negative index is out of range too.
    fn one_if_out_of_range(&mut self, element: Element) -> Word {
        let uint = self.unsigned(32);
        let array = [IdRef(element.variable), LiteralBit32(element.member)];
        let mut length = self.compute(Op::ArrayLength, uint, array);
        let mut index = element.index;
        if element.index_bits < 32 {
            index = self.compute(Op::SConvert, uint, [IdRef(index)]);
        } else if element.index_bits > 32 {
            let wide = self.unsigned(element.index_bits);
            length = self.compute(Op::UConvert, wide, [IdRef(length)]);
        }
        let boolean = self.shared(Op::TypeBool, None, Vec::new());
        let outside = self.compute(Op::UGreaterThanEqual, boolean, [index, length].map(IdRef));
        let choice = [outside, self.constant(1), self.constant(0)];
        self.compute(Op::Select, uint, choice.map(IdRef))
    }

    fn unsigned(&mut self, bits: u32) -> Word {
        self.shared(Op::TypeInt, None, vec![LiteralBit32(bits), LiteralBit32(0)])
    }

    fn constant(&mut self, value: u32) -> Word {
        let uint = self.unsigned(32);
        self.shared(Op::Constant, Some(uint), vec![LiteralBit32(value)])
    }

    /// Reuses an equal global if there is one: declaring a scalar type twice is invalid.
    fn shared(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let existing = self.module.types_global_values.iter().find(|global| {
            global.class.opcode == op && global.result_type == ty && global.operands == operands
        });
        match existing.and_then(|global| global.result_id) {
            Some(id) => id,
            None => self.declare(op, ty, operands),
        }
    }

    fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.fresh_id();
        self.module.types_global_values.push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    fn decorate(&mut self, id: Word, decoration: Decoration, value: Option<u32>) {
        let mut operands = vec![IdRef(id), Operand::Decoration(decoration)];
        operands.extend(value.map(LiteralBit32));
        self.module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    }

    fn compute(&mut self, op: Op, ty: Word, operands: impl Into<Vec<Operand>>) -> Word {
        let id = self.fresh_id();
        self.code.push(Instruction::new(op, Some(ty), Some(id), operands.into()));
        id
    }

    fn fresh_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }
}
