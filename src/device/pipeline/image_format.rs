//! Gives a shader's storage images another format.
//!
//! Writing an image needs its format in the shader, unless the host enabled a feature. The format
//! is one word of the module, so replacing that saves a variant for each.

/// SPIR-V's `Image Format`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum ImageFormat {
    Rgba32f = 1,
    Rgba16f = 2,
    R32f = 3,
    Rgba8 = 4,
    Rg32f = 6,
    Rg16f = 7,
    R11fG11fB10f = 8,
    R16f = 9,
    R16 = 14,
    R8 = 15,
}

// The first words of instructions: a length and an opcode.
const CAPABILITY: u32 = 2 << 16 | 17;
const TYPE_IMAGE: u32 = 9 << 16 | 25;
/// Every Vulkan device takes it. Whether it can store a format is a property of that format.
const STORAGE_IMAGE_EXTENDED_FORMATS: u32 = 49;
/// The operand `Sampled` of an image that is used without a sampler.
const STORAGE: u32 = 2;

impl ImageFormat {
    /// The instructions of a module, after its header, with this format in each storage image.
    /// They must all have had one format, since no type may be declared twice.
    pub(super) fn apply(self, instructions: &[u32]) -> Vec<u32> {
        let mut words = match self {
            Self::Rgba32f | Self::Rgba16f | Self::R32f | Self::Rgba8 => Vec::new(),
            _ => vec![CAPABILITY, STORAGE_IMAGE_EXTENDED_FORMATS],
        };
        words.extend(instructions);
        let mut rest = &mut words[..];
        while let Some(&first) = rest.first() {
            let instruction;
            (instruction, rest) = rest.split_at_mut(((first >> 16) as usize).clamp(1, rest.len()));
            if let [TYPE_IMAGE, .., STORAGE, format] = instruction {
                *format = self as u32;
            }
        }
        words
    }
}
