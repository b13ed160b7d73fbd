//! The scratch of the tiled strategies, and the route of the data through it.

use super::{DROP_KEYS, MAKE_INDICES, Move, RADIX, passes};
use crate::record::{Region, ScratchLayout};
use crate::sort::problem::{Data, Problem};
use crate::{Bytes, Device, Result, Scratch};

/// The words of `state.glsl` before the digit offsets.
const STATE_WORDS: u32 = 32;

#[derive(Debug)]
pub(super) struct Layout {
    pub scratch: Scratch,
    pub state: Region,
    pub grids: Region,
    /// A word per tile and digit: one sweep's status, or the counts.
    pub table: Region,
    pub accumulate: Region,
    /// A sort alternates between the caller's keys and the first; a grade between these two.
    keys: [Region; 2],
    values: Region,
    passes: u32,
    is_grade: bool,
}

impl Layout {
    pub fn new(
        device: &Device,
        problem: &Problem,
        tiles: u32,
        accumulate: Option<Scratch>,
    ) -> Result<Self> {
        let (passes, is_grade) = (passes(problem), problem.is_grade);
        // A grade's last pass writes no keys, and its values go straight to the caller.
        let stored_passes = passes.saturating_sub(is_grade.into());
        let copy =
            |needed: bool, bytes: u64| if needed { u64::from(problem.max_len) * bytes } else { 0 };
        let mut layout = ScratchLayout::new(device);
        Ok(Self {
            state: layout
                .region("the sort's state", 4 * u64::from(STATE_WORDS + passes * RADIX))?,
            grids: layout.region("the sort's grids", 32)?,
            table: layout
                .region("the sort's tile table", 4 * u64::from(tiles) * u64::from(RADIX))?,
            accumulate: accumulate.map(|scratch| layout.nested(scratch)).unwrap_or_default(),
            keys: [
                layout.region("the keys", copy(stored_passes > 0, problem.key_bytes()))?,
                layout
                    .region("the keys", copy(is_grade && stored_passes > 1, problem.key_bytes()))?,
            ],
            values: layout.region("the values", copy(stored_passes > 0, problem.value_bytes()))?,
            scratch: layout.finish(),
            passes,
            is_grade,
        })
    }

    /// What `pass` reads and writes.
    pub fn pass(&self, pass: u32, caller: Data, scratch: Bytes) -> Move {
        let after = |done: u32| self.data_after(done, caller, scratch);
        let flag = |flag: u32, set: bool| if self.is_grade && set { flag } else { 0 };
        let flags = flag(MAKE_INDICES, pass == 0) | flag(DROP_KEYS, pass + 1 == self.passes);
        Move { from: after(pass), to: after(pass + 1), flags }
    }

    /// The copy that ends the chain, if the passes do not leave the result with the caller.
    pub fn last_copy(&self, caller: Data, scratch: Bytes) -> Option<Move> {
        let spare = Data { keys: self.keys[0].of(scratch), values: self.values.of(scratch) };
        self.ends_with_copy().then_some(match self.is_grade {
            true => Move {
                from: Data { keys: caller.keys, ..spare },
                to: Data { keys: spare.keys, ..caller },
                flags: MAKE_INDICES | DROP_KEYS,
            },
            false => Move { from: spare, to: caller, flags: 0 },
        })
    }

    pub fn ends_with_copy(&self) -> bool {
        if self.is_grade { self.passes == 0 } else { self.passes % 2 == 1 }
    }

    /// Where the data lie once `done` passes have run.
    fn data_after(&self, done: u32, caller: Data, scratch: Bytes) -> Data {
        let own_values = self.values.of(scratch);
        if !self.is_grade {
            let own = Data { keys: self.keys[0].of(scratch), values: own_values };
            return if done.is_multiple_of(2) { caller } else { own };
        }
        Data {
            keys: if done == 0 {
                caller.keys
            } else {
                self.keys[(done as usize - 1) % 2].of(scratch)
            },
            values: if (self.passes - done).is_multiple_of(2) { caller.values } else { own_values },
        }
    }
}
