//! That no operation drops results in silence where only the device knows the length.

use anyhow::{Context, Result};
use vkprim::fft::Fft;
use vkprim::{
    Gather, Grade, Len, Merge, Pairs, Recorder, Reduce, RunSlices, Runs, Scan, Search, Segments,
    Select, Slice, Sort, TopK, Unique,
};
use vkprim_suite::{Case, Depth, Rig, expect_error};

const LEN: u64 = 12;
const ROW_LEN: u64 = 4;

pub fn cases() -> Vec<Case> {
    vec![Case::new("outputs/one_that_may_be_too_short_is_refused", Depth::Normal, short_outputs)]
}

/// Records an operation with this output.
type Record<'a> = &'a dyn Fn(&mut Recorder, Slice<u32>) -> vkprim::Result<()>;

/// Nothing is submitted, so a driver that compiles at the first dispatch compiles nothing.
fn short_outputs(rig: &Rig) -> Result<()> {
    let (gpu, device) = (&rig.gpu, rig.device());
    let buffers = [gpu.buffer(LEN)?, gpu.buffer(2 * LEN)?, gpu.buffer(1)?, gpu.buffer(1)?];
    let [input, output, len, count] = buffers.each_ref().map(|buffer| buffer.slice());
    let scratch = gpu.buffer(4 << 20)?;
    let (len, scratch, runs) = (Len::Device(len), scratch.slice(), RunSlices::new(count));
    let segments = Segments::new(input).count(len);
    let check = |name: &'static str, needed: u64, record: Record| {
        let with_room = |room| rig.record(|rec| record(rec, output.slice(..room)?));
        with_room(needed).context(name)?;
        expect_error(with_room(needed - 1), &(needed - 1).to_string()).context(name)
    };

    let select = Select::values::<u32>().max_len(LEN).build(device)?;
    check("select", LEN, &|rec, to| select.record(rec, input, input, to, count, len, scratch))?;
    let partition = Select::indices().partition().max_len(LEN).build(device)?;
    check("partition", LEN, &|rec, to| {
        partition.record_indices(rec, input, to, count, len, scratch)
    })?;
    let gather = Gather::values::<u32>().max_len(LEN).build(device)?;
    check("gather", LEN, &|rec, to| gather.record(rec, input, input, to, len))?;

    let find = Runs::keys::<u32>().max_len(LEN).build(device)?;
    check("runs", LEN, &|rec, to| find.record(rec, input, runs.counts(to), len, scratch))?;
    check("numbers", LEN, &|rec, to| find.record(rec, input, runs.numbers(to), len, scratch))?;
    let unique = Unique::keys::<u32>().max_len(LEN).build(device)?;
    check("unique", LEN, &|rec, to| unique.record(rec, input, runs.keys(to), len, scratch))?;
    let search = Search::keys::<u32>().max_len(LEN).build(device)?;
    check("search", LEN, &|rec, to| search.record(rec, (input, len), input, to, len))?;

    let merge = Merge::keys::<u32>().max_len(2 * LEN).build(device)?;
    let both = [(Pairs::keys(input), len); 2];
    check("merge", 2 * LEN, &|rec, to| merge.record(rec, both, Pairs::keys(to), scratch))?;
    let top = TopK::largest::<u32>(2).row_len(ROW_LEN).without_keys().max_len(LEN).build(device)?;
    check("top-k", 2 * LEN / ROW_LEN, &|rec, to| {
        top.record(rec, input, Pairs::values(to), len, scratch)
    })?;
    let sort = Sort::keys::<u32>().out_of_place().max_len(LEN).build(device)?;
    check("sort", LEN, &|rec, to| {
        sort.record_into(rec, Pairs::keys(input), Pairs::keys(to), len, scratch)
    })?;
    let grade = Grade::keys::<u32>().max_segments(LEN).max_len(LEN).build(device)?;
    check("grade of segments", LEN, &|rec, to| grade.record(rec, input, to, segments, scratch))?;

    let scan = || Scan::sum::<u32>().max_len(LEN);
    let (whole, parts) = (scan().build(device)?, scan().max_segments(LEN).build(device)?);
    check("scan", LEN, &|rec, to| whole.record(rec, input, to, len, scratch))?;
    check("scan of segments", LEN, &|rec, to| parts.record(rec, input, to, segments, scratch))?;
    let keyed = scan().by_key::<u32>().build(device)?;
    check("scan by key", LEN, &|rec, to| keyed.record(rec, input, input, to, len, scratch))?;

    // The input holds three items of two complex numbers.
    let fft = Fft::complex::<f32>(&[2]).max_batch(LEN).build(device)?;
    let tables = gpu.scratch(fft.tables())?;
    let transform = |room| {
        gpu.record(|rec| {
            let fft = fft.initialize(rec, tables.slice())?;
            fft.record(rec, input.cast(), output.slice(..room)?.cast(), len, scratch)
        })
    };
    transform(LEN)?;
    expect_error(transform(LEN - 2), "a batch of 3 spans 6")?;

    let sum = || Reduce::sum::<u32>().max_len(LEN);
    let (rows, parts) = (sum().row_len(ROW_LEN), sum().max_segments(LEN));
    let (rows, parts) = (rows.build(device)?, parts.build(device)?);
    check("sums of rows", LEN / ROW_LEN, &|rec, to| rows.record(rec, input, to, len, scratch))?;
    check("sums of segments", LEN - 1, &|rec, to| parts.record(rec, input, to, segments, scratch))?;
    let keyed = sum().by_key::<u32>().build(device)?;
    check("sums by key", LEN, &|rec, to| keyed.record(rec, input, input, to, runs, len, scratch))
}
