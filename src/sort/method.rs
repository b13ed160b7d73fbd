//! What every algorithm gives the plan.

use super::problem::Problem;
use super::run::Run;
use crate::device::Result;
use crate::record::{Cost, Recorder};

/// One way to sort, built for one problem.
pub(crate) trait Method: std::fmt::Debug + Send + Sync {
    /// For at least one key, and at most `max_len`.
    fn cost(&self, problem: &Problem, len: u32) -> Cost;
    /// The run has at least one key, and one segment.
    fn record(&self, rec: &mut Recorder, problem: &Problem, run: Run) -> Result<()>;
}
