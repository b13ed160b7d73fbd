//! The description of a compute shader: its code and interface.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use ash::vk;

use super::image_format::ImageFormat;
use super::numbering::{COUNTER_BINDING, MAX_BINDINGS, PARAMS_BINDING};
use super::spirv::{HEADER_WORDS, Spirv, instructions};
use super::{addresses, float_controls};
use crate::device::error::{Result, ensure};
use crate::device::limits::FloatControls;

/// The storage buffers that every device has for a kernel.
pub(crate) const MAX_BUFFERS: usize = 8;
/// The push constants that every Vulkan device has.
pub(crate) const MAX_PUSH_BYTES: usize = 128;
const HALF_BYTES: u32 = 2;
// The first words of instructions: a length and an opcode.
const DECORATE: u32 = 3 << 16 | 71;
const DECORATE_WITH_VALUE: u32 = 4 << 16 | 71;
const MEMBER_DECORATE: u32 = 4 << 16 | 72;
// Decorations.
const RESTRICT: u32 = 19;
const ALIASED: u32 = 20;
const VOLATILE: u32 = 21;
const NON_WRITABLE: u32 = 24;
const BINDING: u32 = 33;

/// SPIR-V with the entry point `main`, and its interface. `A` is its [`Args`](crate::Args).
///
/// `vkprim-build` generates these from GLSL. For SPIR-V from elsewhere, describe one by hand.
#[must_use]
pub struct Shader<A> {
    pub(crate) code: Code,
    args: PhantomData<fn(A)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    pub name: &'static str,
    pub spirv: Spirv,
    pub bindings: Vec<Binding>,
    pub push_size: u32,
    /// Ids and bits of specialization constants.
    pub constants: Vec<(u32, u32)>,
    pub full_subgroups: bool,
    pub in_place: bool,
    /// Whether an in-place shader's bindings are also `Volatile`.
    pub volatile: bool,
    pub image_format: Option<ImageFormat>,
    /// What it asks of the driver. A user's own kernel asks for nothing.
    pub float_controls: FloatControls,
    pub precise_only_for_order: bool,
    /// Whether it reaches its storage buffers by their addresses, and so needs no descriptors for them.
    pub by_address: bool,
}

impl<A> Shader<A> {
    /// A shader with no bindings or constants yet. `name` shows in errors and debuggers.
    pub fn new(name: &'static str, spirv: impl Into<Cow<'static, [u32]>>) -> Self {
        Self::from_code(Code::new(name, Spirv::Words(spirv.into())))
    }

    pub(crate) fn from_code(code: Code) -> Self {
        Self { code, args: PhantomData }
    }

    /// Adds a binding of set 0.
    pub fn binding(mut self, binding: Binding) -> Self {
        self.code.bindings.push(binding);
        self
    }

    /// The size of the push-constant block: a multiple of 4, at most 128.
    pub fn push_size(mut self, bytes: u32) -> Self {
        self.code.push_size = bytes;
        self
    }

    /// Sets the 32-bit specialization constant `id`.
    pub fn constant(mut self, id: u32, bits: u32) -> Self {
        self.code.set_constant(id, bits);
        self
    }

    /// Runs the shader in full subgroups of [`Limits::max_lanes`](crate::Limits) where the host
    /// enabled subgroup size control. Its workgroup's width must be a multiple of that.
    pub fn full_subgroups(mut self) -> Self {
        self.code.full_subgroups = true;
        self
    }

    /// Lets bindings overlap though one is written, for a shader that can work in place. The
    /// driver is told that they may: each is made `Aliased`, and none `readonly` or `restrict`.
    pub fn in_place(mut self) -> Self {
        self.code.in_place = true;
        self
    }

    /// Keeps an in-place shader's loads and stores in their order, on a driver that ignores
    /// `Aliased`. It is for one that overwrites an element with a result that does not depend on it.
    pub(crate) fn volatile(mut self, volatile: bool) -> Self {
        self.code.volatile = volatile;
        self
    }

    /// Makes `NAME_at` count elements of so many bytes, for a binding that has several views.
    pub(crate) fn counting(mut self, name: &str, bytes: u32) -> Self {
        for binding in self.code.bindings.iter_mut().filter(|binding| binding.name == name) {
            binding.start = binding.start.map(|(push_offset, _)| (push_offset, bytes));
            binding.in_words = bytes == HALF_BYTES;
            binding.part_bytes = bytes.min(4);
        }
        self
    }

    /// The same with other arguments. Code that need not know them is then compiled once.
    pub(crate) fn retyped<B>(self) -> Shader<B> {
        Shader::from_code(self.code)
    }

