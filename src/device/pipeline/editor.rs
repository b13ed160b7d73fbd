//! Reads a module's declarations, and adds types, constants and instructions to it.
//!
//! The numbers are those of the SPIR-V specification.

use super::numbering::PLACES_BINDING;
use super::places::{PLACES_QUADS, PlaceWord};
use super::spirv::{HEADER_WORDS, instructions};

pub(super) type Id = u32;

/// Opcodes.
pub(super) mod op {
    pub const NAME: u32 = 5;
    pub const EXTENSION: u32 = 10;
    pub const MEMORY_MODEL: u32 = 14;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_VOID: u32 = 19;
    pub const TYPE_BOOL: u32 = 20;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_RUNTIME_ARRAY: u32 = 29;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const TYPE_FUNCTION: u32 = 33;
    pub const CONSTANT: u32 = 43;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_PARAMETER: u32 = 55;
    pub const FUNCTION_END: u32 = 56;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const ARRAY_LENGTH: u32 = 68;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const COMPOSITE_CONSTRUCT: u32 = 80;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COPY_OBJECT: u32 = 83;
    pub const BITCAST: u32 = 124;
    pub const ADD: u32 = 128;
    pub const SUBTRACT: u32 = 130;
    pub const MULTIPLY: u32 = 132;
    pub const DIVIDE: u32 = 134;
    pub const MULTIPLY_EXTENDED: u32 = 151;
    pub const LOGICAL_AND: u32 = 167;
    pub const SELECT: u32 = 169;
    pub const EQUAL: u32 = 170;
    pub const LESS: u32 = 176;
    pub const SHIFT_RIGHT: u32 = 194;
    pub const SHIFT_LEFT: u32 = 196;
    pub const OR: u32 = 197;
    pub const AND: u32 = 199;
    pub const INSERT_BITS: u32 = 201;
    pub const EXTRACT_BITS: u32 = 203;
    pub const ATOMIC_LOAD: u32 = 227;
    pub const ATOMIC_STORE: u32 = 228;
    pub const ATOMIC_EXCHANGE: u32 = 229;
    pub const ATOMIC_AND: u32 = 240;
    pub const ATOMIC_OR: u32 = 241;
    pub const ATOMIC_XOR: u32 = 242;
    pub const SELECTION_MERGE: u32 = 247;
    pub const LABEL: u32 = 248;
    pub const BRANCH: u32 = 249;
    pub const BRANCH_CONDITIONAL: u32 = 250;
    pub const RETURN: u32 = 253;
}

pub(super) mod decoration {
    pub const BLOCK: u32 = 2;
    pub const ARRAY_STRIDE: u32 = 6;
    pub const MATRIX_STRIDE: u32 = 7;
    pub const VOLATILE: u32 = 21;
    pub const COHERENT: u32 = 23;
    pub const NON_WRITABLE: u32 = 24;
    pub const BINDING: u32 = 33;
    pub const DESCRIPTOR_SET: u32 = 34;
    pub const OFFSET: u32 = 35;
}

/// Storage classes.
pub(super) mod class {
    pub const UNIFORM: u32 = 2;
    pub const STORAGE_BUFFER: u32 = 12;
    pub const PHYSICAL_STORAGE_BUFFER: u32 = 5349;
}

/// The word of the header that holds one more than the greatest id.
/// Takes the words so far, and an instruction's opcode and operands.
type Declare<'a> = &'a mut dyn FnMut(&mut Vec<u32>, u32, &[u32]);

const BOUND_AT: usize = 3;

pub(super) fn append(words: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    words.push((1 + operands.len() as u32) << 16 | opcode);
    words.extend(operands);
}

