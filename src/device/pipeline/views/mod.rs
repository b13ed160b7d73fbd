//! Makes a kernel take strided views: fields of structs, columns and padded rows.
//!
//! The kernel goes on indexing as if its slices had no gaps. This edit takes each load and store of
//! a binding that may be the caller's apart into words, and `words.rs` sends each word to where it
//! really lies. So every operation takes views with no code of its own for them, and the kernels
//! for plain slices stay as they are.

mod words;

use super::editor::{Editor, Id, append, decoration, op};
use super::shader::Code;
use crate::device::error::{Error, Result};
use words::{View, Word};

const WORD_BYTES: u32 = 4;

/// A pointer into a binding's array, as the indices that led to it.
#[derive(Clone)]
struct Path {
    /// Which of the editor's views.
    view: usize,
    at: Part,
    /// The index of the array's element, and its stride. `None` until the path has reached one.
    element: Option<(Id, u32)>,
    /// The same for each index within that element.
    inner: Vec<(Id, u32)>,
}

/// A value, or a part of one.
#[derive(Clone, Copy)]
struct Part {
    ty: Id,
    /// In bytes, from the place that the indices give.
    offset: u32,
    /// Between the columns of any matrix in it.
    matrix_stride: u32,
}

struct ViewEditor<'a> {
    editor: Editor<'a>,
    views: Vec<View>,
    /// By id.
    paths: Vec<Option<Path>>,
}

/// The SPIR-V of `code`, where each binding that may start at any element may be a view.
pub(crate) fn taking_views(code: &Code) -> Result<Vec<u32>> {
    let spirv = code.spirv.words();
    let editor = Editor::new(&spirv);
    let mut this = ViewEditor { paths: vec![None; editor.given_ids()], views: Vec::new(), editor };
    this.declare_views(code);
    for (opcode, operands) in this.editor.functions() {
        this.edit(opcode, operands).ok_or_else(|| {
            Error::Unsupported(format!("kernel {} cannot take strided views", code.name))
        })?;
    }
    Ok(this.editor.finish(&mut append))
}

