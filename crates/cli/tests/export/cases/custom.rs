//! Operators that the command line compiles, against the same from a build script; and a chain that
//! only the library call can export.

use vkprim::fft::Fft;
use vkprim::{
    Bytes, Device, Grade, Len, Recorder, Reduce, Result, Scan, Scratch, Select, Slice, Sort,
};
use vkprim_suite::operators::{depth, inside, labelled_forward, layered, looked_up};

use super::Source::{self, Command};
use super::{Case, below, bytes, floats, word};

const CELLS: u64 = 5000;

/// A scan from one field to another that starts far into its buffer, and then a sum with large
/// parameters that are fixed. It leaves out the barrier between them.
struct Chain {
    scan: Scan<u32>,
    sum: Reduce<f32, u32>,
}

impl Chain {
    fn new(device: &Device) -> Result<Self> {
        let params = looked_up::Params { first: [[3.0; 4]; 4], second: [[4.0; 4]; 4] };
        Ok(Self {
            scan: Scan::sum().max_len(CELLS).build(&device.strided())?,
            sum: unsafe { Reduce::custom(looked_up::OPERATOR) }
                .max_len(CELLS)
                .build(device)?
                .with(&params)?,
        })
    }

    fn scratch(&self) -> Scratch {
        Scratch::shared_by([self.scan.scratch(), self.sum.scratch()])
    }

    fn record(
        &self,
        rec: &mut Recorder,
        (cells, table, sum): (Slice<[u32; 2]>, Slice<[u32; 4]>, Slice<u32>),
        len: Len,
        scratch: Bytes,
    ) -> Result<()> {
        let later = cells.slice(101..)?;
        self.scan.record(rec, later.field(0)?, later.field(4)?, len, scratch)?;
        let reading = self.sum.using(cells.cast::<u32>()).using_second(table);
        reading.record(rec, later.cast(), sum, len, scratch)
    }
}

pub fn all() -> Vec<Case> {
    vec![
        Case {
            name: "by_ordering",
            source: Command("sort --ordering layered.glsl --max-len 3000"),
            inputs: || [("length", word(2999))].into(),
            library: |on| {
                let sort =
                    unsafe { Sort::by(layered::OPERATOR) }.max_len(3000).build(on.device())?;
                on.run(|rec| sort.record(rec, on.get("keys"), on.len(), on.memory(sort.scratch())))
            },
        },
        Case {
            name: "by_predicate",
            source: Command("select --predicate inside.glsl --max-len 9000"),
            inputs: || {
                [
                    ("length", word(8999)),
                    ("params", [floats(4, 9), bytes([8000, 0, 0, 0u32])].concat()),
                ]
                .into()
            },
            library: |on| {
                let filter = unsafe { Select::by(inside::OPERATOR) }
                    .max_len(9000)
                    .build(on.device())?
                    .with(&on.params())?;
                let scratch = on.memory(filter.scratch());
                on.run(|rec| {
                    filter.record(
                        rec,
                        on.get("input"),
                        on.get("output"),
                        on.get("count"),
                        on.len(),
                        scratch,
                    )
                })
            },
        },
        Case {
            name: "large_params",
            source: Command(
                "reduce --operator looked_up.glsl --extra-len 9000 --second-extra-len 7 --max-len 9000",
            ),
            inputs: || {
                [
                    ("length", word(8999)),
                    ("input", bytes((0..9000).map(|index| index as f32))),
                    ("extra", below(9, 9000)),
                    ("params", bytes((0..32).map(|index| index as f32))),
                ]
                .into()
            },
            library: |on| {
                let sum = unsafe { Reduce::custom(looked_up::OPERATOR) }
                    .max_len(9000)
                    .build(on.device())?
                    .with(&on.params())?;
                let sum = sum
                    .using(on.get::<u32>("extra"))
                    .using_second(on.get::<[u32; 4]>("second_extra"));
                on.run(|rec| {
                    sum.record(
                        rec,
                        on.get("input"),
                        on.get("output"),
                        on.len(),
                        on.memory(sum.scratch()),
                    )
                })
            },
        },
        Case {
            name: "computed_keys",
            source: Command("grade --key depth.glsl --descending --max-len 300"),
            inputs: || {
                [
                    ("length", word(299)),
                    (
                        "params",
                        bytes([1.0f32, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.5]),
                    ),
                ]
                .into()
            },
            library: |on| {
                let grade = unsafe {
                    Grade::keys::<f32>().descending().max_len(300).computed_by(depth::OPERATOR)
                };
                let grade = grade.build(on.device())?.with(&on.params())?.count_to(on.get("count"));
                on.run(|rec| {
                    grade.record(
                        rec,
                        on.get("input"),
                        on.get("order"),
                        on.len(),
                        on.memory(grade.scratch()),
                    )
                })
            },
        },
        Case {
            name: "fused_fft",
            source: Command(
                "fft --type f64 --real --length 16 --operator labelled_forward.glsl --extra-len 16 --max-len 3",
            ),
            inputs: || [("length", word(2)), ("params", floats(1, 9))].into(),
            library: |on| {
                let builder = unsafe {
                    Fft::real_to_complex::<f64>(&[16])
                        .max_batch(3)
                        .custom(labelled_forward::OPERATOR)
                };
                let built = builder.build(on.device())?;
                let (tables, scratch) = (on.memory(built.tables()), on.memory(built.scratch()));
                on.run(|rec| {
                    let fft = built
                        .initialize(rec, tables)?
                        .using(on.get::<f32>("extra"))
                        .with(&on.params())?;
                    fft.record(rec, on.get("input"), on.get("output"), on.len(), scratch)
                })
            },
        },
        Case {
            name: "chain_of_views",
            source: Source::Library(|plan| {
                let chain = Chain::new(plan.device())?;
                let slices = (
                    plan.buffer("cells", CELLS)?,
                    plan.buffer("table", 7)?,
                    plan.counts("sum", 1)?,
                );
                let (len, scratch) = (plan.length("length")?, plan.scratch(chain.scratch())?);
                plan.record(|rec| chain.record(rec, slices, len, scratch))
            }),
            inputs: || [("length", word(4000)), ("cells", below(9, 2 * CELLS as usize))].into(),
            library: |on| {
                let chain = Chain::new(on.device())?;
                let slices = (on.get("cells"), on.get("table"), on.get("sum"));
                on.run(|rec| chain.record(rec, slices, on.len(), on.memory(chain.scratch())))
            },
        },
    ]
}
