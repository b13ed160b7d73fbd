//! The Rust module for one kernel.

use std::collections::BTreeMap;

use crate::compile::Variant;
use crate::kernel::EMULATED;
use crate::reflect::{self, Binding, Constant, Interface, Kind};
use crate::{Error, Kernel};

pub(crate) fn module(kernel: &Kernel, variants: &[Variant]) -> Result<String, Error> {
    let failed = |why: &str| Error::Interface(format!("{}: {why}", kernel.path.display()));
    let first = variants.first().ok_or_else(|| failed("no variant is left to compile"))?;
    let interface = &first.interface;
    if let Some(other) = variants.iter().find(|v| !same_fields(&v.interface, interface)) {
        return Err(failed(&format!(
            "variants {:?} and {:?} declare different bindings, push constants or \
             specialization constants",
            first.defines.0, other.defines.0
        )));
    }
    let items = [
        variant_struct(kernel),
        spec_struct(&interface.constants),
        push_struct(interface),
        args_struct(interface),
        link_function(kernel, variants),
        shader_functions(kernel, &interface.constants),
    ];
    Ok(format!(
        "#[allow(dead_code, missing_docs, unused, clippy::all, clippy::pedantic)]\n\
         pub mod r#{} {{\n{}}}\n",
        kernel.name,
        items.concat()
    ))
}

fn same_fields(a: &Interface, b: &Interface) -> bool {
    let fields = |i: &Interface| -> Vec<_> {
        i.bindings.iter().map(|b| (b.index, b.name.clone(), b.kind)).collect()
    };
    fields(a) == fields(b) && a.push == b.push && a.constants == b.constants
}

fn each<T>(items: impl IntoIterator<Item = T>, line: impl FnMut(T) -> String) -> String {
    items.into_iter().map(line).collect()
}

fn variant_struct(kernel: &Kernel) -> String {
    let fields = each(kernel.axes.iter().filter(|a| a.name != EMULATED), |axis| {
        let ty = if axis.is_flag { "bool" } else { "u32" };
        format!("pub r#{}: {ty},\n", axis.field())
    });
    format!("#[derive(Clone, Copy, Debug, Default)]\npub struct Variant {{\n{fields}}}\n")
}

fn spec_struct(constants: &[Constant]) -> String {
    let fields = each(constants, |c| format!("pub r#{}: {},\n", c.name, c.rust_type));
    let defaults = each(constants, |c| match (c.rust_type.as_str(), c.default_bits) {
        ("bool", bits) => format!("r#{}: {},\n", c.name, bits != 0),
        ("f32", bits) => format!("r#{}: f32::from_bits({bits}),\n", c.name),
        (ty, bits) => format!("r#{}: {bits}u32 as {ty},\n", c.name),
    });
    format!(
        "#[derive(Clone, Copy, Debug)]\npub struct Spec {{\n{fields}}}\n\
         impl Default for Spec {{ fn default() -> Self {{ Self {{\n{defaults}}} }} }}\n"
    )
}

fn push_struct(interface: &Interface) -> String {
    let mut end = 0;
    let fields = each(&interface.push, |member| {
        let (at, gap) = (end, member.offset - end);
        end = member.offset + member.size;
        let padding = if gap > 0 { format!("_padding{at}: [u8; {gap}],\n") } else { String::new() };
        format!("{padding}pub r#{}: {},\n", member.name, member.rust_type)
    });
    format!(
        "#[repr(C)]\n#[derive(Clone, Copy, Debug)]\npub struct Push {{\n{fields}}}\n\
         const _: () = assert!(::core::mem::size_of::<Push>() == {end});\n\
         // SAFETY: the fields are plain numbers, and their sizes add up to the struct's.\n\
         unsafe impl ::vkprim::bytemuck::Zeroable for Push {{}}\n\
         unsafe impl ::vkprim::bytemuck::Pod for Push {{}}\n"
    )
}

