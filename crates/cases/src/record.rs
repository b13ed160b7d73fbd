//! Cases for the recorder and the subgroup include.

use anyhow::{Result, ensure};
use vkprim::{Grid, Indirect, Kernel, Slice, testing};
use vkprim_suite::kernels::{add, along_x, divergent, number_invocations, prefix};
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

pub fn cases() -> Vec<Case> {
    let case = |name, check: fn(&Rig) -> Result<()>| {
        Case::new(format!("record/{name}"), Depth::Brief, check)
    };
    vec![
        case("subgroup_operations_match_the_cpu", subgroup_operations_match_the_cpu),
        case("slices_start_at_any_element", slices_start_at_any_element),
        case("grids_fold_past_the_limit", grids_fold_past_the_limit),
        case("only_a_grid_past_the_limit_along_x_folds", only_a_grid_past_the_limit_along_x_folds),
        case(
            "indirect_grids_are_read_at_each_submission",
            indirect_grids_are_read_at_each_submission,
        ),
        case("long_chains_outgrow_one_descriptor_pool", long_chains_outgrow_one_descriptor_pool),
        case("a_failed_chain_records_nothing", a_failed_chain_records_nothing),
        case("commands_keep_kernels_and_buffers_alive", commands_keep_kernels_and_buffers_alive),
        case("bad_bindings_are_refused", bad_bindings_are_refused),
        case("kernels_that_gpus_would_fail_are_refused", kernels_that_gpus_would_fail_are_refused),
        case("the_probe_counts_traffic_and_overruns", the_probe_counts_traffic_and_overruns),
    ]
}

fn add_kernel(rig: &Rig) -> Result<Kernel<add::Args>> {
    let spec = add::Spec { workgroup: 32, factor: 3 };
    // SAFETY: the cases pass lengths that the guards round their slices would absorb.
    Ok(unsafe { Kernel::new(rig.device(), add::shader(rig.device(), add::Variant {}, spec)?) }?)
}

fn args(source: Slice<u32>, target: Slice<u32>) -> add::Args {
    add::Args {
        source: source.bytes(),
        target: target.bytes(),
        len: source.len() as u32,
        amount: 1,
    }
}

fn ramp(len: u32) -> (Vec<u32>, Vec<u32>) {
    (0..len).map(|i| (i, 3 * i + 1)).unzip()
}

fn subgroup_operations_match_the_cpu(rig: &Rig) -> Result<()> {
    let words: Vec<u32> = (0..128u32).map(|i| i.wrapping_mul(0x9E37_79B9) >> 3).collect();
    let (source, target) = (rig.guarded(&words, 0)?, rig.guarded(&[[0u32; 4]; 128], 0)?);
    let shader = prefix::shader(rig.device(), prefix::Variant {}, prefix::Spec { workgroup: 128 })?;
    // SAFETY: each binding has an element per invocation.
    let kernel = unsafe { Kernel::new(rig.device(), shader) }?;
    let args = prefix::Args { source: source.slice.bytes(), target: target.slice.bytes() };
    rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))?;

    let got = target.read()?;
    let (limits, lanes) = (rig.device().limits(), got[0][3]);
    ensure!((limits.min_lanes..=limits.max_lanes).contains(&lanes), "{lanes} lanes in {limits:?}");
    let expected = (0..128).map(|thread| {
        let (width, first) = (lanes as usize, thread - thread % lanes as usize);
        let sum = words[..thread].iter().fold(0u32, |sum, &word| sum.wrapping_add(word));
        let odd = words[first..thread].iter().filter(|&word| word & 1 == 1).count() as u32;
        [sum, odd, words[first + (thread + 1) % width], lanes]
    });
    same("threads", &got, &expected.collect::<Vec<_>>())
}

fn slices_start_at_any_element(rig: &Rig) -> Result<()> {
    let (kernel, (input, expected)) = (add_kernel(rig)?, ramp(77));
    for offset in [0, 1, 3, 63, 65] {
        let (source, target) = (rig.guarded(&input, offset)?, rig.guarded(&[0; 77], 70 - offset)?);
        rig.run(|rec| rec.dispatch(&kernel, &args(source.slice, target.slice), Grid::Linear(3)))?;
        same("target", &target.read()?, &expected)?;
    }
    Ok(())
}

