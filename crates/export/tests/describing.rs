//! What a description may not do, and what is mended for it. None of this needs a device.

use vkprim::{Access, Fill, Len, RawBuffer, Result, Scan, Slice};
use vkprim_export::{Capture, Class, Exporter};

/// Records a fill of `target`.
fn fill(plan: &mut Capture, target: Slice<u32>, value: u32) -> Result<()> {
    let fill = Fill::values().build(plan.device())?;
    plan.record(|rec| fill.record(rec, target, value, Len::Host(9)))
}

#[track_caller]
fn refused(cause: &str, describe: fn(&mut Capture) -> Result<()>) {
    let error = Exporter::new("name").capture(describe).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn a_description_that_no_host_could_run_is_refused() {
    refused("nothing was recorded", |_| Ok(()));
    refused("is no C identifier", |plan| plan.length("a; b").map(drop));
    refused("two buffers are called scratch", |plan| plan.length("scratch").map(drop));
    refused("at least one byte", |plan| plan.buffer::<u32>("none", 0).map(drop));
    refused("a multiple of 4", |plan| plan.params::<u16>().map(drop));
    refused("did not give", |plan| {
        fill(plan, unsafe { Slice::from_raw(RawBuffer::from_raw(1), 0, 9) }, 0)
    });
    refused("pass them on to the kernels unchanged", |plan| {
        let (target, value) = (plan.buffer("target", 9)?, plan.params::<u32>()?);
        fill(plan, target, value + 1)
    });
    refused("the same for each class", |plan| {
        let target = plan.buffer("target", plan.device().limits().max_invocations.into())?;
        fill(plan, target, 0)
    });
    refused("orders only its own dispatches", |plan| {
        plan.record(|rec| {
            rec.barrier(Access::COMPUTE_WRITE, Access::VERTEX_SHADER_READ);
            Ok(())
        })
    });
}

#[test]
fn a_missing_barrier_is_added_and_no_other() {
    let steps = |second_is_same: bool| {
        let export = Exporter::new("NAME").classes([Class::Portable]).capture(|plan| {
            let scan = Scan::sum::<u32>().max_len(9).build(plan.device())?;
            let fill = Fill::values().build(plan.device())?;
            let (data, other) = (plan.buffer("data", 9)?, plan.buffer("other", 9)?);
            let scratch = plan.scratch(scan.scratch())?;
            plan.record(|rec| {
                fill.record(rec, if second_is_same { data } else { other }, 1, Len::Host(9))?;
                scan.record_in_place(rec, data, Len::Host(9), scratch)
            })
        });
        let export = export.unwrap();
        let (_, json) = export.files().find(|file| file.0 == "NAME.json").unwrap();
        serde_json::from_slice::<serde_json::Value>(json).unwrap()["plans"][0]["steps"]["main"]
            .clone()
    };
    assert_eq!(steps(true)[1]["barrier"], "compute");
    assert!(steps(false)[1].get("kernel").is_some());
}
