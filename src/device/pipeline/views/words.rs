//! The code that loads and stores one word of a view.
//!
//! A view's *parts* are its words, or its halves or bytes where its elements are those. Part `p`
//! lies at `lead + p + p / run × gap`, by the numbers in the table of `places.rs`. A slice with no
//! gaps has zeros there, and so lies where the kernel says.

use crate::device::pipeline::editor::{Editor, Id, class, decoration, op};
use crate::device::pipeline::places::PlaceWord;
use crate::device::pipeline::shader::Binding;

const WORD_BITS: u32 = 32;
const DEVICE_SCOPE: u32 = 1;
const RELAXED: u32 = 0;

/// A word of a binding.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub index: Id,
    /// Whether the index counts the gaps too, or is still the kernel's own.
    is_placed: bool,
}

impl Word {
    /// The word that is so many bytes further, in the same element.
    pub fn after(self, editor: &mut Editor, bytes: u32) -> Self {
        Self { index: editor.with_constant(op::ADD, self.index, bytes / 4), ..self }
    }
}

/// A binding, seen as an array of words.
#[derive(Clone, Copy)]
pub(super) struct View {
    binding: u32,
    variable: Id,
    parts_per_word: u32,
    /// The bytes that no gap ever divides.
    whole_bytes: u32,
    /// The function that stores a word of several parts.
    store_parts: Id,
}

impl View {
    /// It may emit a function, so no other must be open.
    pub fn declare(editor: &mut Editor, binding: &Binding, is_coherent: bool) -> Self {
        let array = editor.own_type(op::TYPE_RUNTIME_ARRAY, &[editor.uint]);
        editor.decorate(&[array, decoration::ARRAY_STRIDE, 4]);
        let access =
            [(!binding.writes, decoration::NON_WRITABLE), (is_coherent, decoration::COHERENT)];
        let access = Vec::from_iter(access.iter().filter(|has| has.0).map(|has| has.1));
        let view = Self {
            binding: binding.index,
            variable: editor.declare_buffer(class::STORAGE_BUFFER, binding.index, array, &access),
            parts_per_word: 4 / binding.part_bytes,
            whole_bytes: binding.whole_bytes(),
            store_parts: editor.new_id(),
        };
        if binding.writes && view.parts_per_word > 1 {
            view.define_store_parts(editor);
        }
        view
    }

    /// The first word of an element of `stride` bytes. If no gap can divide the element, one search
    /// for its place serves all its words.
    pub fn start_of_element(self, editor: &mut Editor, index: Id, stride: u32) -> Word {
        let is_placed = stride == self.whole_bytes;
        Word { index: if is_placed { self.place_of(editor, index) } else { index }, is_placed }
    }

    pub fn load(self, editor: &mut Editor, word: Word) -> Id {
        if self.parts_per_word == 1 {
            let pointer = self.pointer_to_word(editor, word);
            return editor.compute(op::LOAD, editor.uint, &[pointer]);
        }
        let (mut bits, width) = (editor.constant(0), editor.constant(self.part_bits()));
        for number in 0..self.parts_per_word {
            let place = self.place_of_part(editor, word.index, number);
            let (pointer, shift) = self.pointer_to_part(editor, place);
            let loaded = editor.compute(op::LOAD, editor.uint, &[pointer]);
            let part = editor.compute(op::EXTRACT_BITS, editor.uint, &[loaded, shift, width]);
            let part = editor.with_constant(op::SHIFT_LEFT, part, number * self.part_bits());
            bits = editor.compute(op::OR, editor.uint, &[bits, part]);
        }
        bits
    }

    pub fn store(self, editor: &mut Editor, word: Word, bits: Id) {
        if self.parts_per_word == 1 {
            let pointer = self.pointer_to_word(editor, word);
            editor.emit(op::STORE, &[pointer, bits]);
        } else {
            let void = editor.shared_type(op::TYPE_VOID, &[]);
            editor.compute(op::FUNCTION_CALL, void, &[self.store_parts, word.index, bits]);
        }
    }

    /// Emits the atomic instruction, whose pointer is the operand at `pointer_at`, for `word`.
    ///
    /// On a word of several parts, kernels only clear and set the bits of some, and never use what
    /// was there. Any other operation gives `None`.
    pub fn atomic(
        self,
        editor: &mut Editor,
        word: Word,
        opcode: u32,
        operands: &[u32],
        pointer_at: usize,
    ) -> Option<()> {
        if self.parts_per_word == 1 {
            let mut operands = operands.to_vec();
            operands[pointer_at] = self.pointer_to_word(editor, word);
            editor.emit(opcode, &operands);
            return Some(());
        }
        let (op::ATOMIC_AND | op::ATOMIC_OR, &[ty, result, _, _, _, bits]) = (opcode, operands)
        else {
            return None;
        };
        self.change_parts(editor, opcode, word.index, bits);
        editor.emit(op::COPY_OBJECT, &[ty, result, bits]);
        Some(())
    }

    /// An atomic AND or OR of each part of the word, which leaves the bits beside that part alone.
    fn change_parts(self, editor: &mut Editor, opcode: u32, word: Id, bits: Id) {
        let no_change = if opcode == op::ATOMIC_AND { u32::MAX } else { 0 };
        let [no_change, width, scope, relaxed] =
            [no_change, self.part_bits(), DEVICE_SCOPE, RELAXED]
                .map(|value| editor.constant(value));
        for number in 0..self.parts_per_word {
            let place = self.place_of_part(editor, word, number);
            let (pointer, shift) = self.pointer_to_part(editor, place);
            let part = editor.with_constant(op::SHIFT_RIGHT, bits, number * self.part_bits());
            let operand =
                editor.compute(op::INSERT_BITS, editor.uint, &[no_change, part, shift, width]);
            editor.compute(opcode, editor.uint, &[pointer, scope, relaxed, operand]);
        }
    }

