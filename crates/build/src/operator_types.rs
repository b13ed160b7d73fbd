//! The Rust side of a custom operator's types, in their std430 layout.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op};

use crate::isolate;
use crate::layout::Layout;
use crate::reflect;
use crate::rust::{identifier, number, plain_data, rust_name, tokens};

/// The types that a probe shader may declare, by binding. For each it has a buffer `Vkp<name>`
/// with an array of them, and a private variable `vkp_<name>`.
pub(crate) const PROBE_BINDINGS: [&str; 10] = [
    "Element",
    "Result",
    "Params",
    "Key",
    "Input",
    "Loaded",
    "Stored",
    "Output",
    "Extra",
    "SecondExtra",
];
/// The room for parameters in their uniform buffer.
pub(crate) const MAX_PARAMS_BYTES: u32 = 256;

/// In full, since a struct of the user's may be called `u32`.
pub(crate) fn primitive(name: &str) -> TokenStream {
    let name = tokens(name);
    quote!(::core::primitive::#name)
}

/// Rust's definitions of types, by their names. A struct also has its [`Type::outline`].
type Items = BTreeMap<String, (TokenStream, Option<String>)>;
/// The structs that earlier operators of a file have defined: by its outline, each one's module.
pub(crate) type SharedStructs = BTreeMap<String, Ident>;
type Result<T> = std::result::Result<T, String>;

/// Those of [`PROBE_BINDINGS`] that the operator defines.
pub(crate) struct Types(BTreeMap<&'static str, Type>);

/// A GLSL type.
enum Type {
    Scalar {
        rust: &'static str,
        bytes: u32,
    },
    /// A `u32` in memory.
    Bool,
    /// A vector, matrix or array, with the name of its constructor.
    Repeat {
        glsl: String,
        item: Box<Type>,
        count: u32,
        is_vector: bool,
    },
    Struct {
        /// As the user wrote it, and as it is inside a kernel.
        name: String,
        glsl: String,
        members: Vec<(String, Type)>,
    },
}

impl Types {
    pub fn reflect(spirv: &[u8]) -> Result<Self> {
        let (module, mut types) = (reflect::declarations(spirv)?, BTreeMap::new());
        for name in PROBE_BINDINGS {
            types.extend(probed(&module, name)?.map(|ty| (name, ty)));
        }
        let this = Self(types);
        match this.params_bytes() {
            Some(size) if size > MAX_PARAMS_BYTES => {
                Err(format!("Params takes {size} bytes; {MAX_PARAMS_BYTES} is the most"))
            }
            _ => Ok(this),
        }
    }

    /// Their definitions in `module`. A struct that is among the `shared` is that very type.
    pub fn rust(&self, module: &Ident, shared: &mut SharedStructs) -> TokenStream {
        let mut items = Items::new();
        for name in PROBE_BINDINGS {
            let Some(ty) = self.0.get(name) else { continue };
            let (rust, alias) = (ty.rust_padded(&mut items), identifier(name));
            // A struct of that very name needs no alias.
            items
                .entry(name.to_owned())
                .or_insert_with(|| (quote!(pub type #alias = #rust;), None));
        }
        items.entry("Params".into()).or_insert_with(|| {
            (
                quote!(
                    pub type Params = ();
                ),
                None,
            )
        });
        let define = |(name, (definition, outline)): (String, (TokenStream, Option<String>))| {
            let first =
                outline.map(|outline| &*shared.entry(outline).or_insert_with(|| module.clone()));
            let name = identifier(&name);
            first
                .filter(|&first| first != module)
                .map_or(definition, |first| quote!(pub use super::#first::#name;))
        };
        items.into_iter().map(define).collect()
    }

    /// Each by its name, as the element of an array.
    pub fn layouts(&self) -> Vec<(&'static str, Layout)> {
        self.0.iter().map(|(&name, ty)| (name, ty.layout_padded())).collect()
    }

    pub fn params_bytes(&self) -> Option<u32> {
        self.0.get("Params").map(Type::stride)
    }

    /// An expression that makes the `Params`, if there are any, from the words that `word_at` gives.
    pub fn params_glsl(&self, word_at: fn(u32) -> String) -> Result<Option<String>> {
        self.0.get("Params").map(|params| params.unpack(0, word_at)).transpose()
    }

    /// If an `Element` is just floats: how many, and how many its Rust type has.
    pub fn element_floats(&self) -> Option<(u32, u32)> {
        let is_float = |ty: &Type| matches!(ty, Type::Scalar { rust: "f32", .. });
        match self.0.get("Element")? {
            ty @ Type::Repeat { item, count, .. } if is_float(item) => {
                Some((*count, ty.stride() / 4))
            }
            ty => is_float(ty).then_some((1, 1)),
        }
    }

    /// The Rust type as which a computed `Key` is sorted.
    pub fn computed_key(&self) -> Result<TokenStream> {
        match self.0.get("Key") {
            Some(Type::Scalar { rust, .. }) => Ok(primitive(rust)),
            Some(Type::Repeat { glsl, .. }) if glsl == "uvec2" => Ok(primitive("u64")),
            _ => {
                Err("Key must be a 32- or 64-bit number, or a uvec2 with the low word first".into())
            }
        }
    }
}

impl Type {
    fn alignment(&self) -> u32 {
        match self {
            Self::Scalar { .. } | Self::Bool => self.size(),
            Self::Repeat { item, count, is_vector: true, .. } => {
                item.size() * count.next_power_of_two()
            }
            Self::Repeat { item, .. } => item.alignment(),
            Self::Struct { members, .. } => {
                members.iter().map(|member| member.1.alignment()).max().unwrap_or(4)
            }
        }
    }

    fn size(&self) -> u32 {
        match self {
            Self::Scalar { bytes, .. } => *bytes,
            Self::Bool => 4,
            Self::Repeat { item, count, .. } => item.stride() * count,
            Self::Struct { members, .. } => {
                let end = placed(members).last().map_or(0, |(at, _, ty)| at + ty.size());
                end.next_multiple_of(self.alignment())
            }
        }
    }

    /// Differs from the size only for a vector of three.
    fn stride(&self) -> u32 {
        self.size().next_multiple_of(self.alignment())
    }

    /// The Rust spelling. Structs that it needs are defined in `items`.
    fn rust(&self, items: &mut Items) -> TokenStream {
        match self {
            Self::Scalar { rust, .. } => primitive(rust),
            Self::Bool => primitive("u32"),
            Self::Repeat { item, count, .. } => {
                let (item, count) = (item.rust_padded(items), number(*count));
                quote!([#item; #count])
            }
            Self::Struct { name, members, .. } => {
                let name = rust_name(name, |_| false);
                let (ty, fields) = (identifier(&name), rust_fields(members, self.size(), items));
                let is_plain_data = plain_data(&ty, self.size());
                let definition = quote! {
                    #[repr(C)]
                    #[derive(Clone, Copy, Debug, PartialEq)]
                    pub struct #ty { #fields }
                    #is_plain_data
                    impl ::core::default::Default for #ty {
                        fn default() -> Self { ::vkprim::bytemuck::Zeroable::zeroed() }
                    }
                };
                items.insert(name, (definition, Some(self.outline())));
                quote!(#ty)
            }
        }
    }

    /// As the element of an array.
    fn rust_padded(&self, items: &mut Items) -> TokenStream {
        match self {
            Self::Repeat { item, count: 3, is_vector: true, .. } => {
                let item = item.rust(items);
                quote!([#item; 4])
            }
            _ => self.rust(items),
        }
    }

    fn layout(&self) -> Layout {
        match self {
            &Self::Scalar { rust, bytes } => Layout::Number { rust, bytes },
            Self::Bool => Layout::Number { rust: "u32", bytes: 4 },
            Self::Repeat { item, count, .. } => {
                Layout::Array { item: Box::new(item.layout_padded()), count: *count }
            }
            Self::Struct { name, members, .. } => {
                let member =
                    |(at, name, ty): (u32, &str, &Type)| (name.to_owned(), at, ty.layout());
                let members = placed(members).map(member).collect();
                Layout::Struct { name: name.clone(), size: self.size(), members }
            }
        }
    }

    /// As the element of an array.
    fn layout_padded(&self) -> Layout {
        match self.layout() {
            Layout::Array { item, .. } => {
                Layout::Array { count: self.stride() / item.size(), item }
            }
            other => other,
        }
    }

    /// Equal for two types just if they have the same names and layout, all the way down.
    fn outline(&self) -> String {
        match self {
            Self::Scalar { rust, .. } => (*rust).into(),
            Self::Bool => "bool".into(),
            Self::Repeat { item, count, .. } => {
                format!("[{}; {count}; {}]", item.outline(), self.size())
            }
            Self::Struct { name, members, .. } => {
                let member =
                    |(at, name, ty): (u32, &str, &Type)| format!("{at} {name}: {}, ", ty.outline());
                format!("{name} {{ {} }}", String::from_iter(placed(members).map(member)))
            }
        }
    }

    /// GLSL that makes a value of this type from the parameters at byte `at`. `word_at` gives the
    /// GLSL for their word with some number.
    fn unpack(&self, at: u32, word_at: fn(u32) -> String) -> Result<String> {
        let word = word_at(at / 4);
        let (constructor, parts): (&str, Result<Vec<_>>) = match self {
            Self::Scalar { rust: "f32", .. } => ("uintBitsToFloat", Ok(vec![word])),
            Self::Scalar { bytes: 4, .. } | Self::Bool => (self.glsl(), Ok(vec![word])),
            Self::Scalar { .. } => return Err("Params must hold only 32-bit numbers".into()),
            Self::Repeat { glsl, item, count, .. } => {
                (glsl, (0..*count).map(|i| item.unpack(at + i * item.stride(), word_at)).collect())
            }
            Self::Struct { glsl, members, .. } => (
                glsl,
                placed(members).map(|(offset, _, ty)| ty.unpack(at + offset, word_at)).collect(),
            ),
        };
        Ok(format!("{constructor}({})", parts?.join(", ")))
    }

    /// The GLSL name, for types that `Params` may hold.
    fn glsl(&self) -> &str {
        match self {
            Self::Scalar { rust: "i32", .. } => "int",
            Self::Scalar { rust: "u32", .. } => "uint",
            Self::Scalar { .. } => "float",
            Self::Bool => "bool",
            Self::Repeat { glsl, .. } | Self::Struct { glsl, .. } => glsl,
        }
    }
}

/// The fields of a struct of `size` bytes, with one more for each gap.
fn rust_fields(members: &[(String, Type)], size: u32, items: &mut Items) -> TokenStream {
    let is_member = |name: &str| members.iter().any(|member| member.0 == name);
    let padding = |from: u32, to: u32| {
        let field = identifier(&rust_name(&format!("_padding{from}"), is_member));
        let (word, words) = (primitive("u32"), number((to - from) / 4));
        (from < to).then(|| quote!(pub #field: [#word; #words],))
    };
    let (mut fields, mut end) = (TokenStream::new(), 0);
    for (at, member, ty) in placed(members) {
        let name = identifier(&rust_name(member, |name| name != member && is_member(name)));
        let (gap, rust) = (padding(end, at), ty.rust(items));
        fields.extend(quote!(#gap pub #name: #rust,));
        end = at + ty.size();
    }
    fields.extend(padding(end, size));
    fields
}

/// Each member with its offset.
fn placed(members: &[(String, Type)]) -> impl Iterator<Item = (u32, &str, &Type)> {
    members.iter().scan(0u32, |end, (name, ty)| {
        let at = end.next_multiple_of(ty.alignment());
        *end = at + ty.size();
        Some((at, &**name, ty))
    })
}

/// The type that the probe declares as `name`. It is read from the private variable, since a
/// buffer turns `bool` into `uint`, and its stride is checked against the buffer's.
fn probed(module: &Module, name: &str) -> Result<Option<Type>> {
    let named = |name: String| {
        let name = Operand::LiteralString(name);
        let found = module.debug_names.iter().find(|i| i.operands.get(1) == Some(&name));
        found.map(|i| operand(module, i, 0)).transpose()
    };
    let (Some(variable), Some(block)) =
        (named(format!("vkp_{name}"))?, named(format!("Vkp{name}"))?)
    else {
        return Ok(None);
    };
    let pointer = definition(module, variable.result_type)?;
    let ty = read(module, operand(module, pointer, 1)?)?;
    let stride = [
        block.operands[0].clone(),
        Operand::Decoration(Decoration::ArrayStride),
        Operand::LiteralBit32(ty.stride()),
    ];
    if !module.annotations.iter().any(|i| i.operands == stride) {
        return Err(format!("{name} does not have the std430 layout"));
    }
    Ok(Some(ty))
}

fn read(module: &Module, ty: &Instruction) -> Result<Type> {
    let unsupported = || "use bool, 32- and 64-bit numbers, and composites of them".to_owned();
    let literal = |of: &Instruction, index: usize| match of.operands.get(index) {
        Some(&Operand::LiteralBit32(value)) => Ok(value),
        _ => Err(unsupported()),
    };
    let name = |key: &[Operand]| {
        let found = module.debug_names.iter().find_map(|i| match i.operands.strip_prefix(key) {
            Some([Operand::LiteralString(name)]) => Some(name.clone()),
            _ => None,
        });
        found.ok_or_else(unsupported)
    };
    let id = Operand::IdRef(ty.result_id.unwrap_or(0));
    match ty.class.opcode {
        Op::TypeBool => Ok(Type::Bool),
        Op::TypeInt | Op::TypeFloat => {
            let bits = literal(ty, 0)?;
            let rust = match (bits, literal(ty, 1).ok()) {
                (32, None) => "f32",
                (32, Some(0)) => "u32",
                (32, Some(_)) => "i32",
                (64, None) => "f64",
                (64, Some(0)) => "u64",
                (64, Some(_)) => "i64",
                _ => return Err(unsupported()),
            };
            Ok(Type::Scalar { rust, bytes: bits / 8 })
        }
        op @ (Op::TypeVector | Op::TypeMatrix | Op::TypeArray) => {
            let item = read(module, operand(module, ty, 0)?)?;
            let count = match op {
                Op::TypeArray => literal(operand(module, ty, 1)?, 0)?,
                _ => literal(ty, 1)?,
            };
            let inner = item.glsl();
            let glsl = match op {
                Op::TypeVector => format!("{}vec{count}", inner[..1].trim_matches('f')),
                Op::TypeMatrix => format!("mat{count}x{}", inner.trim_start_matches("vec")),
                _ => {
                    let (base, inner_sizes) =
                        inner.split_at(inner.find('[').unwrap_or(inner.len()));
                    format!("{base}[{count}]{inner_sizes}")
                }
            };
            Ok(Type::Repeat { glsl, item: Box::new(item), count, is_vector: op == Op::TypeVector })
        }
        Op::TypeStruct => {
            let member = |index: usize| {
                let name = name(&[id.clone(), Operand::LiteralBit32(index as u32)])?;
                Ok((name, read(module, operand(module, ty, index)?)?))
            };
            let members = (0..ty.operands.len()).map(member).collect::<Result<_>>()?;
            let glsl = name(std::slice::from_ref(&id))?;
            Ok(Type::Struct { name: isolate::restored(&glsl), glsl, members })
        }
        _ => Err(unsupported()),
    }
}

fn definition(module: &Module, id: Option<u32>) -> Result<&Instruction> {
    reflect::definition(module, id.unwrap_or(0))
}

fn operand<'a>(module: &'a Module, of: &Instruction, index: usize) -> Result<&'a Instruction> {
    definition(module, of.operands.get(index).and_then(Operand::id_ref_any))
}
