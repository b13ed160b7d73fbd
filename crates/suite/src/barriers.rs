//! Checks a recorded chain for missing barriers, by the kernels' reflected accesses.
//!
//! The validation layer does not see buffers that only atomics write, nor a write after a write.

use anyhow::{Result, bail, ensure};
use vkprim::Access;
use vkprim::testing::{Step, Touch};

/// Fails if two dispatches touch the same bytes, one writing, without a barrier that covers both.
pub fn check(chain: &[Step]) -> Result<()> {
    for (position, step) in chain.iter().enumerate() {
        let Step::Dispatch { kernel: first, touches: earlier } = step else { continue };
        let mut barriers = Vec::new();
        for step in &chain[position + 1..] {
            let (second, later) = match step {
                Step::Dispatch { kernel, touches } => (kernel, touches),
                Step::Barrier(before, after) | Step::AddedBarrier(before, after) => {
                    if !barriers.contains(&(*before, *after)) {
                        barriers.push((*before, *after));
                    }
                    continue;
                }
            };
            for (a, b) in earlier.iter().flat_map(|a| later.iter().map(move |b| (a, b))) {
                if overlap(a, b) && !ordered(a.access, b.access, &barriers) {
                    bail!(
                        "no barrier orders {:?} of {} in {first} before {:?} of {} in {second}",
                        a.access,
                        a.name,
                        b.access,
                        b.name
                    );
                }
            }
        }
    }
    Ok(())
}

/// Fails unless `chain` passes [`check`] by its own barriers, as it must on a host's recorder, and
/// the job added none.
pub fn check_explicit(chain: &[Step]) -> Result<()> {
    let is_added = |step: &Step| matches!(step, Step::AddedBarrier(..));
    let Some(added) = chain.iter().position(is_added) else { return check(chain) };
    check(&Vec::from_iter(chain.iter().filter(|step| !is_added(step)).cloned()))?;
    bail!("the job added a barrier that is not needed, before {:?}", chain.get(added + 1))
}

/// Fails unless `chain` passes [`check`], and fails it without any one barrier between dispatches.
pub fn check_each_is_needed(chain: &[Step]) -> Result<()> {
    check(chain)?;
    let is_dispatch = |step: &Step| matches!(step, Step::Dispatch { .. });
    let first = chain.iter().position(is_dispatch).unwrap_or(0);
    let last = chain.iter().rposition(is_dispatch).unwrap_or(0);
    check_needs(chain, (first..last).filter(|&position| !is_dispatch(&chain[position])))
}

/// Fails unless `chain` passes [`check`], and fails it without any one barrier that was added.
pub fn check_added_are_needed(chain: &[Step]) -> Result<()> {
    check(chain)?;
    let added = (0..chain.len()).filter(|&at| matches!(chain[at], Step::AddedBarrier(..)));
    check_needs(chain, added)
}

/// Fails if `chain` passes [`check`] without the barrier at one of these `positions`.
fn check_needs(chain: &[Step], positions: impl Iterator<Item = usize>) -> Result<()> {
    for position in positions {
        let mut without = chain.to_vec();
        without.remove(position);
        ensure!(
            check(&without).is_err(),
            "the chain passes without the barrier at step {position}"
        );
    }
    Ok(())
}

fn overlap(a: &Touch, b: &Touch) -> bool {
    a.buffer == b.buffer && a.range.start.max(b.range.start) < a.range.end.min(b.range.end)
}

fn ordered(first: Access, second: Access, barriers: &[(Access, Access)]) -> bool {
    let writes = |access: Access| access.contains(Access::COMPUTE_WRITE);
    if writes(first) {
        // Each kind of later access needs the write made visible to it.
        let after = barriers.iter().filter(|b| writes(b.0)).fold(Access::NONE, |all, b| all | b.1);
        return after.contains(second);
    }
    // A write after a read needs only the order. Waiting for compute also waits for the indirect
    // read, whose stage is logically earlier.
    let computes = |access| access & (Access::COMPUTE_READ | Access::COMPUTE_WRITE) != Access::NONE;
    !writes(second)
        || barriers.iter().any(|b| (computes(b.0) || b.0.contains(first)) && computes(b.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: Access = Access::COMPUTE_READ;
    const WRITE: Access = Access::COMPUTE_WRITE;

    fn touch(access: Access, range: std::ops::Range<u64>) -> Step {
        Step::Dispatch { kernel: "k", touches: vec![Touch { name: "x", buffer: 1, range, access }] }
    }

    #[test]
    fn each_kind_of_hazard_needs_its_barrier() {
        for (first, second) in [(WRITE, READ), (WRITE, WRITE), (READ, WRITE)] {
            let chain =
                [touch(first, 0..8), Step::Barrier(WRITE, READ | WRITE), touch(second, 4..12)];
            check_each_is_needed(&chain).unwrap();
            check(&[touch(first, 0..8), touch(second, 8..12)]).unwrap();
        }
        check(&[touch(READ, 0..8), touch(READ, 0..8)]).unwrap();
    }

    #[test]
    fn a_barrier_must_name_the_later_access() {
        let chain =
            |after, second| [touch(WRITE, 0..8), Step::Barrier(WRITE, after), touch(second, 0..8)];
        check(&chain(READ | WRITE, Access::INDIRECT_READ)).unwrap_err();
        check(&chain(READ, WRITE)).unwrap_err();
        check(&chain(Access::INDIRECT_READ, Access::INDIRECT_READ)).unwrap();
    }
}
