//! The Rust module for one kernel.

mod arguments;
mod linking;

use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::compile::Variant;
use crate::kernel::{EMULATED, Kernel};
use crate::reflect::{Constant, Interface};
use crate::rust::{checked_identifier, identifier, number};

pub(crate) fn module(kernel: &Kernel, variants: &[Variant]) -> Result<TokenStream, Error> {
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
    let name = checked_identifier(&kernel.name)?;
    let (variant, spec) = (variant_struct(kernel)?, spec_struct(&interface.constants));
    let arguments = match kernel.operator {
        // It is dispatched with the arguments of the built-in kernel that it replaces.
        Some(_) => quote! { pub type Args = (); },
        None => arguments::structs(interface),
    };
    let linking = linking::items(kernel, variants, interface);
    Ok(quote! {
        #[allow(dead_code, missing_docs, unused, clippy::all, clippy::pedantic)]
        pub mod #name { #variant #spec #arguments #linking }
    })
}

fn same_fields(a: &Interface, b: &Interface) -> bool {
    let fields = |i: &Interface| -> Vec<_> {
        i.bindings.iter().map(|b| (b.index, b.name.clone(), b.kind)).collect()
    };
    fields(a) == fields(b) && a.push == b.push && a.constants == b.constants
}

fn variant_struct(kernel: &Kernel) -> Result<TokenStream, Error> {
    let mut fields = Vec::new();
    for axis in kernel.axes.iter().filter(|axis| axis.name != EMULATED) {
        let name = checked_identifier(&axis.field())?;
        fields.push(if axis.is_flag { quote!(pub #name: bool) } else { quote!(pub #name: u32) });
    }
    Ok(quote! {
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Variant { #(#fields),* }
    })
}

fn spec_struct(constants: &[Constant]) -> TokenStream {
    let names = Vec::from_iter(constants.iter().map(|constant| identifier(&constant.name)));
    let types = constants.iter().map(|constant| crate::rust::tokens(&constant.rust_type));
    let defaults = constants.iter().map(|constant| {
        let (bits, is_set) = (number(constant.default_bits), constant.default_bits != 0);
        match constant.rust_type.as_str() {
            "bool" => quote!(#is_set),
            "f32" => quote!(f32::from_bits(#bits)),
            "i32" => quote!(u32::cast_signed(#bits)),
            _ => quote!(#bits),
        }
    });
    quote! {
        #[derive(Clone, Copy, Debug)]
        pub struct Spec { #(pub #names: #types),* }
        impl Default for Spec {
            fn default() -> Self { Self { #(#names: #defaults),* } }
        }
    }
}