fn grids_fold_past_the_limit(rig: &Rig) -> Result<()> {
    let rig = rig.limited(|limits| limits.max_workgroups = 2)?;
    let (kernel, (input, expected)) = (add_kernel(&rig)?, ramp(5 * 32));
    let (source, target) = (rig.guarded(&input, 0)?, rig.guarded(&[0; 5 * 32], 0)?);
    let run = |grid| rig.run(|rec| rec.dispatch(&kernel, &args(source.slice, target.slice), grid));
    run(Grid::Linear(5))?;
    same("target", &target.read()?, &expected)?;
    expect_error(run(Grid::Linear(9)), "9 workgroups")?;
    expect_error(run(Grid::Xyz([3, 1, 1])), "over the limit of 2")?;

    let shader = along_x::shader(rig.device(), Default::default(), Default::default())?;
    // SAFETY: it stays within its binding, and has no loop.
    let kernel = unsafe { Kernel::new(rig.device(), shader) }?;
    let args = along_x::Args { numbers: target.slice.bytes() };
    let run = |workgroups| rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(workgroups)));
    run(2)?;
    expect_error(run(3), "vkprim/dispatch.glsl")
}

fn only_a_grid_past_the_limit_along_x_folds(rig: &Rig) -> Result<()> {
    let rig = rig.limited(|limits| (limits.max_workgroups, limits.max_workgroups_x) = (4, 20))?;
    let (gpu, device) = (&rig.gpu, rig.device());
    let shader = number_invocations::shader(device, Default::default(), Default::default())?;
    // SAFETY: `numbers` holds `count` words.
    let kernel = unsafe { Kernel::new(device, shader) }?;
    let indirect = Indirect::dispatch(4).max_len(200).build(device)?;
    for (len, expected) in [(80, [20, 1, 1]), (81, [4, 3, 2])] {
        let (count, grid) = (gpu.upload(&[len])?, gpu.buffer(3)?);
        rig.run(|rec| indirect.record(rec, count.slice(), grid.slice()))?;
        same("the grid", &gpu.read(grid.slice())?, &expected)?;
        for grid in
            [Grid::Indirect(grid.slice()), Grid::Linear(len.div_ceil(4)), Grid::Xyz(expected)]
        {
            let numbers = rig.guarded(&vec![!0u32; len as usize], 0)?;
            let (count, bytes) = (count.slice().bytes(), numbers.slice.bytes());
            let args = number_invocations::Args { count, numbers: bytes };
            rig.run(|rec| rec.dispatch(&kernel, &args, grid))?;
            same("the numbers", &numbers.read()?, &Vec::from_iter(0..len))?;
        }
    }
    // The count of a draw command, which this kernel has no push constant to reach.
    if device.limits().offset_alignment > 4 {
        let (draw, numbers) = (gpu.upload(&[6u32, 1, 0, 0])?, gpu.buffer::<u32>(1)?);
        let (count, numbers) = (draw.slice().slice(1..2)?.bytes(), numbers.slice().bytes());
        let args = number_invocations::Args { count, numbers };
        expect_error(
            rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1))),
            "`uint count_at`",
        )?;
    }
    Ok(())
}

fn indirect_grids_are_read_at_each_submission(rig: &Rig) -> Result<()> {
    let (kernel, (input, expected)) = (add_kernel(rig)?, ramp(96));
    let (source, target) = (rig.guarded(&input, 0)?, rig.guarded(&[0; 96], 0)?);
    let grid = rig.guarded(&[0u32; 3], 1)?;
    let args = args(source.slice, target.slice);
    let mut commands =
        rig.record(|rec| rec.dispatch(&kernel, &args, Grid::Indirect(grid.slice)))?;
    for workgroups in 0..=3 {
        rig.gpu.write(grid.slice, &[workgroups, 1, 1])?;
        commands.submit()?;
        let mut written = expected.clone();
        written[32 * workgroups as usize..].fill(0);
        same("target", &target.read()?, &written)?;
    }
    Ok(())
}