    /// Gives its storage images this format in place of the one that they all declare.
    pub(crate) fn image_format(mut self, format: ImageFormat) -> Self {
        self.code.image_format = Some(format);
        self
    }

    /// Says that its `precise` only keeps operations in their order, and that fusing them does no
    /// harm. It can then go where the driver keeps that order anyway.
    pub(crate) fn precise_only_for_order(mut self) -> Self {
        self.code.precise_only_for_order = true;
        self
    }

    /// If `halves`, the bindings whose names end so are arrays of words that hold two elements
    /// each. Their slices may start and end at any element, and their `_at` counts elements.
    pub(crate) fn in_halves(mut self, halves: bool, name: &str) -> Self {
        for binding in self.code.bindings.iter_mut().filter(|b| halves && b.name.ends_with(name)) {
            binding.start = binding.start.map(|(push_offset, _)| (push_offset, HALF_BYTES));
            (binding.in_words, binding.part_bytes) = (true, HALF_BYTES);
        }
        self
    }

    /// For a shader that copies elements of so many bytes between the bindings `source` and
    /// `target`, word by word. A view of such elements can have its gaps within words.
    pub(crate) fn copying(mut self, element_bytes: u32) -> Self {
        let is_copied = |binding: &&mut Binding| ["source", "target"].contains(&binding.name);
        for binding in self.code.bindings.iter_mut().filter(is_copied) {
            binding.part_bytes = 1 << element_bytes.trailing_zeros().min(2);
        }
        self
    }
}

impl<A> std::fmt::Debug for Shader<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Shader({})", self.code.name)
    }
}

/// Says that any two bindings may be the same memory. Without that, or with `readonly` or
/// `restrict`, a driver may move a load from one past a store to another.
fn with_aliased_bindings(spirv: &[u32], volatile: bool) -> Vec<u32> {
    let mut kept = spirv[..HEADER_WORDS.min(spirv.len())].to_vec();
    for (_, _, instruction) in instructions(spirv) {
        match *instruction {
            [DECORATE | MEMBER_DECORATE, .., NON_WRITABLE | RESTRICT | ALIASED] => {}
            [DECORATE_WITH_VALUE, variable, BINDING, ..=COUNTER_BINDING] => {
                kept.extend(instruction);
                kept.extend([DECORATE, variable, ALIASED]);
                if volatile {
                    kept.extend([DECORATE, variable, VOLATILE]);
                }
            }
            _ => kept.extend(instruction),
        }
    }
    kept
}

/// These all but settle the rest.
impl Hash for Code {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.name, &self.spirv, &self.constants).hash(state);
    }
}

impl Code {
    pub fn new(name: &'static str, spirv: Spirv) -> Self {
        Self {
            name,
            spirv,
            bindings: Vec::new(),
            push_size: 0,
            constants: Vec::new(),
            full_subgroups: false,
            in_place: false,
            volatile: false,
            image_format: None,
            float_controls: FloatControls::default(),
            precise_only_for_order: false,
            by_address: false,
        }
    }

    pub fn set_constant(&mut self, id: u32, bits: u32) {
        self.constants.retain(|&(other, _)| other != id);
        self.constants.push((id, bits));
    }

    /// What the driver compiles.
    pub fn module(&self) -> Cow<'_, [u32]> {
        let mut words = self.spirv.words();
        if self.in_place {
            words = with_aliased_bindings(&words, self.volatile).into();
        }
        let FloatControls { preserved_widths, replace_precise } = self.float_controls;
        if preserved_widths != 0 {
            words = float_controls::preserving(&words, preserved_widths).into();
        }
        if replace_precise && self.precise_only_for_order {
            words = float_controls::without_precise(&words).into();
        }
        if self.by_address {
            words = addresses::by_address(&words).into();
        }
        let Some(format) = self.image_format else { return words };
        let (header, instructions) = words.split_at(HEADER_WORDS);
        [header, &format.apply(instructions)].concat().into()
    }

    /// The bindings that need a descriptor.
    pub fn descriptors(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(|binding| !(self.by_address && binding.is_buffer()))
    }

    pub fn check(&self, most_buffers: usize) -> Result<()> {
        let Self { name, push_size, .. } = *self;
        ensure!(self.spirv.has_header(), InvalidArgument, "shader {name} is not SPIR-V");
        ensure!(
            push_size.is_multiple_of(4) && push_size as usize <= MAX_PUSH_BYTES,
            InvalidArgument,
            "shader {name} has {push_size} bytes of push constants; \
             use a multiple of 4 up to {MAX_PUSH_BYTES}"
        );
        let buffers = self.bindings.iter().filter(|binding| binding.is_buffer()).count();
        ensure!(
            buffers <= most_buffers,
            InvalidArgument,
            "shader {name} binds {buffers} buffers; {most_buffers} is the most"
        );
        for (position, binding) in self.bindings.iter().enumerate() {
            let index = binding.index;
            ensure!(
                ((index as usize) < MAX_BINDINGS
                    || binding.kind == vk::DescriptorType::UNIFORM_BUFFER)
                    && self.bindings[..position].iter().all(|other| other.index != index),
                InvalidArgument,
                "shader {name} has binding {index}; use each number below {MAX_BINDINGS} at most once"
            );
            let fits = |(offset, stride): (u32, u32)| {
                stride > 0 && offset.is_multiple_of(4) && offset < push_size
            };
            ensure!(
                binding.start.is_none_or(fits),
                InvalidArgument,
                "shader {name}: the start index of {} needs a word of the push constants and a stride",
                binding.name
            );
        }
        Ok(())
    }
}

