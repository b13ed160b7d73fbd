//! Reads the file that `vkprim-build`'s `operator_file.rs` describes and writes.

use crate::device::{Binding, Error, Result, ensure};
use crate::record::Module;

const MAGIC: &[u8] = b"vkprim-operator\0";
/// Names the GLSL of this library. An operator's kernels are that GLSL too, and take its arguments.
const KERNELS: &str = env!("VKPRIM_KERNELS_FINGERPRINT");

#[derive(Debug)]
pub(super) struct File {
    pub name: &'static str,
    /// The method of `vkprim_build::Operators` that compiles its like.
    pub kind: &'static str,
    pub types: Vec<Type>,
    pub kernels: Vec<Kernel>,
}

/// A type of the operator's interface, such as `Element`.
#[derive(Debug)]
pub(super) struct Type {
    pub name: &'static str,
    pub glsl: &'static str,
    /// As the element of an array.
    pub bytes: u32,
}

#[derive(Debug)]
pub(super) struct Kernel {
    pub name: &'static str,
    pub push_size: u32,
    /// For native subgroups and then for emulated ones, or one for both.
    pub forms: Vec<Module>,
}

/// The fields of a file that is whole, and made for this library.
pub(super) fn checked_fields(bytes: &[u8]) -> Result<&[u8]> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(Error::InvalidArgument(
            "this is no compiled operator; make one with `vkprim export operator`".into(),
        ));
    };
    let (fields, stated) = rest.split_last_chunk().ok_or_else(damaged)?;
    if checksum(fields) != u64::from_le_bytes(*stated) {
        return Err(damaged());
    }
    let mut fields = Fields(fields);
    let made_for = fields.text()?;
    ensure!(
        made_for == KERNELS,
        Unsupported,
        "the operator was compiled for vkprim {made_for}, and this is {KERNELS}; export it again \
         with the command line of this version"
    );
    Ok(fields.0)
}

impl File {
    /// From what [`checked_fields`] gave.
    pub fn read(fields: &'static [u8]) -> Result<Self> {
        let mut fields = Fields(fields);
        Ok(Self {
            name: fields.text()?,
            kind: fields.text()?,
            types: fields
                .list(|of| Ok(Type { name: of.text()?, glsl: of.text()?, bytes: of.number()? }))?,
            kernels: fields.list(|of| {
                Ok(Kernel { name: of.text()?, push_size: of.number()?, forms: of.list(module)? })
            })?,
        })
    }
}

fn module(fields: &mut Fields<'static>) -> Result<Module> {
    Ok(Module {
        packed: fields.bytes()?,
        full_subgroups: fields.number()? != 0,
        bindings: fields.list(binding)?.leak(),
    })
}

fn binding(fields: &mut Fields<'static>) -> Result<Binding> {
    let (index, name) = (fields.number()?, fields.text()?);
    let binding = match fields.text()? {
        "buffer" => Binding::buffer(index, name),
        "sampled_image" => Binding::sampled_image(index, name),
        "storage_image" => Binding::storage_image(index, name),
        "params" => Binding::operator_params(),
        _ => return Err(damaged()),
    };
    let binding = match (fields.number()? != 0, fields.number()? != 0) {
        (_, false) => binding.read_only(),
        (false, true) => binding.write_only(),
        (true, true) => binding,
    };
    let (push_offset, stride) = (fields.number()?, fields.number()?);
    Ok(if stride == 0 { binding } else { binding.start_index(push_offset, stride) })
}

/// Those that are not read yet.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn number(&mut self) -> Result<u32> {
        let number;
        (number, self.0) = self.0.split_first_chunk().ok_or_else(damaged)?;
        Ok(u32::from_le_bytes(*number))
    }

    fn bytes(&mut self) -> Result<&'a [u8]> {
        let len = self.number()? as usize;
        let bytes;
        (bytes, self.0) = self.0.split_at_checked(len).ok_or_else(damaged)?;
        Ok(bytes)
    }

    fn text(&mut self) -> Result<&'a str> {
        std::str::from_utf8(self.bytes()?).map_err(|_| damaged())
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }
}

/// FNV-1a.
fn checksum(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, step)
}

fn damaged() -> Error {
    Error::InvalidArgument("the operator is cut short or damaged; export it again".into())
}
