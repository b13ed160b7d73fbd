//! What a SPIR-V module declares and uses.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::dr::{self, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use crate::bridge::{EXTRAS, PARAMS_BINDING};
use crate::rust::rust_name;
use crate::words::{self, HEADER_WORDS};

/// Specialization constants from this id up belong to vkprim's includes, and are in no `Spec`.
const FIRST_RESERVED_ID: u32 = 2000;
/// Those of them that the device sets: the fewest and the most lanes of a subgroup.
const LANE_IDS: [u32; 2] = [2000, 2001];
const MAX_PUSH_BYTES: u32 = 128;

type Result<T> = std::result::Result<T, String>;

pub(crate) struct Interface {
    pub bindings: Vec<Binding>,
    pub push: Vec<Member>,
    pub constants: Vec<Constant>,
}

pub(crate) struct Binding {
    pub index: u32,
    pub name: String,
    pub kind: Kind,
    pub reads: bool,
    pub writes: bool,
    /// The offset of the `_at` push constant, and the stride of the array that it indexes.
    pub start: Option<(u32, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Buffer,
    SampledImage,
    StorageImage,
    /// The uniform buffer of a custom operator's large `Params`.
    Params,
}

#[derive(PartialEq)]
pub(crate) struct Member {
    /// `FIELD_MEMBER` for a member of a struct.
    pub name: String,
    pub offset: u32,
    pub size: u32,
    pub rust_type: String,
    pub nested: Option<Nested>,
}

/// Where a push constant is a member of a struct: `struct_name field;` holds `member`.
#[derive(PartialEq)]
pub(crate) struct Nested {
    pub struct_name: String,
    pub field: String,
    pub member: String,
}

#[derive(PartialEq)]
pub(crate) struct Constant {
    pub id: u32,
    pub name: String,
    pub rust_type: String,
    pub default_bits: u32,
}

pub(crate) struct Usage {
    pub bindings: BTreeSet<u32>,
    /// Whether the module relies on the lane counts that the device sets.
    pub lanes: bool,
}

pub(crate) fn interface(spirv: &[u8]) -> Result<Interface> {
    let module = Reader(declarations(spirv)?);
    let push = module.push_constants()?;
    Ok(Interface { bindings: module.bindings(&push)?, constants: module.constants()?, push })
}

pub(crate) fn usage(spirv: &[u8]) -> Result<Usage> {
    let module = dr::load_bytes(spirv).map_err(|e| e.to_string())?;
    let values = |which| {
        module.annotations.iter().filter_map(move |annotation| match annotation.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(kind), Operand::LiteralBit32(value)] => {
                (kind == which).then_some((id, value))
            }
            _ => None,
        })
    };
    let bindings = BTreeMap::from_iter(values(Decoration::Binding));
    let code = module.functions.iter().flat_map(|f| f.all_inst_iter());
    let used = code.flat_map(|i| &i.operands).filter_map(Operand::id_ref_any);
    Ok(Usage {
        bindings: used.filter_map(|id| bindings.get(&id).copied()).collect(),
        lanes: values(Decoration::SpecId).any(|(_, id)| LANE_IDS.contains(&id)),
    })
}

/// The module without its functions, which are most of it.
pub(crate) fn declarations(spirv: &[u8]) -> Result<Module> {
    let words = words::of(spirv);
    let before = words::instructions(&words).take_while(|one| one[0] as u16 != Op::Function as u16);
    let end = HEADER_WORDS + before.map(<[u32]>::len).sum::<usize>();
    dr::load_words(&words[..end.min(words.len())]).map_err(|e| e.to_string())
}

/// The type, constant or global variable `id`.
pub(crate) fn definition(module: &Module, id: u32) -> Result<&Instruction> {
    let found = module.types_global_values.iter().find(|value| value.result_id == Some(id));
    found.ok_or_else(|| format!("nothing defines the id {id}"))
}

struct Reader(Module);

