//! What every algorithm gives the plan.

use super::problem::Problem;
use super::run::Run;
use crate::device::Result;
use crate::record::{Cost, Recorder};

/// One way to sort, built for one problem.
pub(crate) trait Method: Send + Sync {
    /// For at least one key, and at most `max_len`.
    fn cost(&self, problem: &Problem, len: u32) -> Cost;
    /// The run has at least one key, and one segment.
    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()>;
}

/// Without its fields, whose formatting every program would otherwise link.
impl std::fmt::Debug for dyn Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Method")
    }
}