fn long_chains_outgrow_one_descriptor_pool(rig: &Rig) -> Result<()> {
    let kernel = add_kernel(rig)?;
    let buffers = [rig.guarded(&[0u32], 0)?, rig.guarded(&[0u32], 0)?];
    rig.run(|rec| {
        (0..300).try_for_each(|step| {
            rec.compute_barrier();
            let args = args(buffers[step % 2].slice, buffers[1 - step % 2].slice);
            rec.dispatch(&kernel, &args, Grid::Linear(1))
        })
    })?;
    let expected = (0..300).fold(0u32, |word, _| word.wrapping_mul(3).wrapping_add(1));
    same("result", &buffers[0].read()?, &[expected])
}

fn a_failed_chain_records_nothing(rig: &Rig) -> Result<()> {
    let kernel = add_kernel(rig)?;
    let (source, target) = (rig.guarded(&[5u32], 0)?, rig.guarded(&[0u32], 0)?);
    let mut outcome = Ok(());
    let mut commands = rig.record(|rec| {
        outcome = rec.chain(c"two steps", |rec| {
            rec.dispatch(&kernel, &args(source.slice, target.slice), Grid::Linear(1))?;
            rec.compute_barrier();
            rec.dispatch(&kernel, &args(target.slice, target.slice), Grid::Linear(1))
        });
        Ok(())
    })?;
    expect_error(outcome, "overlap")?;
    let nothing = rig.record(|_| Ok(()))?;
    ensure!(
        testing::trace(&commands).len() == testing::trace(&nothing).len(),
        "commands were left"
    );
    commands.submit()?;
    same("target", &target.read()?, &[0])
}

fn commands_keep_kernels_and_buffers_alive(rig: &Rig) -> Result<()> {
    let (kernel, source, target) =
        (add_kernel(rig)?, rig.gpu.upload(&[5u32])?, rig.guarded(&[0u32], 0)?);
    let args = args(source.slice(), target.slice);
    let mut commands = rig.record(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))?;
    drop((kernel, source));
    commands.submit()?;
    same("target", &target.read()?, &[16])?;

    drop(commands);
    let kernel = add_kernel(rig)?;
    expect_error(rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1))), "source was dropped")
}

fn bad_bindings_are_refused(rig: &Rig) -> Result<()> {
    let (kernel, buffer) = (add_kernel(rig)?, rig.gpu.buffer::<u32>(256)?);
    let (low, high) = (buffer.slice().slice(..128)?, buffer.slice().slice(128..)?);
    let run =
        |rig: &Rig, source, grid| rig.run(|rec| rec.dispatch(&kernel, &args(source, high), grid));
    let one = Grid::Linear(1);
    expect_error(run(rig, buffer.slice().slice(1..129)?, one), "overlap")?;
    expect_error(run(rig, low.slice(..0)?, one), "source is empty")?;
    expect_error(run(rig, low.bytes().slice(2..)?.cast(), one), "not a multiple of 4")?;
    expect_error(run(rig, low, Grid::Indirect(low.slice(..2)?)), "three aligned words")?;
    expect_error(run(&rig.with_bindings_of(511)?, low, one), "limit of 511")?;
    expect_error(low.slice(100..129), "not within a slice of 128")
}

fn the_probe_counts_traffic_and_overruns(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let (rig, kernel) = (&probe.rig, add_kernel(&probe.rig)?);
    let (source, target) = (rig.guarded(&[0u32; 50], 1)?, rig.guarded(&[0u32; 50], 2)?);
    rig.run(|rec| rec.dispatch(&kernel, &args(source.slice, target.slice), Grid::Linear(2)))?;
    same("bytes", &[probe::bytes(&probe.take()?, |_| true)], &[400])?;

    let short = target.slice.slice(..49)?;
    rig.run(|rec| rec.dispatch(&kernel, &args(source.slice, short), Grid::Linear(2)))?;
    expect_error(probe.take(), "1 accesses past the end of target")
}

fn kernels_that_gpus_would_fail_are_refused(rig: &Rig) -> Result<()> {
    let device = rig.device();
    let too_wide = add::Spec { workgroup: device.limits().max_invocations + 1, factor: 1 };
    // SAFETY: the setup's checks refuse both before the driver sees them.
    unsafe {
        let shader = divergent::shader(device, Default::default(), Default::default())?;
        expect_error(Kernel::new(device, shader), "indexes its push constants")?;
        expect_error(
            Kernel::new(device, add::shader(device, add::Variant {}, too_wide)?),
            "over the limits",
        )
    }
}