/// One binding of a [`Shader`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Binding {
    pub(crate) index: u32,
    pub(crate) name: &'static str,
    pub(crate) kind: vk::DescriptorType,
    pub(crate) reads: bool,
    pub(crate) writes: bool,
    pub(crate) start: Option<(u32, u32)>,
    /// Whether its elements are parts of words, so that the last word is bound whole.
    pub(crate) in_words: bool,
    /// What a view's runs and gaps must be multiples of: a word, or less where elements are less.
    pub(crate) part_bytes: u32,
}

impl Binding {
    /// A storage buffer that is read and written.
    pub const fn buffer(index: u32, name: &'static str) -> Self {
        let kind = vk::DescriptorType::STORAGE_BUFFER;
        Self {
            index,
            name,
            kind,
            reads: true,
            writes: true,
            start: None,
            in_words: false,
            part_bytes: 4,
        }
    }

    /// A uniform buffer that the recorder fills.
    pub(crate) const fn constants(index: u32, name: &'static str) -> Self {
        Self { kind: vk::DescriptorType::UNIFORM_BUFFER, ..Self::buffer(index, name).read_only() }
    }

    /// For generated code.
    #[doc(hidden)]
    pub const fn operator_params() -> Self {
        Self::constants(PARAMS_BINDING, "Params")
    }

    pub(crate) fn is_buffer(&self) -> bool {
        self.kind == vk::DescriptorType::STORAGE_BUFFER
    }

    /// The bytes that no gap of a view may divide: an element of its array, or a part of a word.
    pub(crate) fn whole_bytes(&self) -> u32 {
        match self.start {
            Some((_, stride)) if self.part_bytes == 4 => stride,
            _ => self.part_bytes,
        }
    }

    /// A sampled image without a sampler.
    pub const fn sampled_image(index: u32, name: &'static str) -> Self {
        Self { kind: vk::DescriptorType::SAMPLED_IMAGE, ..Self::buffer(index, name).read_only() }
    }

    /// A storage image that is read and written.
    pub const fn storage_image(index: u32, name: &'static str) -> Self {
        Self { kind: vk::DescriptorType::STORAGE_IMAGE, ..Self::buffer(index, name) }
    }

    /// The shader never writes it.
    pub const fn read_only(self) -> Self {
        Self { reads: true, writes: false, ..self }
    }

    /// The shader never reads it.
    pub const fn write_only(self) -> Self {
        Self { reads: false, writes: true, ..self }
    }

    /// Lets the slice start at any multiple of `stride` bytes. The recorder binds from an aligned
    /// offset, and writes the index of the slice's first element to the `u32` at `push_offset` in
    /// the push constants. Without this a slice must have the device's offset alignment.
    pub const fn start_index(self, push_offset: u32, stride: u32) -> Self {
        Self { start: Some((push_offset, stride)), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_in_place_shader_calls_each_binding_aliased_and_none_readonly_or_restrict() {
        let header = [super::super::spirv::MAGIC, 0, 0, 9, 0];
        let (binding, offset_24) = ([4 << 16 | 71, 1, 33, 9], [5 << 16 | 72, 2, 0, 35, 24]);
        let [readonly, restrict, aliased] = [24, 19, 20].map(|which| [3 << 16 | 71, 1, which]);
        let member = [4 << 16 | 72, 2, 0, 24];
        for promise in [&readonly[..], &restrict, &aliased, &member] {
            let shader = Shader::<()>::new("k", [&header, promise, &binding, &offset_24].concat());
            let expected = [&header[..], &binding, &aliased, &offset_24].concat();
            assert_eq!(*shader.in_place().code.module(), expected);
        }
        let shader = Shader::<()>::new("k", [&header[..], &binding].concat()).in_place();
        let expected = [&header[..], &binding, &aliased, &[3 << 16 | 71, 1, 21]].concat();
        assert_eq!(*shader.volatile(true).code.module(), expected);
    }
}