pub(super) struct Editor<'a> {
    spirv: &'a [u32],
    /// By id: the opcode and operands of each type, constant and global variable.
    definitions: Vec<(u32, &'a [u32])>,
    /// The opcode and operands of each decoration.
    decorations: Vec<(u32, &'a [u32])>,
    /// Types and constants that can be shared, by their opcode and all operands but their id.
    shared: Vec<(Vec<u32>, Id)>,
    bound: Id,
    new_decorations: Vec<u32>,
    new_globals: Vec<u32>,
    /// The edited module's functions, so far.
    pub code: Vec<u32>,
    pub uint: Id,
    places: Id,
}

impl<'a> Editor<'a> {
    pub fn new(spirv: &'a [u32]) -> Self {
        let bound = spirv[BOUND_AT];
        let mut this = Self {
            spirv,
            definitions: vec![(0, &[]); bound as usize],
            decorations: Vec::new(),
            shared: Vec::new(),
            bound,
            new_decorations: Vec::new(),
            new_globals: Vec::new(),
            code: Vec::new(),
            uint: 0,
            places: 0,
        };
        for (opcode, operands) in this.declarations() {
            match (opcode, operands) {
                (op::DECORATE | op::MEMBER_DECORATE, _) => {
                    this.decorations.push((opcode, operands));
                }
                (op::TYPE_VOID..=op::TYPE_FUNCTION, &[id, ref rest @ ..]) => {
                    this.definitions[id as usize] = (opcode, rest);
                    // Arrays and structs that look alike may differ in their decorations.
                    if !(op::TYPE_ARRAY..=op::TYPE_STRUCT).contains(&opcode) {
                        this.shared.push(([&[opcode], rest].concat(), id));
                    }
                }
                (op::CONSTANT | op::VARIABLE, &[_, id, ..]) => {
                    this.definitions[id as usize] = (opcode, operands);
                }
                _ => {}
            }
        }
        this.uint = this.shared_type(op::TYPE_INT, &[32, 0]);
        this.places = this.declare_places();
        this
    }

    /// The instructions before the first function.
    pub fn declarations(&self) -> impl Iterator<Item = (u32, &'a [u32])> + use<'a> {
        let all = instructions(self.spirv).map(|(opcode, operands, _)| (opcode, operands));
        all.take_while(|&(opcode, _)| opcode != op::FUNCTION)
    }

    /// The instructions of all functions.
    pub fn functions(&self) -> impl Iterator<Item = (u32, &'a [u32])> + use<'a> {
        let all = instructions(self.spirv).map(|(opcode, operands, _)| (opcode, operands));
        all.skip_while(|&(opcode, _)| opcode != op::FUNCTION)
    }

    /// The ids of the module as it was given are below this.
    pub fn given_ids(&self) -> usize {
        self.definitions.len()
    }

    /// A type's opcode and its operands after its id, or all those of a constant or a variable.
    pub fn definition(&self, id: Id) -> (u32, &'a [u32]) {
        self.definitions.get(id as usize).copied().unwrap_or_default()
    }

    /// The binding number, pointer type and block type of `id`, if it is a storage buffer.
    pub fn storage_buffer(&self, id: Id) -> Option<(u32, Id, Id)> {
        let (op::VARIABLE, &[pointer, _, class::STORAGE_BUFFER]) = self.definition(id) else {
            return None;
        };
        Some((self.decoration(id, decoration::BINDING)?, pointer, self.pointee(pointer)))
    }

    pub fn pointee(&self, pointer: Id) -> Id {
        self.definition(pointer).1.last().copied().unwrap_or(0)
    }

    /// The decoration's value, or 0 if it has none.
    pub fn decoration(&self, id: Id, which: u32) -> Option<u32> {
        self.value_after(op::DECORATE, &[id, which])
    }

    pub fn member_decoration(&self, id: Id, member: u32, which: u32) -> Option<u32> {
        self.value_after(op::MEMBER_DECORATE, &[id, member, which])
    }

    fn value_after(&self, opcode: u32, start: &[u32]) -> Option<u32> {
        let mut same_kind = self.decorations.iter().filter(|found| found.0 == opcode);
        let rest = same_kind.find_map(|found| found.1.strip_prefix(start))?;
        Some(rest.first().copied().unwrap_or(0))
    }

    pub fn new_id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// Reuses an equal type if there is one, since most may be declared only once.
    pub fn shared_type(&mut self, opcode: u32, operands: &[u32]) -> Id {
        let key = [&[opcode], operands].concat();
        self.find_shared(&key).unwrap_or_else(|| {
            let id = self.own_type(opcode, operands);
            self.shared.push((key, id));
            id
        })
    }

    /// A type that is new, and so may be decorated.
    pub fn own_type(&mut self, opcode: u32, operands: &[u32]) -> Id {
        let id = self.new_id();
        append(&mut self.new_globals, opcode, &[&[id], operands].concat());
        id
    }

    pub fn constant(&mut self, value: u32) -> Id {
        let key = vec![op::CONSTANT, value];
        self.find_shared(&key).unwrap_or_else(|| {
            let id = self.new_id();
            append(&mut self.new_globals, op::CONSTANT, &[self.uint, id, value]);
            self.shared.push((key, id));
            id
        })
    }

    fn find_shared(&self, key: &[u32]) -> Option<Id> {
        self.shared.iter().find(|known| known.0 == key).map(|known| known.1)
    }

    /// A buffer of set 0 whose one member is `array`, with these decorations.
    pub fn declare_buffer(&mut self, class: u32, binding: u32, array: Id, access: &[u32]) -> Id {
        let block = self.own_type(op::TYPE_STRUCT, &[array]);
        let (pointer, variable) = (self.own_type(op::TYPE_POINTER, &[class, block]), self.new_id());
        append(&mut self.new_globals, op::VARIABLE, &[pointer, variable, class]);
        self.decorate(&[block, decoration::BLOCK]);
        self.decorate(&[variable, decoration::DESCRIPTOR_SET, 0]);
        self.decorate(&[variable, decoration::BINDING, binding]);
        append(&mut self.new_decorations, op::MEMBER_DECORATE, &[block, 0, decoration::OFFSET, 0]);
        for &which in access {
            append(&mut self.new_decorations, op::MEMBER_DECORATE, &[block, 0, which]);
        }
        variable
    }

    pub fn decorate(&mut self, operands: &[u32]) {
        append(&mut self.new_decorations, op::DECORATE, operands);
    }

    /// An earlier edit may have declared it already.
    fn declare_places(&mut self) -> Id {
        for &(opcode, operands) in &self.decorations {
            if let (op::DECORATE, &[id, decoration::BINDING, PLACES_BINDING]) = (opcode, operands) {
                return id;
            }
        }
        let quad = self.shared_type(op::TYPE_VECTOR, &[self.uint, 4]);
        let len = self.constant(PLACES_QUADS);
        let array = self.own_type(op::TYPE_ARRAY, &[quad, len]);
        self.decorate(&[array, decoration::ARRAY_STRIDE, 16]);
        self.declare_buffer(class::UNIFORM, PLACES_BINDING, array, &[])
    }

    /// Loads one word of what the recorder says about the slice at `binding`.
    pub fn place(&mut self, binding: u32, word: PlaceWord) -> Id {
        let pointer = self.shared_type(op::TYPE_POINTER, &[class::UNIFORM, self.uint]);
        let at = word.at(binding) as u32;
        let [member, quad, part] = [0, at / 4, at % 4].map(|index| self.constant(index));
        let pointer = self.compute(op::ACCESS_CHAIN, pointer, &[self.places, member, quad, part]);
        self.compute(op::LOAD, self.uint, &[pointer])
    }

    pub fn emit(&mut self, opcode: u32, operands: &[u32]) {
        append(&mut self.code, opcode, operands);
    }

    /// Emits an instruction that has a result of type `ty`, and gives that.
    pub fn compute(&mut self, opcode: u32, ty: Id, operands: &[u32]) -> Id {
        let id = self.new_id();
        self.emit(opcode, &[&[ty, id], operands].concat());
        id
    }

    /// The same for an operation on a `uint` and a constant.
    pub fn with_constant(&mut self, opcode: u32, first: Id, second: u32) -> Id {
        let second = self.constant(second);
        self.compute(opcode, self.uint, &[first, second])
    }

    /// The whole module. `declare` writes each of the given declarations, as it is or edited.
    pub fn finish(&self, declare: Declare) -> Vec<u32> {
        let mut words = self.spirv[..HEADER_WORDS].to_vec();
        words[BOUND_AT] = self.bound;
        // Decorations come just before the first type.
        let mut decorations = &self.new_decorations[..];
        for (opcode, operands) in self.declarations() {
            if (op::TYPE_VOID..op::CONSTANT).contains(&opcode) {
                words.extend(std::mem::take(&mut decorations));
            }
            declare(&mut words, opcode, operands);
        }
        words.extend(&self.new_globals);
        words.extend(&self.code);
        words
    }
}