impl Reader {
    fn bindings(&self, push: &[Member]) -> Result<Vec<Binding>> {
        let by_member = self.named_bindings(push, &BTreeSet::new())?;
        let bindings = self.named_bindings(push, &clashes(&by_member, push))?;
        match clashes(&bindings, push).first() {
            None => Ok(bindings),
            Some(name) => Err(format!(
                "two of the bindings and push constants would be the field {name}; \
                 give each such block an instance name of its own, as in `buffer A {{ ... }} a;`"
            )),
        }
    }

    /// A block whose first member's name is `taken` goes by its instance's name.
    fn named_bindings(&self, push: &[Member], taken: &BTreeSet<String>) -> Result<Vec<Binding>> {
        let mut views: BTreeMap<u32, Vec<Binding>> = BTreeMap::new();
        for (id, class, ty) in self.variables()? {
            if let Some(index) = self.decoration(id, Decoration::Binding) {
                let names = [self.member_name(ty.result_id.unwrap_or(0), 0), self.name(id)];
                let names = names.into_iter().flatten().map(|name| rust_name(&name, |_| false));
                let name = names.min_by_key(|name| taken.contains(name));
                let name = name.ok_or_else(|| format!("binding {index} has no name"))?;
                let view = self.binding(index, name, id, class, ty, push)?;
                views.entry(index).or_default().push(view);
            }
        }
        let merge = |views: Vec<Binding>| {
            let (reads, writes) = (views.iter().any(|v| v.reads), views.iter().any(|v| v.writes));
            let main = views.into_iter().min_by_key(|v| (v.start.is_none(), v.name.clone()))?;
            Some(Binding { reads, writes, ..main })
        };
        Ok(views.into_values().filter_map(merge).collect())
    }

    fn binding(
        &self,
        index: u32,
        name: String,
        id: u32,
        class: StorageClass,
        ty: &Instruction,
        push: &[Member],
    ) -> Result<Binding> {
        if self.decoration(id, Decoration::DescriptorSet).unwrap_or(0) != 0 {
            return Err(format!("binding {index} is not in set 0, the only set that vkprim binds"));
        }
        let block = ty.result_id.unwrap_or(0);
        let kind = match (class, ty.class.opcode) {
            (StorageClass::StorageBuffer, Op::TypeStruct) => Kind::Buffer,
            (StorageClass::Uniform, _) if index == PARAMS_BINDING && name == "vkp_params" => {
                Kind::Params
            }
            (_, Op::TypeImage) if literal(ty, 5) == Some(2) => Kind::StorageImage,
            (_, Op::TypeImage) => Kind::SampledImage,
            _ => {
                return Err(format!(
                    "binding {index} must be one storage buffer, `texture2D` or `image2D`"
                ));
            }
        };
        let members = if kind == Kind::Buffer { ty.operands.len() as u32 } else { 0 };
        let lacks = |decoration| {
            self.decoration(id, decoration).is_none()
                && (members == 0
                    || (0..members).any(|m| self.of_member(block, m, decoration).is_none()))
        };
        // Any other type makes it a push constant like the rest, such as a `vec4 look_at`.
        let (at_name, words) = (format!("{name}_at"), push.iter().filter(|m| m.rust_type == "u32"));
        let in_a_struct = |m: &&Member| m.nested.as_ref().is_some_and(|n| n.member == at_name);
        let at = words.clone().find(|m| m.name == at_name).or(words.clone().find(in_a_struct));
        let extra = EXTRAS.iter().find(|extra| extra.array() == name);
        let params = push.iter().find(|member| member.name == "params");
        let of_extra =
            extra.zip(params).map(|(extra, params)| params.offset + 4 * extra.start_word);
        let start = match of_extra.or(at.map(|at| at.offset)).filter(|_| kind == Kind::Buffer) {
            Some(at) => {
                let stride = self.decoration(id_at(ty, 0)?, Decoration::ArrayStride);
                let why = || {
                    format!(
                        "{name}_at is the index at which {name} starts, so {name} must be an \
                         array alone in its block; make it one, or rename {name}_at"
                    )
                };
                Some((at, stride.filter(|_| members == 1).ok_or_else(why)?))
            }
            None => None,
        };
        let writes = kind != Kind::SampledImage && lacks(Decoration::NonWritable);
        let name = extra.map_or(name, |extra| extra.ty.to_owned());
        Ok(Binding { index, name, kind, reads: lacks(Decoration::NonReadable), writes, start })
    }