impl ViewEditor<'_> {
    /// A binding can have several variables, such as one for words and one for quads.
    fn declare_views(&mut self, code: &Code) {
        for binding in code.bindings.iter().filter(|binding| binding.start.is_some()) {
            let mut is_coherent = false;
            for id in 0..self.paths.len() {
                let Some((index, _, block)) = self.editor.storage_buffer(id as Id) else {
                    continue;
                };
                if index == binding.index {
                    let (view, at) =
                        (self.views.len(), Part { ty: block, offset: 0, matrix_stride: 0 });
                    self.paths[id] = Some(Path { view, at, element: None, inner: Vec::new() });
                    is_coherent |=
                        self.editor.member_decoration(block, 0, decoration::COHERENT).is_some();
                }
            }
            self.views.push(View::declare(&mut self.editor, binding, is_coherent));
        }
    }

    /// Emits the instruction, or what stands for it. `None` for an access that cannot be followed.
    fn edit(&mut self, opcode: u32, operands: &[u32]) -> Option<()> {
        const ATOMICS: std::ops::RangeInclusive<u32> = op::ATOMIC_EXCHANGE..=op::ATOMIC_XOR;
        let pointer_at = match opcode {
            op::STORE | op::ATOMIC_STORE => Some(0),
            op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN | op::COPY_OBJECT | op::LOAD => Some(2),
            _ => (opcode == op::ATOMIC_LOAD || ATOMICS.contains(&opcode)).then_some(2),
        };
        let path = pointer_at.and_then(|at| self.paths[operands[at] as usize].clone());
        let (Some(pointer_at), Some(mut path)) = (pointer_at, path) else {
            self.editor.emit(opcode, operands);
            return Some(());
        };
        let view = self.views[path.view];
        match opcode {
            op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN | op::COPY_OBJECT => {
                operands[3..].iter().try_for_each(|&index| self.step(&mut path, index))?;
                self.paths[operands[1] as usize] = Some(path);
            }
            op::LOAD => {
                let first = self.first_word(&path)?;
                let value = self.load(view, first, path.at)?;
                self.editor.emit(op::COPY_OBJECT, &[operands[0], operands[1], value]);
            }
            op::STORE => {
                let first = self.first_word(&path)?;
                self.store(view, first, path.at, operands[1])?;
            }
            _ if path.at.ty == self.editor.uint => {
                let word = self.first_word(&path)?.after(&mut self.editor, path.at.offset);
                view.atomic(&mut self.editor, word, opcode, operands, pointer_at)?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Follows one index of an access chain.
    fn step(&self, path: &mut Path, index: Id) -> Option<()> {
        let (opcode, operands) = self.editor.definition(path.at.ty);
        if opcode == op::TYPE_STRUCT {
            path.at = self.member(path.at, self.literal(index)?)?;
            return Some(());
        }
        let indexed = (index, self.item_stride(path.at)?);
        match opcode {
            op::TYPE_RUNTIME_ARRAY => path.element = Some(indexed),
            _ => path.inner.push(indexed),
        }
        path.at.ty = *operands.first()?;
        Some(())
    }

    fn literal(&self, constant: Id) -> Option<u32> {
        match self.editor.definition(constant) {
            (op::CONSTANT, &[_, _, value]) => Some(value),
            _ => None,
        }
    }

    fn member(&self, of: Part, member: u32) -> Option<Part> {
        let decorated = |which| self.editor.member_decoration(of.ty, member, which);
        Some(Part {
            ty: *self.editor.definition(of.ty).1.get(member as usize)?,
            offset: of.offset + decorated(decoration::OFFSET)?,
            matrix_stride: decorated(decoration::MATRIX_STRIDE).unwrap_or(0),
        })
    }

    /// In bytes, between the items of a vector, a matrix or an array.
    fn item_stride(&self, of: Part) -> Option<u32> {
        let stride = match self.editor.definition(of.ty) {
            (op::TYPE_VECTOR, &[item, _]) => self.scalar_bytes(item)?,
            (op::TYPE_MATRIX, _) => of.matrix_stride,
            _ => self.editor.decoration(of.ty, decoration::ARRAY_STRIDE)?,
        };
        stride.is_multiple_of(WORD_BYTES).then_some(stride)
    }

    fn scalar_bytes(&self, ty: Id) -> Option<u32> {
        match self.editor.definition(ty) {
            (op::TYPE_INT | op::TYPE_FLOAT, &[bits @ (32 | 64), ..]) => Some(bits / 8),
            _ => None,
        }
    }

    /// The members or items of a composite, in their order.
    fn parts_of(&self, whole: Part) -> Option<Vec<Part>> {
        let (ty, count) = match self.editor.definition(whole.ty) {
            (op::TYPE_STRUCT, members) => {
                return (0..members.len() as u32)
                    .map(|member| self.member(whole, member))
                    .collect();
            }
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[item, count]) => (item, count),
            (op::TYPE_ARRAY, &[item, count]) => (item, self.literal(count)?),
            _ => return None,
        };
        let stride = self.item_stride(whole)?;
        let item = |index| Part { ty, offset: whole.offset + index * stride, ..whole };
        Some((0..count).map(item).collect())
    }

    /// The word that the indices of `path` give.
    fn first_word(&mut self, path: &Path) -> Option<Word> {
        let (editor, (index, stride)) = (&mut self.editor, path.element?);
        let index = editor.with_constant(op::MULTIPLY, index, stride / WORD_BYTES);
        let mut word = self.views[path.view].start_of_element(editor, index, stride);
        for &(index, stride) in &path.inner {
            let words = editor.with_constant(op::MULTIPLY, index, stride / WORD_BYTES);
            word.index = editor.compute(op::ADD, editor.uint, &[word.index, words]);
        }
        Some(word)
    }

    fn load(&mut self, view: View, first: Word, part: Part) -> Option<Id> {
        let Some(bytes) = self.scalar_bytes(part.ty) else {
            let parts = self.parts_of(part)?.into_iter().map(|part| self.load(view, first, part));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            return Some(self.editor.compute(op::COMPOSITE_CONSTRUCT, part.ty, &parts));
        };
        let editor = &mut self.editor;
        let word = first.after(editor, part.offset);
        let mut bits = view.load(editor, word);
        if bytes > WORD_BYTES {
            let word = first.after(editor, part.offset + WORD_BYTES);
            let both = [bits, view.load(editor, word)];
            let pair = editor.shared_type(op::TYPE_VECTOR, &[editor.uint, 2]);
            bits = editor.compute(op::COMPOSITE_CONSTRUCT, pair, &both);
        }
        Some(if part.ty == editor.uint {
            bits
        } else {
            editor.compute(op::BITCAST, part.ty, &[bits])
        })
    }

    fn store(&mut self, view: View, first: Word, part: Part, value: Id) -> Option<()> {
        let Some(bytes) = self.scalar_bytes(part.ty) else {
            for (index, part) in (0..).zip(self.parts_of(part)?) {
                let value = self.editor.compute(op::COMPOSITE_EXTRACT, part.ty, &[value, index]);
                self.store(view, first, part, value)?;
            }
            return Some(());
        };
        let (uint, editor) = (self.editor.uint, &mut self.editor);
        let words = if bytes > WORD_BYTES {
            let pair = editor.shared_type(op::TYPE_VECTOR, &[uint, 2]);
            let both = editor.compute(op::BITCAST, pair, &[value]);
            Vec::from([0, 1].map(|word| editor.compute(op::COMPOSITE_EXTRACT, uint, &[both, word])))
        } else if part.ty == uint {
            vec![value]
        } else {
            vec![editor.compute(op::BITCAST, uint, &[value])]
        };
        for (number, bits) in (0..).zip(words) {
            let word = first.after(editor, part.offset + number * WORD_BYTES);
            view.store(editor, word, bits);
        }
        Some(())
    }
}
