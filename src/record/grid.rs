//! The workgroups of a dispatch.

use crate::device::{Device, Limits, Pipeline, Result, Slice, ensure};

/// The workgroups of a dispatch. None at all is valid.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Grid {
    /// These counts along x, y and z.
    Xyz([u32; 3]),
    /// At least this many, along x as far as the device allows and then folded into y and z. A
    /// folded grid can have a few more, which must do nothing. `vkprim/dispatch.glsl` numbers them,
    /// and folding is an error for a kernel that cannot.
    Linear(u32),
    /// The first three `u32`s of the slice, read when the commands run.
    Indirect(Slice<u32>),
}

/// The counts of [`Grid::Linear`], as `indirect.comp` writes them.
pub(super) fn linear(workgroups: u32, limits: &Limits) -> [u32; 3] {
    match workgroups <= limits.max_workgroups_x {
        true => [workgroups, 1, 1],
        false => fold(workgroups, limits.max_workgroups),
    }
}

/// Refuses a grid that would be folded for a kernel that cannot be.
pub(super) fn check_folding(pipeline: &Pipeline, grid: Grid, limits: &Limits) -> Result<()> {
    let (Grid::Linear(workgroups), most) = (grid, limits.max_workgroups_x) else { return Ok(()) };
    ensure!(
        workgroups <= most || pipeline.can_be_folded,
        LimitExceeded,
        "{workgroups} workgroups are over the device's {most} along x, and kernel {} cannot count \
         on into y; number them with vkprim/dispatch.glsl",
        pipeline.code.name
    );
    Ok(())
}

/// As `fold_grid` in `grid.glsl`.
fn fold(workgroups: u32, limit: u32) -> [u32; 3] {
    let rows = workgroups.div_ceil(limit).max(1);
    let z = rows.div_ceil(limit);
    let y = rows.div_ceil(z);
    [workgroups.div_ceil(y * z), y, z]
}

/// Refuses a number of workgroups that no dispatch can hold.
pub(crate) fn check_workgroups(limits: &Limits, workgroups: u64) -> Result<()> {
    let most = u64::from(limits.max_workgroups).pow(3).min(1 << 31);
    ensure!(
        workgroups <= most,
        LimitExceeded,
        "{workgroups} workgroups are needed, over the device's {most}; use fewer elements"
    );
    Ok(())
}

/// Refuses work whose main loop takes `rounds`, on a driver that cuts loops short. A quarter of
/// the budget is left for a kernel's other loops.
pub(crate) fn check_loops(device: &Device, rounds: u64) -> Result<()> {
    let budget = device.limits().loop_budget.map_or(u64::MAX, |all| u64::from(all) * 3 / 4);
    ensure!(
        rounds <= budget,
        LimitExceeded,
        "an invocation would loop {rounds} times, over the {budget} that are safe on {}; \
         use fewer elements",
        device.info().name
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_folded_grid_holds_every_workgroup_within_the_limit() {
        for limit in [2, 3, 7] {
            for workgroups in 0..=limit * limit * limit {
                let grid = super::fold(workgroups, limit);
                assert!(grid.iter().all(|&n| n <= limit), "{workgroups} gave {grid:?}");
                assert!(grid.iter().product::<u32>() >= workgroups);
            }
        }
        assert_eq!(super::fold(65_536, 65_535), [32_768, 2, 1]);
    }
}