    fn push_constants(&self) -> Result<Vec<Member>> {
        let variables = self.variables()?;
        let Some(&(_, _, ty)) = variables.iter().find(|v| v.1 == StorageClass::PushConstant) else {
            return Ok(Vec::new());
        };
        let mut members = Vec::new();
        for (field, offset, field_type) in self.members_of(ty)? {
            let definition = self.definition(field_type)?;
            if definition.class.opcode != Op::TypeStruct {
                members.push(self.push_constant(field, offset, field_type, None)?);
                continue;
            }
            let struct_name = self.name(field_type).ok_or("a struct has no name")?;
            for (member, inner_offset, ty) in self.members_of(definition)? {
                let name = format!("{field}_{member}");
                let struct_name = rust_name(&struct_name, |_| false);
                let nested = Nested { struct_name, field: field.clone(), member };
                members.push(self.push_constant(name, offset + inner_offset, ty, Some(nested))?);
            }
        }
        members.sort_by_key(|m| m.offset);
        Ok(members)
    }

    /// The name, offset and type of each member of a struct.
    fn members_of(&self, ty: &Instruction) -> Result<Vec<(String, u32, u32)>> {
        let id = ty.result_id.unwrap_or(0);
        let member = |index: u32| {
            let name = self.member_name(id, index).ok_or("a push constant has no name")?;
            let offset = self.of_member(id, index, Decoration::Offset).unwrap_or(0);
            Ok((rust_name(&name, |_| false), offset, id_at(ty, index as usize)?))
        };
        (0..ty.operands.len() as u32).map(member).collect()
    }

    fn push_constant(
        &self,
        name: String,
        offset: u32,
        ty: u32,
        nested: Option<Nested>,
    ) -> Result<Member> {
        let (rust_type, size) =
            self.rust_type(ty).map_err(|why| format!("push constant {name}: {why}"))?;
        if offset + size > MAX_PUSH_BYTES {
            return Err(format!("push constant {name} ends past {MAX_PUSH_BYTES} bytes"));
        }
        Ok(Member { name, offset, size, rust_type, nested })
    }

    fn constants(&self) -> Result<Vec<Constant>> {
        let mut constants = BTreeMap::<u32, Constant>::new();
        for value in &self.0.types_global_values {
            let result = value.result_id.unwrap_or(0);
            let Some(id) = self.decoration(result, Decoration::SpecId) else { continue };
            if id >= FIRST_RESERVED_ID {
                continue;
            }
            // `local_size_x_id` makes a constant without a name; a named twin takes its place.
            let is_taken = |name: &str| constants.values().any(|c| c.name == name && c.id != id);
            let name = match self.name(result) {
                Some(name) => rust_name(&name.to_lowercase(), is_taken),
                None if constants.contains_key(&id) => continue,
                None => format!("constant_{id}"),
            };
            let (rust_type, default_bits) = match value.class.opcode {
                Op::SpecConstantTrue => ("bool".into(), 1),
                Op::SpecConstantFalse => ("bool".into(), 0),
                _ => {
                    let ty = self.rust_type(value.result_type.unwrap_or(0));
                    (ty.map_err(|why| format!("{name}: {why}"))?.0, literal(value, 0).unwrap_or(0))
                }
            };
            constants.insert(id, Constant { id, name, rust_type, default_bits });
        }
        Ok(constants.into_values().collect())
    }

