//! A kernel's `Push`, which is its push constants as they lie in memory, and its `Args`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::reflect::{self, Binding, Interface, Kind, Member};
use crate::rust::{identifier, number, plain_data, tokens};

pub(super) fn structs(interface: &Interface) -> TokenStream {
    let (push, args) = (push_struct(interface), args_struct(interface));
    quote! { #push #args }
}

fn push_struct(interface: &Interface) -> TokenStream {
    let (mut fields, mut end) = (Vec::new(), 0);
    for member in &interface.push {
        if member.offset > end {
            let (name, bytes) = (format_ident!("_padding{end}"), number(member.offset - end));
            fields.push(quote!(#name: [u8; #bytes]));
        }
        let (name, ty) = (identifier(&member.name), tokens(&member.rust_type));
        fields.push(quote!(pub #name: #ty));
        end = member.offset + member.size;
    }
    let is_plain_data = plain_data(&format_ident!("Push"), end);
    quote! {
        #[repr(C)]
        #[derive(Clone, Copy, Debug)]
        pub struct Push { #(#fields),* }
        #is_plain_data
    }
}

fn args_struct(interface: &Interface) -> TokenStream {
    let (mut fields, mut writes) = (Vec::new(), Vec::new());
    for binding in &interface.bindings {
        let (ty, set) = match binding.kind {
            Kind::Buffer => (quote!(Bytes), quote!(buffer)),
            Kind::SampledImage | Kind::StorageImage => (quote!(ImageView), quote!(image)),
            Kind::Params => continue,
        };
        let (index, name) = (number(binding.index), identifier(&binding.name));
        let path = path_in_struct(binding, &interface.push).unwrap_or_else(|| {
            fields.push(quote!(pub #name: ::vkprim::#ty));
            quote!(#name)
        });
        writes.push(quote!(out.#set(#index, self.#path);));
    }
    for member in reflect::values(&interface.bindings, &interface.push) {
        let name = identifier(&member.name);
        let Some(nested) = &member.nested else {
            let ty = tokens(&member.rust_type);
            fields.push(quote!(pub #name: #ty));
            writes.push(quote!(push.#name = self.#name;));
            continue;
        };
        // A struct may hold the `NAME_at` of a binding that this kernel does not declare.
        if !nested.member.ends_with("_at") {
            let (field, inner) = (identifier(&nested.field), identifier(&nested.member));
            writes.push(quote!(push.#name = self.#field.#inner.into();));
        }
    }
    let mut structs = Vec::from_iter(interface.push.iter().filter_map(|m| m.nested.as_ref()));
    structs.dedup_by_key(|nested| &nested.field);
    for nested in structs {
        let (field, ty) = (identifier(&nested.field), identifier(&nested.struct_name));
        fields.push(quote!(pub #field: super::#ty));
    }
    quote! {
        #[derive(Clone, Copy, Debug)]
        pub struct Args { #(#fields),* }
        impl ::vkprim::Args for Args {
            fn write(&self, out: &mut ::vkprim::ArgWriter) {
                let mut push: Push = ::vkprim::bytemuck::Zeroable::zeroed();
                #(#writes)*
                out.push_constants(&push);
            }
        }
    }
}

/// A binding whose `NAME_at` is a member of a struct is that struct's field `NAME`.
fn path_in_struct(binding: &Binding, push: &[Member]) -> Option<TokenStream> {
    let (offset, _) = binding.start?;
    let nested = push.iter().find(|member| member.offset == offset)?.nested.as_ref()?;
    let (field, inner) =
        (identifier(&nested.field), identifier(nested.member.strip_suffix("_at")?));
    Some(quote!(#field.#inner))
}
