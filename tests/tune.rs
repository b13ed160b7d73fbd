//! The tuner picks the fastest candidate that is right.

use std::time::Duration;

use vkprim::{Buffer, Gpu, Grid, Kernel, ProfileEntry, Recorder};
use vkprim_suite::bench::{Benchmark, Built, Search, Workload, combinations, tune};
use vkprim_suite::kernels::add;

/// Adds 1 as often as the profile's `repeats` says: the fewer the faster, and none is wrong.
struct Repeats {
    source: Buffer<u32>,
    target: Buffer<u32>,
}

impl Workload for Repeats {
    fn items(&self) -> u64 {
        1
    }

    fn build(&self, gpu: &Gpu) -> anyhow::Result<Built> {
        let (device, profile) = (gpu.device(), gpu.device().profile().to_string());
        let given = profile.split_whitespace().find_map(|word| word.strip_prefix("repeats="));
        let repeats: u8 = given.unwrap_or("200").parse()?;
        let kernel = unsafe {
            Kernel::new(device, add::shader(device, add::Variant {}, Default::default())?)
        }?;
        let args = add::Args {
            source: self.source.slice().bytes(),
            target: self.target.slice().bytes(),
            len: 1,
            amount: 1,
        };
        let record = move |rec: &mut Recorder| {
            (0..repeats).try_for_each(|_| {
                rec.compute_barrier();
                rec.dispatch(&kernel, &args, Grid::Linear(1))
            })
        };
        Ok(Built { cost: Default::default(), scratch_bytes: 0, record: Box::new(record) })
    }

    fn verify(&self, gpu: &Gpu) -> anyhow::Result<()> {
        vkprim_suite::same("the sum", &gpu.read(self.target.slice())?, &[42])?;
        Ok(gpu.write(self.target.slice(), &[0])?)
    }
}

#[test]
fn wrong_and_illegal_candidates_lose_to_the_fastest_right_one() {
    let prepare = |gpu: &Gpu| Ok(Repeats { source: gpu.upload(&[41])?, target: gpu.upload(&[0])? });
    let base = ProfileEntry::new("sort");
    let candidates = combinations(&base, &[("repeats", &[0, 2, 999])]);
    let search = Search { benchmark: Benchmark::new("repeats", "1", prepare), candidates };
    let mut log = String::new();
    let profile =
        tune(&Gpu::new().unwrap(), &[search], Duration::from_secs(60), &mut |_, line| log += line);
    assert_eq!(profile.unwrap().entries().collect::<Vec<_>>(), [&base.set("repeats", 2)], "{log}");
    assert!(
        log.contains("rejected `sort revision=1 repeats=0`") && log.contains("of 2 candidates"),
        "{log}"
    );
}