    /// The Rust spelling of a type, and its size in bytes.
    fn rust_type(&self, id: u32) -> Result<(String, u32)> {
        let ty = self.definition(id)?;
        let repeat = |count: Option<u32>| {
            let (element, size) = self.rust_type(id_at(ty, 0)?)?;
            let count = count.ok_or("an array's length must be a literal")?;
            if self.decoration(id, Decoration::ArrayStride).is_some_and(|stride| stride != size) {
                return Err("array elements must have no padding".to_owned());
            }
            Ok((format!("[{element}; {count}]"), size * count))
        };
        match (ty.class.opcode, literal(ty, 0)) {
            (Op::TypeInt, Some(32)) if literal(ty, 1) == Some(1) => Ok(("i32".into(), 4)),
            (Op::TypeInt, Some(32)) => Ok(("u32".into(), 4)),
            (Op::TypeFloat, Some(32)) => Ok(("f32".into(), 4)),
            (Op::TypeVector, _) => repeat(literal(ty, 1)),
            (Op::TypeMatrix, _) if literal(self.definition(id_at(ty, 0)?)?, 1) == Some(4) => {
                repeat(literal(ty, 1))
            }
            (Op::TypeArray, _) => repeat(literal(self.definition(id_at(ty, 1)?)?, 0)),
            _ => Err("use 32-bit scalars, vectors, arrays, or matrices of four rows".into()),
        }
    }

    /// Each global variable's id, storage class and pointee type.
    fn variables(&self) -> Result<Vec<(u32, StorageClass, &Instruction)>> {
        let mut variables = Vec::new();
        for variable in &self.0.types_global_values {
            if let (Op::Variable, Some(&Operand::StorageClass(class))) =
                (variable.class.opcode, variable.operands.first())
            {
                let pointer = self.definition(variable.result_type.unwrap_or(0))?;
                let pointee = self.definition(id_at(pointer, 1)?)?;
                variables.push((variable.result_id.unwrap_or(0), class, pointee));
            }
        }
        Ok(variables)
    }

    fn definition(&self, id: u32) -> Result<&Instruction> {
        definition(&self.0, id)
    }

    /// The decoration's value, or 0 if it has none.
    fn decoration(&self, id: u32, which: Decoration) -> Option<u32> {
        let key = [Operand::IdRef(id), Operand::Decoration(which)];
        find(&self.0.annotations, &key).map(|i| literal(i, key.len()).unwrap_or(0))
    }

    fn of_member(&self, id: u32, member: u32, which: Decoration) -> Option<u32> {
        let key = [Operand::IdRef(id), Operand::LiteralBit32(member), Operand::Decoration(which)];
        find(&self.0.annotations, &key).map(|i| literal(i, key.len()).unwrap_or(0))
    }

    fn name(&self, id: u32) -> Option<String> {
        text(find(&self.0.debug_names, &[Operand::IdRef(id)])?, 1)
    }

    fn member_name(&self, id: u32, member: u32) -> Option<String> {
        text(find(&self.0.debug_names, &[Operand::IdRef(id), Operand::LiteralBit32(member)])?, 2)
    }
}

/// The push constants that the user sets: all but those which say where a binding starts.
pub(crate) fn values<'a>(
    bindings: &'a [Binding],
    push: &'a [Member],
) -> impl Iterator<Item = &'a Member> {
    push.iter().filter(|m| bindings.iter().all(|b| b.start.is_none_or(|(at, _)| at != m.offset)))
}

/// The names that more than one field of `Args` would have.
fn clashes(bindings: &[Binding], push: &[Member]) -> BTreeSet<String> {
    let fields = bindings.iter().map(|b| &b.name).chain(values(bindings, push).map(|m| &m.name));
    let mut seen = BTreeSet::new();
    fields.filter(|&name| !seen.insert(name)).cloned().collect()
}

fn find<'a>(among: &'a [Instruction], operands: &[Operand]) -> Option<&'a Instruction> {
    among.iter().find(|i| i.operands.starts_with(operands))
}

fn literal(instruction: &Instruction, index: usize) -> Option<u32> {
    match instruction.operands.get(index)? {
        Operand::LiteralBit32(value) => Some(*value),
        _ => None,
    }
}

fn text(instruction: &Instruction, index: usize) -> Option<String> {
    match instruction.operands.get(index)? {
        Operand::LiteralString(text) if !text.is_empty() => Some(text.clone()),
        _ => None,
    }
}

fn id_at(instruction: &Instruction, index: usize) -> Result<u32> {
    let id = instruction.operands.get(index).and_then(Operand::id_ref_any);
    id.ok_or_else(|| format!("malformed {}", instruction.class.opname))
}
