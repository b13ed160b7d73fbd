//! Finds the barriers that a command buffer lacks, for the safe wrappers round a recorder.
//!
//! It follows the commands as they are written, and remembers the accesses that no barrier has
//! ordered yet. A dispatch that conflicts with one of them gets a barrier first.

use super::barrier::Access;
use super::command::{Command, Dispatch};
use super::footprint::{Footprint, Place};

/// Accesses that no barrier has ordered yet, by the kind of later access that would race.
pub(crate) struct Hazards {
    writes_before_reads: Footprint,
    writes_before_writes: Footprint,
    writes_before_grids: Footprint,
    /// Reads by shaders, and of indirect grids. Only a write races with them.
    reads: Footprint,
    /// The wrapper orders earlier commands before shaders. wgpu cannot also do so for indirect
    /// grids, so until a barrier names those, any of them may just have been written.
    any_grid_is_written: bool,
}

impl Hazards {
    pub fn new() -> Self {
        Self {
            writes_before_reads: Footprint::default(),
            writes_before_writes: Footprint::default(),
            writes_before_grids: Footprint::default(),
            reads: Footprint::default(),
            any_grid_is_written: true,
        }
    }

    /// Takes note of the next command, and gives the barrier that must go before it, if any.
    pub fn barrier_before(&mut self, command: &Command) -> Option<Command> {
        match command {
            Command::Dispatch(dispatch) => {
                let after = self.missing_barrier(dispatch);
                if let Some(after) = after {
                    self.note_barrier(Access::COMPUTE_WRITE, after);
                }
                self.note_dispatch(dispatch);
                after.map(|after| Command::AddedBarrier(Access::COMPUTE_WRITE, after))
            }
            Command::Barrier(before, after) | Command::AddedBarrier(before, after) => {
                self.note_barrier(*before, *after);
                None
            }
            Command::BeginLabel(_) | Command::EndLabel => None,
        }
    }

    /// The later accesses that the barrier must name. That of a grid costs more, so it is named
    /// only for a grid that needs it.
    fn missing_barrier(&self, dispatch: &Dispatch) -> Option<Access> {
        let (mut shader_races, mut grid_races) = (false, false);
        for (_, resource, access) in dispatch.accesses() {
            let Some(place) = Place::of(resource) else { continue };
            if access.contains(Access::COMPUTE_READ) {
                shader_races |= self.writes_before_reads.overlaps(&place);
            }
            if access.contains(Access::COMPUTE_WRITE) {
                shader_races |=
                    self.writes_before_writes.overlaps(&place) || self.reads.overlaps(&place);
            }
            if access.contains(Access::INDIRECT_READ) {
                grid_races |= self.any_grid_is_written || self.writes_before_grids.overlaps(&place);
            }
        }
        match (grid_races, shader_races) {
            (true, _) => Some(Access::COMPUTE | Access::INDIRECT_READ),
            (false, true) => Some(Access::COMPUTE),
            (false, false) => None,
        }
    }

    fn note_dispatch(&mut self, dispatch: &Dispatch) {
        for (_, resource, access) in dispatch.accesses() {
            let Some(place) = Place::of(resource) else { continue };
            if access.contains(Access::COMPUTE_WRITE) {
                self.writes_before_reads.insert(&place);
                self.writes_before_writes.insert(&place);
                self.writes_before_grids.insert(&place);
            } else if access != Access::NONE {
                self.reads.insert(&place);
            }
        }
    }

    fn note_barrier(&mut self, before: Access, after: Access) {
        // A write after a read needs only the order of the two stages. Waiting for a dispatch
        // includes waiting for the read of its grid, whose stage is logically earlier.
        let names_compute = |access: Access| access & Access::COMPUTE != Access::NONE;
        if names_compute(before) && names_compute(after) {
            self.reads.clear();
        }
        // A write must also be made visible, to each kind of later access on its own.
        if !before.contains(Access::COMPUTE_WRITE) {
            return;
        }
        if after.contains(Access::COMPUTE_READ) {
            self.writes_before_reads.clear();
        }
        if after.contains(Access::COMPUTE_WRITE) {
            self.writes_before_writes.clear();
        }
        if after.contains(Access::INDIRECT_READ) {
            self.writes_before_grids.clear();
            self.any_grid_is_written = false;
        }
    }
}