fn args_struct(interface: &Interface) -> String {
    let values = || reflect::values(&interface.bindings, &interface.push);
    let spelling = |b: &Binding| match b.kind {
        Kind::Buffer => ("Bytes", "buffer"),
        Kind::SampledImage | Kind::StorageImage => ("ImageView", "image"),
    };
    let fields =
        each(&interface.bindings, |b| format!("pub r#{}: ::vkprim::{},\n", b.name, spelling(b).0))
            + &each(values(), |m| format!("pub r#{}: {},\n", m.name, m.rust_type));
    let writes = each(&interface.bindings, |b| {
        format!("out.{}({}, self.r#{});\n", spelling(b).1, b.index, b.name)
    }) + &each(values(), |m| format!("push.r#{0} = self.r#{0};\n", m.name));
    format!(
        "#[derive(Clone, Copy, Debug)]\npub struct Args {{\n{fields}}}\n\
         impl ::vkprim::Args for Args {{\nfn write(&self, out: &mut ::vkprim::ArgWriter) {{\n\
         let mut push: Push = ::vkprim::bytemuck::Zeroable::zeroed();\n\
         {writes}out.push_constants(&push);\n}}\n}}\n"
    )
}

/// A static for each variant, and `link`, which is all that names them.
fn link_function(kernel: &Kernel, variants: &[Variant]) -> String {
    // Variants that come out the same share one static. They are numbered in the variants' order,
    // since a file's name changes with the folder that its source is in.
    let (mut numbers, mut statics) = (BTreeMap::new(), String::new());
    let arms = each(variants, |variant| {
        let next = numbers.len();
        let number = *numbers.entry(&variant.spirv).or_insert_with(|| {
            statics += &module_static(next, variant);
            next
        });
        let pattern = each(&variant.defines.0, |(_, value)| format!("{value}, "));
        format!("({pattern}) => Some(&MODULE_{number}),\n")
    });
    let selector = each(&kernel.axes, |axis| match axis.name.as_str() {
        EMULATED => "emulated as u32, ".to_owned(),
        _ => format!("variant.r#{} as u32, ", axis.field()),
    });
    // Inlined, so that an optimised build drops what a constant field of the variant rules out.
    format!(
        "{statics}#[inline(always)]\n\
         const fn form(variant: Variant, emulated: bool) -> Option<&'static ::vkprim::Module> {{\n\
         match ({selector}) {{\n{arms}_ => None,\n}}\n}}\n\
         #[derive(Clone, Copy, Debug)]\n\
         pub struct Linked(Variant, [Option<&'static ::vkprim::Module>; 2]);\n\
         #[inline(always)]\npub const fn link(variant: Variant) -> Linked {{\n\
         Linked(variant, [form(variant, false), form(variant, true)])\n}}\n"
    )
}

fn module_static(number: usize, variant: &Variant) -> String {
    let Variant { spirv, interface, usage, .. } = variant;
    let used = interface.bindings.iter().filter(|b| usage.bindings.contains(&b.index));
    format!(
        "static MODULE_{number}: ::vkprim::Module = ::vkprim::Module {{\n\
         packed: include_bytes!({spirv:?}), bindings: &[{}], full_subgroups: {} }};\n",
        each(used, binding),
        usage.lanes
    )
}

fn shader_functions(kernel: &Kernel, constants: &[Constant]) -> String {
    let constants = each(constants, |c| {
        let bits = if c.rust_type == "f32" { ".to_bits()" } else { " as u32" };
        format!("({}, spec.r#{}{bits}), ", c.id, c.name)
    });
    let result = "::vkprim::Result<::vkprim::Shader<Args>>";
    format!(
        "impl Linked {{\n\
         pub fn shader(self, device: &::vkprim::Device, spec: Spec) -> {result} {{\n\
         let kernel = ({:?}, ::core::mem::size_of::<Push>());\n\
         ::vkprim::Module::shader(device, kernel, (&self.0, self.1), &[{constants}])\n}}\n}}\n\
         #[inline(always)]\n\
         pub fn shader(device: &::vkprim::Device, variant: Variant, spec: Spec) -> {result} {{\n\
         link(variant).shader(device, spec)\n}}\n",
        kernel.name
    )
}

fn binding(binding: &Binding) -> String {
    let Binding { index, name, .. } = binding;
    let kind = match binding.kind {
        Kind::Buffer => "buffer",
        Kind::SampledImage => "sampled_image",
        Kind::StorageImage => "storage_image",
    };
    let access = match (binding.reads, binding.writes) {
        (_, false) => ".read_only()",
        (false, true) => ".write_only()",
        (true, true) => "",
    };
    let start = each(binding.start, |(offset, stride)| format!(".start_index({offset}, {stride})"));
    format!("::vkprim::Binding::{kind}({index}, {name:?}){access}{start}, ")
}
