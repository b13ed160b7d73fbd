//! An operator as a file, which vkprim's `loaded/file.rs` reads.
//!
//! After the magic come the fields, and then their checksum in 64 bits. A number has 32 bits, and all
//! are little-endian. Bytes, text and lists start with their length. The first field names vkprim's
//! GLSL, and only a library with that very GLSL reads on, so the other fields need no version.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use proc_macro2::TokenStream;

use crate::compile::Variant;
use crate::fingerprint::{checksum, fingerprint};
use crate::layout::Layout;
use crate::operator_types::Types;
use crate::reflect::{Binding, Kind};
use crate::{Error, Kernel};

const MAGIC: &[u8] = b"vkprim-operator\0";

/// An operator in vkprim's kernels.
pub(crate) struct Compiled {
    /// What each type of its interface stands for in GLSL.
    pub type_names: BTreeMap<String, String>,
    pub types: Types,
    /// The first two parameters of its `vkprim::Operator`.
    pub signature: TokenStream,
    /// One with two variants has the one for native subgroups first.
    pub kernels: Vec<(Kernel, Vec<Variant>)>,
}

/// A compiled operator, for a library that loads it at run time.
#[derive(Debug)]
pub struct OperatorFile {
    /// The file.
    pub bytes: Vec<u8>,
    /// The types of its interface, by their names.
    pub types: Vec<(&'static str, Layout)>,
}

impl OperatorFile {
    pub(crate) fn new(
        name: &str,
        (kind, texel): (&str, Option<&str>),
        compiled: &Compiled,
        glsl: &Path,
    ) -> Result<Self, Error> {
        let (mut fields, types) = (Fields::default(), compiled.types.layouts());
        for text in [&fingerprint(glsl)?, name, kind] {
            fields.text(text);
        }

        let spelling = |name: &str| compiled.type_names.get(name).map_or("", |glsl| glsl.trim());
        let mut rows =
            Vec::from_iter(types.iter().map(|(name, ty)| (*name, spelling(name), ty.size())));
        rows.extend(texel.map(|texel| ("Texel", texel, 0)));
        if let Some((_, key)) = types.iter().find(|(name, _)| kind == "key" && *name == "Key") {
            // The only other key that can be computed is a `uvec2`.
            rows.push((
                "ComputedKey",
                if let Layout::Number { rust, .. } = key { rust } else { "u64" },
                0,
            ));
        }
        fields.number(rows.len() as u32);
        for (name, spelling, bytes) in rows {
            fields.text(name).text(spelling).number(bytes);
        }

        fields.number(compiled.kernels.len() as u32);
        for (kernel, variants) in &compiled.kernels {
            let last_pushed = variants.first().and_then(|variant| variant.interface.push.last());
            fields.text(&kernel.name).number(last_pushed.map_or(0, |last| last.offset + last.size));
            fields.number(variants.len() as u32);
            variants.iter().try_for_each(|variant| fields.module(variant))?;
        }
        Ok(Self { bytes: [MAGIC, &fields.0, &checksum(&fields.0).to_le_bytes()].concat(), types })
    }
}

#[derive(Default)]
struct Fields(Vec<u8>);

impl Fields {
    fn module(&mut self, Variant { spirv, interface, usage, .. }: &Variant) -> Result<(), Error> {
        self.bytes(&fs::read(spirv).map_err(|e| Error::io(spirv, e))?).number(usage.lanes.into());
        let used = Vec::from_iter(
            interface.bindings.iter().filter(|it| usage.bindings.contains(&it.index)),
        );
        self.number(used.len() as u32);
        used.into_iter().for_each(|binding| self.binding(binding));
        Ok(())
    }

    fn binding(&mut self, binding: &Binding) {
        let kind = match binding.kind {
            Kind::Buffer => "buffer",
            Kind::SampledImage => "sampled_image",
            Kind::StorageImage => "storage_image",
            Kind::Params => "params",
        };
        let (push_offset, stride) = binding.start.unwrap_or_default();
        self.number(binding.index).text(&binding.name).text(kind);
        self.number(binding.reads.into())
            .number(binding.writes.into())
            .number(push_offset)
            .number(stride);
    }

    fn number(&mut self, number: u32) -> &mut Self {
        self.0.extend(number.to_le_bytes());
        self
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u32).0.extend(bytes);
        self
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }
}
