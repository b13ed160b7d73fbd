//! A static for each variant of a kernel, and the functions that choose among them.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use crate::compile::Variant;
use crate::kernel::{EMULATED, Kernel};
use crate::reflect::{Binding, Interface, Kind};
use crate::rust::{identifier, number};

pub(super) fn items(kernel: &Kernel, variants: &[Variant], interface: &Interface) -> TokenStream {
    let (link, shader) = (link_function(kernel, variants), shader_functions(kernel, interface));
    quote! { #link #shader }
}

/// `link` is all that names the statics.
fn link_function(kernel: &Kernel, variants: &[Variant]) -> TokenStream {
    // Variants that come out the same share one static. They are numbered in the variants' order,
    // since a file's name changes with the folder that its source is in.
    let (mut names, mut statics, mut arms) = (BTreeMap::new(), Vec::new(), Vec::new());
    for variant in variants {
        let next = format_ident!("MODULE_{}", names.len());
        let name = names.entry(&variant.spirv).or_insert_with(|| {
            statics.push(module_static(&next, variant));
            next
        });
        let values = variant.defines.0.iter().map(|&(_, value)| number(value));
        arms.push(quote!((#(#values,)*) => Some(&#name),));
    }
    let selector = kernel.axes.iter().map(|axis| {
        let field = identifier(&axis.field());
        if axis.name == EMULATED { quote!(emulated as u32) } else { quote!(variant.#field as u32) }
    });
    // Inlined, so that an optimised build drops what a constant field of the variant rules out.
    quote! {
        #(#statics)*
        #[inline(always)]
        const fn form(variant: Variant, emulated: bool) -> Option<&'static ::vkprim::Module> {
            match (#(#selector,)*) { #(#arms)* _ => None }
        }
        #[derive(Clone, Copy, Debug)]
        pub struct Linked(Variant, [Option<&'static ::vkprim::Module>; 2]);
        #[inline(always)]
        pub const fn link(variant: Variant) -> Linked {
            Linked(variant, [form(variant, false), form(variant, true)])
        }
    }
}

fn module_static(name: &Ident, Variant { spirv, interface, usage, .. }: &Variant) -> TokenStream {
    let used = interface.bindings.iter().filter(|b| usage.bindings.contains(&b.index)).map(binding);
    let (path, full_subgroups) = (spirv.to_string_lossy(), usage.lanes);
    quote! {
        static #name: ::vkprim::Module = ::vkprim::Module {
            packed: include_bytes!(#path),
            bindings: &[#(#used),*],
            full_subgroups: #full_subgroups,
        };
    }
}

fn binding(binding: &Binding) -> TokenStream {
    let (index, name) = (number(binding.index), &binding.name);
    let kind = match binding.kind {
        Kind::Buffer => quote!(buffer),
        Kind::SampledImage => quote!(sampled_image),
        Kind::StorageImage => quote!(storage_image),
        Kind::Params => return quote!(::vkprim::Binding::operator_params()),
    };
    let access = match (binding.reads, binding.writes) {
        (_, false) => quote!(.read_only()),
        (false, true) => quote!(.write_only()),
        (true, true) => quote!(),
    };
    let start = binding.start.map(|(offset, stride)| {
        let (offset, stride) = (number(offset), number(stride));
        quote!(.start_index(#offset, #stride))
    });
    quote!(::vkprim::Binding::#kind(#index, #name) #access #start)
}

fn shader_functions(kernel: &Kernel, interface: &Interface) -> TokenStream {
    let constants = interface.constants.iter().map(|constant| {
        let (id, field) = (number(constant.id), identifier(&constant.name));
        match constant.rust_type.as_str() {
            "f32" => quote!((#id, spec.#field.to_bits())),
            _ => quote!((#id, spec.#field as u32)),
        }
    });
    let name = &kernel.name;
    let push_size = number(interface.push.last().map_or(0, |last| last.offset + last.size));
    let result = quote!(::vkprim::Result<::vkprim::Shader<Args>>);
    quote! {
        impl Linked {
            pub fn shader(self, device: &::vkprim::Device, spec: Spec) -> #result {
                let kernel = (#name, #push_size);
                ::vkprim::Module::shader(device, kernel, (&self.0, self.1), &[#(#constants),*])
            }
        }
        #[inline(always)]
        pub fn shader(device: &::vkprim::Device, variant: Variant, spec: Spec) -> #result {
            link(variant).shader(device, spec)
        }
    }
}
