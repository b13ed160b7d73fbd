//! A named check, and the assertions that checks share.

use std::fmt::Debug;

use anyhow::{Result, bail, ensure};
use bytemuck::Pod;

use crate::Rig;

/// How much of each case to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Few distinct pipelines and short inputs: for the many setups of a software driver.
    Brief,
    /// Every type and path.
    Normal,
    /// Also the longest inputs and whole sweeps.
    Full,
}

type Check = dyn Fn(&Rig) -> Result<()> + Send + Sync;
type PlainCheck = fn(&Rig) -> Result<()>;

/// One promise, checked on a device. Its name is `operation/promise`.
pub struct Case {
    pub name: String,
    /// The least depth at which it runs.
    pub depth: Depth,
    pub check: Box<Check>,
}

impl Case {
    pub fn new(
        name: impl Into<String>,
        depth: Depth,
        check: impl Fn(&Rig) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), depth, check: Box::new(check) }
    }

    /// Makes cases whose names start with `group` and a slash.
    pub fn in_group(group: &'static str) -> impl Fn(&str, Depth, PlainCheck) -> Self {
        move |name, depth, check| Self::new(format!("{group}/{name}"), depth, check)
    }
}

/// Fails unless the slices are equal bit for bit, and says where they first differ.
pub fn same<T: Pod + Debug>(what: &str, got: &[T], expected: &[T]) -> Result<()> {
    ensure!(got.len() == expected.len(), "{what}: {} elements, not {}", got.len(), expected.len());
    if bytemuck::cast_slice::<T, u8>(got) == bytemuck::cast_slice::<T, u8>(expected) {
        return Ok(());
    }
    let differs = |&i: &usize| bytemuck::bytes_of(&got[i]) != bytemuck::bytes_of(&expected[i]);
    let mut wrong = (0..got.len()).filter(differs);
    let first = wrong.next().unwrap_or(0);
    bail!(
        "{what}: {} of {} are wrong; at {first} is {:?}, not {:?}",
        wrong.count() + 1,
        got.len(),
        got[first],
        expected[first]
    )
}

/// Fails unless `result` is an error whose message has `cause` in it.
pub fn expect_error<T, E: Into<anyhow::Error>>(result: Result<T, E>, cause: &str) -> Result<()> {
    check_error(result.err().map(Into::into), cause)
}

fn check_error(error: Option<anyhow::Error>, cause: &str) -> Result<()> {
    let Some(error) = error else {
        bail!("expected an error about `{cause}`, but the call succeeded")
    };
    let text = format!("{error:#}");
    ensure!(text.contains(cause), "expected an error about `{cause}`, but got: {text}");
    Ok(())
}
