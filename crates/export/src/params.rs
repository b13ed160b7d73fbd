//! Finds where the caller's parameters go.
//!
//! The chain is captured twice: with zeros for them, and with a marker in each word. The push
//! constants that differ are the parameters, so no operation has to say where it puts them.

use vkprim::capture::{Captured, CapturedDispatch};
use vkprim::{Error, Result};

use crate::plan::ParamsCopy;

/// That of the first word. As a float it is an ordinary number.
const FIRST_MARKER: u32 = 0x4A5B_6000;
/// The uniform buffer that every device has.
const MOST_BYTES: usize = 16 << 10;

/// What the parameters hold in one capture.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Probe {
    Zeros,
    Markers,
}

impl Probe {
    pub fn bytes(self, size: usize) -> Result<Vec<u8>> {
        if !size.is_multiple_of(4) || size > MOST_BYTES {
            return Err(Error::InvalidArgument(format!(
                "the parameters take {size} bytes; a plan needs a multiple of 4, up to {MOST_BYTES}"
            )));
        }
        let word = |index| match self {
            Self::Zeros => 0,
            Self::Markers => FIRST_MARKER + index,
        };
        Ok((0..size as u32 / 4).flat_map(|index| word(index).to_ne_bytes()).collect())
    }
}

/// Whether a dispatch's uniform block is the caller's parameters, from its capture with markers.
/// Otherwise it holds values that are fixed.
pub(crate) fn is_in_uniform_block(marked: &CapturedDispatch, size: u32) -> Result<bool> {
    let Some(block) = &marked.params else { return Ok(false) };
    let is_marker = |word: &u32| word.wrapping_sub(FIRST_MARKER) < size / 4;
    // The host fills the block with the parameters as they are, and knows nothing else of it.
    let is_in_place = |(index, &word): (u32, &u32)| word == FIRST_MARKER + index || word == 0;
    match block.words.iter().any(is_marker) {
        true if !(0..).zip(&block.words).all(is_in_place) => Err(Error::InvalidArgument(format!(
            "kernel {} has its Params in a uniform buffer, so they must be the start of the plan's \
             parameters, and unchanged",
            marked.name
        ))),
        has_markers => Ok(has_markers),
    }
}

/// The words of a command's push constants that are parameters, from its two captures.
pub(crate) fn pushed_words(
    zeros: &Captured,
    marked: &Captured,
    size: u32,
) -> Result<Vec<ParamsCopy>> {
    let (Captured::Dispatch(zeros), Captured::Dispatch(marked)) = (zeros, marked) else {
        return if zeros == marked { Ok(Vec::new()) } else { Err(not_passed_on()) };
    };
    let (push, params) = (zeros.push.clone(), zeros.params.clone());
    if *zeros != (CapturedDispatch { push, params, ..marked.clone() }) {
        return Err(not_passed_on());
    }
    let mut copies = Vec::<ParamsCopy>::new();
    for (push_offset, (&zero, &marker)) in (0..).step_by(4).zip(zeros.push.iter().zip(&marked.push))
    {
        if zero == marker {
            continue;
        }
        let index = marker.wrapping_sub(FIRST_MARKER);
        if zero != 0 || index >= size / 4 {
            return Err(not_passed_on());
        }
        copies.push(ParamsCopy { push_offset, params_offset: 4 * index, size: 4 });
    }
    Ok(copies)
}

/// The same in as few copies as can be.
pub(crate) fn joined(words: &[ParamsCopy]) -> Vec<ParamsCopy> {
    let runs = words.chunk_by(|&last, &next| follows(next, last));
    runs.map(|run| ParamsCopy { size: 4 * run.len() as u32, ..run[0] }).collect()
}

fn follows(next: ParamsCopy, last: ParamsCopy) -> bool {
    next.push_offset == last.push_offset + last.size
        && next.params_offset == last.params_offset + last.size
}

pub(crate) fn not_passed_on() -> Error {
    Error::InvalidArgument(
        "the recorded commands depend on the parameters' values, which only the host will know; \
         pass them on to the kernels unchanged"
            .into(),
    )
}
