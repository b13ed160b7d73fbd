//! One of each operation, built with no inputs.

use vkprim::{Cost, Device, Error, Result};

/// What an operation needs for a full run.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub cost: Cost,
    pub scratch_bytes: u64,
}

type Build = dyn Fn(&Device, u64) -> Result<Needs> + Send + Sync;

pub struct Entry {
    pub name: String,
    /// Takes the capacity, in elements or points.
    pub build: Box<Build>,
}

impl Entry {
    /// Builds for `len`, or else for a half, a quarter and so on: the most that the device's
    /// bindings hold. Gives that length.
    pub fn build_at_most(&self, device: &Device, len: u64) -> Result<u64> {
        match (self.build)(device, len) {
            Err(Error::LimitExceeded(_)) if len > 1 => self.build_at_most(device, len / 2),
            built => built.map(|_| len),
        }
    }
}

/// An entry whose builder takes `max_len`, and whose `cost` takes the length.
macro_rules! entry_of {
    ($name:expr, $builder:expr) => {
        entry($name, move |device, len| {
            let built = $builder.max_len(len).build(device)?;
            let (cost, scratch_bytes) = (built.cost(len), built.scratch().size);
            Ok($crate::hardware::catalog::Needs { cost, scratch_bytes })
        })
    };
}
pub(crate) use entry_of;

pub(crate) fn entry(
    name: impl Into<String>,
    build: impl Fn(&Device, u64) -> Result<Needs> + Send + Sync + 'static,
) -> Entry {
    Entry { name: name.into(), build: Box::new(build) }
}

/// All need 64-bit floats at most.
pub fn catalog() -> Vec<Entry> {
    crate::of_each(|operation| (operation.catalog)()).collect()
}

/// The size of a texture of about `texels`.
pub(crate) fn picture(texels: u64) -> [u32; 2] {
    let width = 1 << (texels.ilog2() / 2);
    [width, (texels / u64::from(width)) as u32]
}