    /// `void store_parts(uint word, uint bits)`: one store where the parts still make up one word,
    /// and otherwise atomics, since their neighbours are someone else's.
    fn define_store_parts(self, editor: &mut Editor) {
        let (uint, void) = (editor.uint, editor.shared_type(op::TYPE_VOID, &[]));
        let signature = editor.shared_type(op::TYPE_FUNCTION, &[void, uint, uint]);
        let boolean = editor.shared_type(op::TYPE_BOOL, &[]);
        editor.emit(op::FUNCTION, &[void, self.store_parts, 0, signature]);
        let [word, bits] = [(); 2].map(|()| editor.compute(op::FUNCTION_PARAMETER, uint, &[]));
        let [start, together, apart, end] = [(); 4].map(|()| editor.new_id());

        editor.emit(op::LABEL, &[start]);
        let last_number = self.parts_per_word - 1;
        let [first, last] = [0, last_number].map(|number| self.place_of_part(editor, word, number));
        let (pointer, shift) = self.pointer_to_part(editor, first);
        let (zero, with_no_gap) =
            (editor.constant(0), editor.with_constant(op::ADD, first, last_number));
        let starts_a_word = editor.compute(op::EQUAL, boolean, &[shift, zero]);
        let has_no_gap = editor.compute(op::EQUAL, boolean, &[last, with_no_gap]);
        let is_one_word = editor.compute(op::LOGICAL_AND, boolean, &[starts_a_word, has_no_gap]);
        editor.emit(op::SELECTION_MERGE, &[end, 0]);
        editor.emit(op::BRANCH_CONDITIONAL, &[is_one_word, together, apart]);

        editor.emit(op::LABEL, &[together]);
        editor.emit(op::STORE, &[pointer, bits]);
        editor.emit(op::BRANCH, &[end]);

        editor.emit(op::LABEL, &[apart]);
        self.change_parts(editor, op::ATOMIC_AND, word, zero);
        self.change_parts(editor, op::ATOMIC_OR, word, bits);
        editor.emit(op::BRANCH, &[end]);

        editor.emit(op::LABEL, &[end]);
        editor.emit(op::RETURN, &[]);
        editor.emit(op::FUNCTION_END, &[]);
    }

    fn part_bits(self) -> u32 {
        WORD_BITS / self.parts_per_word
    }

    /// Where the kernel's part number `part` lies.
    fn place_of(self, editor: &mut Editor, part: Id) -> Id {
        use PlaceWord::{Gap, Lead, Multiplier, Shift};
        let uint = editor.uint;
        let [multiplier, shift, gap, lead] =
            [Multiplier, Shift, Gap, Lead].map(|word| editor.place(self.binding, word));
        let doubled = editor.with_constant(op::SHIFT_LEFT, part, 1);
        let low_and_high = editor.shared_type(op::TYPE_STRUCT, &[uint, uint]);
        let product = editor.compute(op::MULTIPLY_EXTENDED, low_and_high, &[doubled, multiplier]);
        let high = editor.compute(op::COMPOSITE_EXTRACT, uint, &[product, 1]);
        let run = editor.compute(op::SHIFT_RIGHT, uint, &[high, shift]);
        let gaps = editor.compute(op::MULTIPLY, uint, &[run, gap]);
        let place = editor.compute(op::ADD, uint, &[part, lead]);
        editor.compute(op::ADD, uint, &[place, gaps])
    }

    /// The same for one part of a word. A view's last word can reach past its last part, where the
    /// next run may not exist. Kernels neither use nor change those parts, so the last stands in.
    fn place_of_part(self, editor: &mut Editor, word: Id, number: u32) -> Id {
        let first = editor.with_constant(op::MULTIPLY, word, self.parts_per_word);
        let part = editor.with_constant(op::ADD, first, number);
        let last = editor.place(self.binding, PlaceWord::Last);
        let boolean = editor.shared_type(op::TYPE_BOOL, &[]);
        let is_past = editor.compute(op::LESS, boolean, &[last, part]);
        let part = editor.compute(op::SELECT, editor.uint, &[is_past, last, part]);
        self.place_of(editor, part)
    }

    fn pointer_to_word(self, editor: &mut Editor, word: Word) -> Id {
        let place = if word.is_placed { word.index } else { self.place_of(editor, word.index) };
        self.pointer(editor, place)
    }

    /// To the word that holds the part at `place`; and that part's lowest bit.
    fn pointer_to_part(self, editor: &mut Editor, place: Id) -> (Id, Id) {
        let word = editor.with_constant(op::SHIFT_RIGHT, place, self.parts_per_word.ilog2());
        let number = editor.with_constant(op::AND, place, self.parts_per_word - 1);
        (self.pointer(editor, word), editor.with_constant(op::MULTIPLY, number, self.part_bits()))
    }

    fn pointer(self, editor: &mut Editor, word: Id) -> Id {
        let pointer = editor.shared_type(op::TYPE_POINTER, &[class::STORAGE_BUFFER, editor.uint]);
        let member = editor.constant(0);
        editor.compute(op::ACCESS_CHAIN, pointer, &[self.variable, member, word])
    }
}
