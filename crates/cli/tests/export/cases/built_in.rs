//! The built-in operations. Most lengths end within a tile, short of the capacity.

use bytemuck::Pod;
use vkprim::fft::{Convolution, Fft, FftBuilder, Kind, Mode, Norm};
use vkprim::{
    Bincount, Bounds, F16, Fill, Gather, Grade, Indirect, Len, Merge, Pairs, Reduce, Result,
    RunSlices, Runs, Scan, Scatter, Search, Select, Sort, TopK, Unique,
};

use super::Source::Command;
use super::{Case, Library, WINDOW, below, bytes, floats, sorted_below, word};

fn transform<I: Pod, O: Pod>(on: &Library, builder: FftBuilder<I, O>) -> Result<()> {
    let built = builder.build(on.device())?;
    let (tables, scratch) = (on.memory(built.tables()), on.memory(built.scratch()));
    on.run(|rec| {
        built.initialize(rec, tables)?.record(
            rec,
            on.get("input"),
            on.get("output"),
            on.len(),
            scratch,
        )
    })
}

pub fn all() -> Vec<Case> {
    vec![
        Case {
            name: "sort_pairs",
            source: Command("sort --type f32 --values u32 --descending --max-len 150000"),
            inputs: || [("length", word(140_001))].into(),
            library: |on| {
                let sort = Sort::keys::<f32>()
                    .values::<u32>()
                    .descending()
                    .max_len(150_000)
                    .build(on.device())?;
                on.run(|rec| {
                    sort.record_pairs(
                        rec,
                        on.get("keys"),
                        on.get("values"),
                        on.len(),
                        on.memory(sort.scratch()),
                    )
                })
            },
        },
        Case {
            name: "grade_segments",
            source: Command(
                "grade --type i32 --max-len 9000 --max-segments 50 --max-segment-len 200",
            ),
            inputs: || {
                [
                    ("length", word(49)),
                    ("offsets", bytes((0..=50u32).map(|index| index * (index + 100)))),
                ]
                .into()
            },
            library: |on| {
                let grade = Grade::keys::<i32>()
                    .max_len(9000)
                    .max_segments(50)
                    .max_segment_len(200)
                    .build(on.device())?;
                on.run(|rec| {
                    grade.record(
                        rec,
                        on.get("keys"),
                        on.get("order"),
                        on.segments(),
                        on.memory(grade.scratch()),
                    )
                })
            },
        },
        Case {
            name: "top_k_rows",
            source: Command("top-k --type f16 -k 5 --row-len 1001 --max-len 4004 --smallest"),
            inputs: || [("length", word(3003))].into(),
            library: |on| {
                let top_k =
                    TopK::smallest::<F16>(5).row_len(1001).max_len(4004).build(on.device())?;
                let to = Pairs::new(on.get("top_keys"), on.get("top_indices"));
                on.run(|rec| {
                    top_k.record(rec, on.get("keys"), to, on.len(), on.memory(top_k.scratch()))
                })
            },
        },
        Case {
            name: "scan_floats",
            source: Command("scan --type f32 --exclusive --total --max-len 50000"),
            inputs: || [("length", word(49_999))].into(),
            library: |on| {
                let scan = Scan::sum::<f32>()
                    .exclusive()
                    .max_len(50_000)
                    .build(on.device())?
                    .total_to(on.get("total"));
                on.run(|rec| {
                    scan.record(
                        rec,
                        on.get("input"),
                        on.get("output"),
                        on.len(),
                        on.memory(scan.scratch()),
                    )
                })
            },
        },
        Case {
            name: "scan_in_place",
            source: Command("scan --type u32 --op max --in-place --initial --max-len 50000"),
            inputs: || [("length", word(33_333))].into(),
            library: |on| {
                let scan = Scan::max::<u32>()
                    .with_initial()
                    .max_len(50_000)
                    .build(on.device())?
                    .starting_from(on.get("initial"));
                on.run(|rec| {
                    scan.record_in_place(rec, on.get("data"), on.len(), on.memory(scan.scratch()))
                })
            },
        },
        Case {
            name: "scan_by_key",
            source: Command("scan --type i32 --by-key u32 --max-len 9000"),
            inputs: || [("length", word(8999)), ("keys", sorted_below(99, 9000))].into(),
            library: |on| {
                let scan = Scan::sum::<i32>().by_key::<u32>().max_len(9000).build(on.device())?;
                let scratch = on.memory(scan.scratch());
                on.run(|rec| {
                    scan.record(
                        rec,
                        on.get("keys"),
                        on.get("input"),
                        on.get("output"),
                        on.len(),
                        scratch,
                    )
                })
            },
        },
        Case {
            name: "mean_of_doubles",
            source: Command("reduce --type f64 --op mean --max-len 50000"),
            inputs: || [("length", word(50_001))].into(),
            library: |on| {
                let mean = Reduce::mean::<f64>().max_len(50_000).build(on.device())?;
                on.run(|rec| {
                    mean.record(
                        rec,
                        on.get("input"),
                        on.get("output"),
                        on.len(),
                        on.memory(mean.scratch()),
                    )
                })
            },
        },
        Case {
            name: "reduce_by_key",
            source: Command(
                "reduce --type f32 --op sum --by-key u32 --outputs keys --max-len 9000",
            ),
            inputs: || [("length", word(8999)), ("keys", sorted_below(99, 9000))].into(),
            library: |on| {
                let sum = Reduce::sum::<f32>().by_key::<u32>().max_len(9000).build(on.device())?;
                let (runs, scratch) = (
                    RunSlices::new(on.get("count")).keys(on.get("run_keys")),
                    on.memory(sum.scratch()),
                );
                on.run(|rec| {
                    sum.record(
                        rec,
                        on.get("keys"),
                        on.get("input"),
                        on.get("output"),
                        runs,
                        on.len(),
                        scratch,
                    )
                })
            },
        },
        Case {
            name: "select_triples",
            source: Command("select --type f32 --width 3 --max-len 20000"),
            inputs: || [("length", word(19_000)), ("flags", below(2, 20_000))].into(),
            library: |on| {
                let select = Select::values::<[f32; 3]>().max_len(20_000).build(on.device())?;
                let (input, flags, output) = (on.get("input"), on.get("flags"), on.get("output"));
                on.run(|rec| {
                    select.record(
                        rec,
                        input,
                        flags,
                        output,
                        on.get("count"),
                        on.len(),
                        on.memory(select.scratch()),
                    )
                })
            },
        },
        Case {
            name: "gather_halves",
            source: Command("gather --type f16 --input-len 500 --max-len 9000"),
            inputs: || [("length", word(8999)), ("indices", below(510, 9000))].into(),
            library: |on| {
                let gather = Gather::values::<F16>().max_len(9000).build(on.device())?;
                on.run(|rec| {
                    gather.record(
                        rec,
                        on.get("input"),
                        on.get("indices"),
                        on.get("output"),
                        on.len(),
                    )
                })
            },
        },
        Case {
            name: "scatter_words",
            source: Command("scatter --type u32 --output-len 500 --max-len 9000"),
            inputs: || [("length", word(8999)), ("indices", below(510, 9000))].into(),
            library: |on| {
                let scatter = Scatter::values::<u32>()
                    .max_len(9000)
                    .max_output_len(500)
                    .build(on.device())?;
                let scratch = on.memory(scatter.scratch());
                on.run(|rec| {
                    scatter.record(
                        rec,
                        on.get("input"),
                        on.get("indices"),
                        on.get("output"),
                        on.len(),
                        scratch,
                    )
                })
            },
        },
        Case {
            name: "fill_triples",
            source: Command("fill --type f32 --width 3 --max-len 9000"),
            inputs: || [("length", word(8999)), ("params", floats(3, 99))].into(),
            library: |on| {
                let fill = Fill::values::<[f32; 3]>().build(on.device())?;
                on.run(|rec| fill.record(rec, on.get("output"), on.params(), on.len()))
            },
        },
        Case {
            name: "draw_command",
            source: Command(
                "indirect --instances 6 --indexed -2 --first-instance 9 --max-len 9000",
            ),
            inputs: || [("count", word(9001))].into(),
            library: |on| {
                let draw = Indirect::instances(6)
                    .indexed(-2)
                    .first(0, 9)
                    .max_len(9000)
                    .build(on.device())?;
                on.run(|rec| draw.record(rec, on.get("count"), on.get("command")))
            },
        },
        Case {
            name: "runs_of_keys",
            source: Command("runs --type u32 --outputs keys,counts,offsets,numbers --max-len 9000"),
            inputs: || [("length", word(8999)), ("keys", sorted_below(99, 9000))].into(),
            library: |on| {
                let runs = Runs::keys::<u32>().max_len(9000).build(on.device())?;
                let to = RunSlices::new(on.get("count"))
                    .keys(on.get("run_keys"))
                    .counts(on.get("run_counts"));
                let to = to.offsets(on.get("run_offsets")).numbers(on.get("run_numbers"));
                on.run(|rec| {
                    runs.record(rec, on.get("keys"), to, on.len(), on.memory(runs.scratch()))
                })
            },
        },
        Case {
            name: "unique_keys",
            source: Command("unique --type u32 --max-len 300"),
            inputs: || [("length", word(299)), ("keys", below(99, 300))].into(),
            library: |on| {
                let unique = Unique::keys::<u32>().max_len(300).build(on.device())?;
                let to = RunSlices::new(on.get("count")).keys(on.get("run_keys"));
                on.run(|rec| {
                    unique.record(rec, on.get("keys"), to, on.len(), on.memory(unique.scratch()))
                })
            },
        },
        Case {
            name: "search_right",
            source: Command("search --type u32 --right --max-sorted 500 --max-len 9000"),
            inputs: || {
                [
                    ("length", word(8999)),
                    ("sorted_length", word(499)),
                    ("sorted", sorted_below(999, 500)),
                    ("needles", below(1000, 9000)),
                ]
                .into()
            },
            library: |on| {
                let search = Search::keys::<u32>().right().max_len(9000).build(on.device())?;
                let sorted = (on.get("sorted"), Len::Device(on.get("sorted_length")));
                on.run(|rec| {
                    search.record(rec, sorted, on.get("needles"), on.get("output"), on.len())
                })
            },
        },
        Case {
            name: "bounds_of_values",
            source: Command("bounds --type u32 --values 99 --max-len 9000"),
            inputs: || [("length", word(8999)), ("keys", sorted_below(99, 9000))].into(),
            library: |on| {
                let bounds = Bounds::keys::<u32>(99).build(on.device())?;
                on.run(|rec| bounds.record(rec, on.get("keys"), on.get("offsets"), on.len()))
            },
        },
        Case {
            name: "merge_pairs",
            source: Command(
                "merge --type u32 --values u32 --total --max-first 6000 --max-len 9000",
            ),
            inputs: || {
                [
                    ("first_length", word(5999)),
                    ("second_length", word(2000)),
                    ("first_keys", sorted_below(999, 6000)),
                    ("second_keys", sorted_below(998, 3000)),
                ]
                .into()
            },
            library: |on| {
                let merge = Merge::keys::<u32>()
                    .values::<u32>()
                    .max_len(9000)
                    .build(on.device())?
                    .total_to(on.get("total"));
                let pairs = |list| {
                    Pairs::new(on.get(&format!("{list}_keys")), on.get(&format!("{list}_values")))
                };
                let inputs = ["first", "second"]
                    .map(|list| (pairs(list), Len::Device(on.get(&format!("{list}_length")))));
                on.run(|rec| merge.record(rec, inputs, pairs("merged"), on.memory(merge.scratch())))
            },
        },
        Case {
            name: "histogram",
            source: Command(
                "bincount --type f32 --range -0.9..0.9 --bins 100 --ignored --max-len 50000",
            ),
            inputs: || [("length", word(49_999))].into(),
            library: |on| {
                let bins = Bincount::floats(-0.9..=0.9, 100).max_len(50_000).build(on.device())?;
                let (ignored, scratch) = (Some(on.get("ignored")), on.memory(bins.scratch()));
                on.run(|rec| {
                    bins.record(rec, on.get("values"), on.get("output"), ignored, on.len(), scratch)
                })
            },
        },
        Case {
            name: "weighted_bins",
            source: Command("bincount --type u32 --weights f32 --bins 100 --max-len 9000"),
            inputs: || [("length", word(8999)), ("values", below(101, 9000))].into(),
            library: |on| {
                let bins = Bincount::values::<u32>(100)
                    .weights::<f32>()
                    .max_len(9000)
                    .build(on.device())?;
                let (values, weights, scratch) =
                    (on.get("values"), on.get("weights"), on.memory(bins.scratch()));
                on.run(|rec| {
                    bins.record_weighted(
                        rec,
                        values,
                        weights,
                        on.get("output"),
                        None,
                        on.len(),
                        scratch,
                    )
                })
            },
        },
        Case {
            name: "fft_of_1000",
            source: Command("fft --type f32 --length 1000 --inverse --norm ortho --max-len 5"),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                transform(on, Fft::complex::<f32>(&[1000]).inverse().norm(Norm::Ortho).max_batch(5))
            },
        },
        Case {
            name: "windowed_prime_fft",
            source: Command("fft --type f32 --length 3,83 --axes -1 --real --window --max-len 5"),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                transform(
                    on,
                    Fft::real_to_complex::<f32>(&[3, 83])
                        .axes(&[1])
                        .window(on.get::<f32>("window"))
                        .max_batch(5),
                )
            },
        },
        Case {
            name: "sine_transform",
            source: Command("dst --type f32 --length 12 --kind 3 --inverse --max-len 5"),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                transform(on, Fft::real_to_real::<f32>(&[12], Kind::Dst3).inverse().max_batch(5))
            },
        },
        Case {
            name: "walls_and_period",
            source: Command("fft --type f32 --length 4,8 --real --kinds dct2,fourier --max-len 5"),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                transform(on, Fft::real_to_complex::<f32>(&[4, 8]).kind(0, Kind::Dct2).max_batch(5))
            },
        },
        Case {
            name: "inverse_stft",
            source: Command(
                "fft --type f32 --length 8 --real --inverse --overlap-add window.npy --hop 3 --max-len 5",
            ),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                transform(
                    on,
                    Fft::complex_to_real::<f32>(&[8]).overlap_add(&WINDOW, 3).max_batch(5),
                )
            },
        },
        Case {
            name: "convolution",
            source: Command(
                "convolve --type f32 --length 100 --kernel-length 9 --mode same --max-len 5",
            ),
            inputs: || [("length", word(4))].into(),
            library: |on| {
                let built = Convolution::real::<f32>(&[100], &[9])
                    .mode(Mode::Same)
                    .max_batch(5)
                    .build(on.device())?;
                let [tables, spectrum, scratch] =
                    [built.tables(), built.spectrum(), built.scratch()].map(|it| on.memory(it));
                on.run(|rec| {
                    let convolution = built.initialize(rec, tables)?;
                    convolution.record_spectrum(rec, on.get("kernel"), spectrum, scratch)?;
                    convolution.record(
                        rec,
                        on.get("input"),
                        spectrum,
                        on.get("output"),
                        on.len(),
                        scratch,
                    )
                })
            },
        },
    ]
}
