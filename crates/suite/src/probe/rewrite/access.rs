//! Finds which binding each instruction touches, and how much of it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::definitions::{Definitions, id_operand};
use super::{BINDINGS, Counter};

/// What one instruction adds to one counter.
pub(super) struct Access {
    pub binding: u32,
    pub counter: Counter,
    pub amount: u32,
    pub element: Option<Element>,
}

/// The element of a runtime array that an access falls in.
#[derive(Clone, Copy)]
pub(super) struct Element {
    /// The buffer variable, and the array's place among its members.
    pub variable: Word,
    pub member: u32,
    pub index: Word,
    pub index_bits: u32,
}

/// A pointer into a resource, or an image loaded from one.
#[derive(Clone)]
struct Path {
    variable: Word,
    /// The indices of every access chain since the variable.
    indices: Vec<Word>,
    is_image: bool,
}

/// Every id of a module that leads to a storage buffer or an image.
pub(super) struct Resources {
    definitions: Definitions,
    paths: HashMap<Word, Path>,
}

impl Resources {
    pub fn trace(module: &Module) -> Result<Self> {
        let mut resources = Self { definitions: Definitions::of(module), paths: HashMap::new() };
        // A definition precedes its uses, phis apart, so one pass finds every path.
        for instruction in module.all_inst_iter() {
            if let Some((id, path)) = instruction.result_id.zip(resources.path_of(instruction)?) {
                resources.paths.insert(id, path);
            }
        }
        Ok(resources)
    }

    pub fn uses_binding(&self, binding: u32) -> bool {
        let definitions = &self.definitions;
        definitions.ids().any(|id| definitions.set_and_binding(id) == Some((0, binding)))
    }

    fn path_of(&self, instruction: &Instruction) -> Result<Option<Path>> {
        let Some(base) = self.first_operand(instruction) else {
            return self.variable_path(instruction);
        };
        let mut path = base.clone();
        match instruction.class.opcode {
            Op::AccessChain | Op::InBoundsAccessChain => {
                path.indices
                    .extend(instruction.operands[1..].iter().filter_map(Operand::id_ref_any));
            }
            Op::CopyObject => {}
            Op::Load | Op::Image | Op::SampledImage if base.is_image => {}
            _ => return Ok(None),
        }
        Ok(Some(path))
    }

    fn first_operand(&self, instruction: &Instruction) -> Option<&Path> {
        self.paths.get(&instruction.operands.first()?.id_ref_any()?)
    }

    fn variable_path(&self, instruction: &Instruction) -> Result<Option<Path>> {
        let definitions = &self.definitions;
        let (variable, class) = match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::TypePointer, [Operand::StorageClass(StorageClass::PhysicalStorageBuffer), ..]) => {
                bail!("the shader uses buffer addresses, which belong to no binding")
            }
            (Op::Variable, [Operand::StorageClass(class), ..]) => {
                (instruction.result_id.context("a variable has no id")?, *class)
            }
            _ => return Ok(None),
        };
        let resource = definitions.without_arrays(definitions.pointee(variable)?)?;
        let is_image = match class {
            StorageClass::StorageBuffer => false,
            StorageClass::Uniform
                if definitions.is_decorated(resource, Decoration::BufferBlock) =>
            {
                false
            }
            StorageClass::UniformConstant if definitions.op(resource)? != Op::TypeSampler => true,
            _ => return Ok(None),
        };
        Ok(Some(Path { variable, indices: Vec::new(), is_image }))
    }

    /// The traffic of `instruction`. Any use of a resource that is not known here is an error.
    pub fn accesses(&self, instruction: &Instruction) -> Result<Vec<Access>> {
        let mut accesses = Vec::new();
        for (position, operand) in instruction.operands.iter().enumerate() {
            let Some(id) = operand.id_ref_any() else {
                continue;
            };
            let Some(path) = self.paths.get(&id) else {
                continue;
            };
            let words = || self.definitions.words(self.definitions.pointee(id)?);
            let (counter, amount) = match (instruction.class.opcode, position) {
                // These only extend a path, which `trace` has followed.
                (_, 0) if instruction.result_id.is_some_and(|id| self.paths.contains_key(&id)) => {
                    continue;
                }
                (Op::ArrayLength, 0) => continue,
                (_, 0) if instruction.class.opname.starts_with("ImageQuery") => continue,
                (Op::Load, 0) | (Op::CopyMemory, 1) => (Counter::Loaded, words()?),
                (Op::Store | Op::CopyMemory, 0) => (Counter::Stored, words()?),
                (_, 0) if instruction.class.opname.starts_with("Atomic") => (Counter::Atomics, 1),
                (Op::ImageFetch | Op::ImageRead, 0) => (Counter::Loaded, 1),
                (Op::ImageGather, 0) => (Counter::Loaded, 4),
                (Op::ImageWrite, 0) => (Counter::Stored, 1),
                _ => bail!("it uses binding {} in a way that is not followed", self.binding(path)?),
            };
            let (binding, element) = (self.binding(path)?, self.element(path)?);
            accesses.push(Access { binding, counter, amount, element });
        }
        Ok(accesses)
    }

    fn binding(&self, path: &Path) -> Result<u32> {
        let (set, binding) = (self.definitions.set_and_binding(path.variable))
            .context("a resource has no set or no binding")?;
        ensure!(
            set == 0 && binding < BINDINGS,
            "it uses set {set}, binding {binding}, and only set 0 below binding {BINDINGS} is counted"
        );
        Ok(binding)
    }

    fn element(&self, path: &Path) -> Result<Option<Element>> {
        if path.is_image {
            return Ok(None);
        }
        let definitions = &self.definitions;
        let block = definitions.get(definitions.pointee(path.variable)?)?;
        ensure!(block.class.opcode == Op::TypeStruct, "arrays of buffers are not counted");
        let [member, index, ..] = path.indices[..] else {
            return Ok(None);
        };
        let member = definitions.constant(member)?;
        if definitions.op(id_operand(block, member as usize)?)? != Op::TypeRuntimeArray {
            return Ok(None);
        }
        let index_bits = definitions.bits(definitions.type_of(index)?)?;
        Ok(Some(Element { variable: path.variable, member, index, index_bits }))
    }
}
