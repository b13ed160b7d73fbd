//! The barriers of a routine whose bindings are whole buffers.

use std::collections::BTreeSet;

use vkprim::{Access, Error, Result};

use crate::plan::{Barrier, Dispatch, Grid, Place, Step};

/// The barrier of a plan that does all that this one does.
pub(crate) fn barrier_for(before: Access, after: Access) -> Result<Barrier> {
    let own = Access::COMPUTE_READ | Access::COMPUTE_WRITE | Access::INDIRECT_READ;
    if !own.contains(before | after) {
        return Err(Error::InvalidArgument(format!(
            "a barrier names {:?}, and a plan orders only its own dispatches; the host puts its \
             barriers before and after",
            before | after
        )));
    }
    Ok(if after.contains(Access::INDIRECT_READ) { Barrier::Indirect } else { Barrier::Compute })
}

/// The steps, with a barrier wherever a dispatch would race with an earlier one. Hosts and the
/// validation layer go by all that is bound, so two ranges of one buffer count as the same.
pub(crate) fn with_missing_barriers(steps: Vec<Step>) -> Vec<Step> {
    let (mut complete, mut unordered) = (Vec::new(), Unordered::default());
    for step in steps {
        match &step {
            Step::Barrier(barrier) => unordered.pass(*barrier),
            Step::Dispatch(dispatch) => {
                if let Some(missing) = unordered.barrier_before(dispatch) {
                    // One that is there already may only be too weak.
                    complete.pop_if(|last| matches!(last, Step::Barrier(weak) if *weak <= missing));
                    complete.push(Step::Barrier(missing));
                    unordered.pass(missing);
                }
                unordered.add(dispatch);
            }
        }
        complete.push(step);
    }
    complete
}

/// The accesses that no barrier has ordered yet.
#[derive(Default)]
struct Unordered {
    read: BTreeSet<Place>,
    written: BTreeSet<Place>,
    /// Since the last barrier that named grids.
    written_before_grids: BTreeSet<Place>,
}

impl Unordered {
    fn barrier_before(&self, dispatch: &Dispatch) -> Option<Barrier> {
        if let Grid::Indirect { place, .. } = &dispatch.grid
            && self.written_before_grids.contains(place)
        {
            return Some(Barrier::Indirect);
        }
        let races = dispatch.bindings.iter().any(|binding| {
            self.written.contains(&binding.place)
                || (binding.writes && self.read.contains(&binding.place))
        });
        races.then_some(Barrier::Compute)
    }

    fn add(&mut self, dispatch: &Dispatch) {
        for binding in &dispatch.bindings {
            self.read.insert(binding.place);
            if binding.writes {
                self.written.insert(binding.place);
                self.written_before_grids.insert(binding.place);
            }
        }
        if let Grid::Indirect { place, .. } = dispatch.grid {
            self.read.insert(place);
        }
    }

    fn pass(&mut self, barrier: Barrier) {
        self.read.clear();
        self.written.clear();
        if barrier == Barrier::Indirect {
            self.written_before_grids.clear();
        }
    }
}
