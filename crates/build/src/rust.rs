//! What all generated Rust is made of.

use std::path::Path;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::Error;

/// `name`, with underscores after it while it is taken or cannot be a raw identifier.
pub(crate) fn rust_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) || ["_", "crate", "self", "Self", "super"].contains(&&*name) {
        name.push('_');
    }
    name
}

/// For what [`rust_name`] has made of a name in GLSL. It is raw, since it may be a keyword.
pub(crate) fn identifier(name: &str) -> Ident {
    Ident::new_raw(name, Span::call_site())
}

/// The same for a name that a build script chose.
pub(crate) fn checked_identifier(name: &str) -> Result<Ident, Error> {
    let why = || format!("{name:?} cannot be a name in Rust; use letters, digits and underscores");
    syn::parse_str(&format!("r#{name}")).map_err(|_| Error::Interface(why()))
}

/// With no suffix, so that it takes whichever type is needed.
pub(crate) fn number(value: u32) -> Literal {
    Literal::u32_unsuffixed(value)
}

/// Of a type that this crate has spelt.
pub(crate) fn tokens(spelling: &str) -> TokenStream {
    spelling.parse().unwrap_or_default()
}

/// Makes a struct `Pod` whose fields are plain numbers, with sizes that add up to `bytes`. The
/// assertion shows that it has no padding, which is what makes that safe.
pub(crate) fn plain_data(name: &Ident, bytes: u32) -> TokenStream {
    let bytes = number(bytes);
    quote! {
        const _: () = assert!(::core::mem::size_of::<#name>() == #bytes);
        unsafe impl ::vkprim::bytemuck::Zeroable for #name {}
        unsafe impl ::vkprim::bytemuck::Pod for #name {}
    }
}

/// Writes `items` as a file that people can read, since the compiler's messages point into it.
pub(crate) fn write_file(path: &Path, items: TokenStream) -> Result<(), Error> {
    let file =
        syn::parse2(items).map_err(|e| Error::Interface(format!("{}: {e}", path.display())))?;
    std::fs::write(path, prettyplease::unparse(&file)).map_err(|e| Error::io(path, e))
}
