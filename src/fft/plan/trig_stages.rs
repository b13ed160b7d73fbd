//! The exchanges that a tile adds for a cosine or sine transform.

use super::radix::LARGEST_RADIX;
use super::shape::{Shape, TileNeeds};
use super::stage::Stage;
use super::target::Target;

/// Neighbouring lanes move at least so many neighbouring elements, where a line has them.
const SHORTEST_RUN: u64 = 16;
/// Finding a task's line takes about as long as delivering so many reals.
const REALS_TO_LOCATE: u64 = 4;

/// Their radix is the points or the reals of a task. They have no butterflies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TrigStages {
    /// Makes couples of opposite points, before the first stage. See `glsl/fft/trig_couples.glsl`.
    pub couple_fetch: Option<Stage>,
    /// Stores such couples, after the last.
    pub couple_delivery: Option<Stage>,
    /// Stores a line's reals in order. See `glsl/fft/trig_store.glsl`.
    pub real_delivery: Option<Stage>,
}

impl TrigStages {
    pub(super) fn new(needs: &TileNeeds, shape: &Shape, target: &Target) -> Self {
        let can_deliver_reals =
            !needs.target.across && target.exchanges_whole(shape.lines * needs.len);
        Self {
            couple_fetch: needs
                .fetched_couples
                .map(|all| of_couples(shape, all, needs.source.across)),
            couple_delivery: needs
                .stored_couples
                .map(|all| of_couples(shape, all, needs.target.across)),
            real_delivery: needs
                .spread_reals
                .filter(|_| can_deliver_reals)
                .map(|all| of_reals(shape, all)),
        }
    }
}

/// The tasks that hold the fewest points, and of those the largest.
fn of_couples(shape: &Shape, couples: u64, across: bool) -> Stage {
    let choices = shares(couples, across).filter(|each| 2 * each <= LARGEST_RADIX);
    let each = choices.min_by_key(|&each| rounds(shape, couples / each) * each).unwrap_or(1);
    stage(2 * each, couples / each, across)
}

fn of_reals(shape: &Shape, reals: u64) -> Stage {
    let cost = |each: u64| {
        // The kernel finds a task's reals sooner if they lie a multiple of four apart.
        let steps = if (reals / each).is_multiple_of(4) { 2 } else { 3 };
        rounds(shape, reals / each) * (each + REALS_TO_LOCATE) * steps
    };
    let each = shares(reals, false).min_by_key(|&each| cost(each)).unwrap_or(1);
    stage(each, reals / each, false)
}

/// How many of a line's `total` one task may take, the most first. Unless lanes run `across` the
/// lines, enough tasks must remain for a run.
fn shares(total: u64, across: bool) -> impl Iterator<Item = u64> {
    let fits =
        move |&each: &u64| total.is_multiple_of(each) && (across || total / each >= SHORTEST_RUN);
    (1..=LARGEST_RADIX).rev().filter(fits)
}

fn rounds(shape: &Shape, tasks_a_line: u64) -> u64 {
    (shape.lines * tasks_a_line).div_ceil(shape.invocations)
}

fn stage(radix: u64, butterflies: u64, across: bool) -> Stage {
    Stage { radix, butterflies, done: 1, across, block_pad: 0, line_pad: 0 }
}
