//! One call of each operation, on whatever arrays it is given.

use anyhow::Result;
use bytemuck::Pod;
use vkprim::fft::Fft;
use vkprim::{
    Bincount, Bounds, F16, Fill, Gather, Grade, Indirect, Key, Len, Merge, Pairs, Reduce,
    RunSlices, Runs, Scan, Scatter, Search, Segments, Select, Sort, TopK, Unique,
};
use vkprim_suite::Depth::{self, Brief, Full, Normal};
use vkprim_suite::computed::{CAMERA, back_to_front, scene};
use vkprim_suite::scan::numbers::random_bits;

use super::arrays::Arrays;

pub type Job = fn(&Arrays) -> Result<()>;
pub type Named = (&'static str, Depth, Job);

pub const ALL: &[Named] = &[
    ("sort/pairs", Normal, |arrays| sort::<u32>(arrays, 3 * LEN)),
    ("sort/short_halves", Normal, |arrays| sort::<F16>(arrays, 501)),
    ("sort/grade_of_segments", Full, grade_of_segments),
    ("sort/computed_keys", Normal, computed_keys),
    ("top-k/rows_of_halves", Normal, top_k),
    ("merge", Normal, merge),
    ("search", Normal, search),
    ("bounds", Normal, bounds),
    ("runs", Normal, runs),
    ("sort/unique", Full, unique),
    ("reduce/by_key", Normal, reduce_by_key),
    ("reduce/points", Brief, reduce_points),
    ("reduce/rows_of_halves", Normal, reduce_rows_of_halves),
    ("reduce/wide_segments", Normal, reduce_wide_segments),
    ("scan/in_place", Normal, scan_in_place),
    ("scan/floats", Normal, scan_floats),
    ("scan/by_key", Full, scan_by_key),
    ("select/words", Normal, select::<[u32; 3]>),
    ("select/bytes", Normal, select::<u8>),
    ("gather/words", Brief, gather::<[u32; 4]>),
    ("gather/bytes", Brief, gather::<[u8; 3]>),
    ("scatter/words", Normal, scatter::<u64>),
    ("scatter/bytes", Normal, scatter::<u16>),
    ("bincount/rows", Normal, count_rows),
    ("bincount/weights", Normal, sum_weights),
    ("fft/complex", Normal, fft),
    ("fill/words", Normal, |arrays| fill(arrays, [1u32, 2, 3])),
    ("fill/halves", Normal, |arrays| fill(arrays, 7u16)),
    ("indirect", Normal, indirect),
];

/// Several tiles of most operations, and no whole number of any.
const LEN: usize = 9001;
const MAX_LEN: u64 = LEN as u64;
const ALL_OF_THEM: Len = Len::Host(MAX_LEN);
const OFFSETS: [u32; 7] = [1, 4, 4, 70, 700, 8000, LEN as u32];

fn below(len: usize, end: u32) -> Vec<u32> {
    random_bits::<u32>(len, end.into()).into_iter().map(|bits| bits % end).collect()
}

fn sorted(len: usize, end: u32) -> Vec<u32> {
    let mut keys = below(len, end);
    keys.sort_unstable();
    keys
}

fn floats(len: usize) -> Vec<f32> {
    below(len, 1000).into_iter().map(|number| number as f32 / 7.0 - 60.0).collect()
}

fn halves(len: usize) -> Vec<F16> {
    floats(len).into_iter().map(F16::from_f32).collect()
}

fn sort<K: Key>(arrays: &Arrays, len: usize) -> Result<()> {
    let sort = Sort::keys::<K>().values::<u32>().max_len(len as u64).build(&arrays.device)?;
    let (keys, values) = (arrays.random(len)?, arrays.random(len)?);
    let (len, scratch) = (arrays.device_len(len - 2)?, arrays.scratch(sort.scratch())?);
    arrays.rig.run(|rec| sort.record_pairs(rec, keys, values, len, scratch))
}

fn grade_of_segments(arrays: &Arrays) -> Result<()> {
    let grade = Grade::keys::<u32>().bits(0..8).max_segments(6).max_len(MAX_LEN);
    let grade = grade.build(&arrays.device)?;
    let (keys, order, offsets) = (arrays.random(LEN)?, arrays.random(LEN)?, arrays.of(&OFFSETS)?);
    let scratch = arrays.scratch(grade.scratch())?;
    arrays.rig.run(|rec| grade.record(rec, keys, order, Segments::new(offsets), scratch))
}

fn computed_keys(arrays: &Arrays) -> Result<()> {
    let grade = back_to_front(1000).build(&arrays.device)?.with(&CAMERA)?;
    let (splats, order) = (arrays.of(&scene(1000, |index| index % 3 > 0))?, arrays.random(1000)?);
    let (grade, scratch) = (grade.count_to(arrays.random(1)?), arrays.scratch(grade.scratch())?);
    arrays.rig.run(|rec| grade.record(rec, splats, order, Len::Host(1000), scratch))
}

fn top_k(arrays: &Arrays) -> Result<()> {
    let top =
        TopK::largest::<F16>(5).row_len(MAX_LEN).max_len(3 * MAX_LEN).build(&arrays.device)?;
    let (keys, to) =
        (arrays.of(&halves(3 * LEN))?, Pairs::new(arrays.random(15)?, arrays.random(15)?));
    let scratch = arrays.scratch(top.scratch())?;
    arrays.rig.run(|rec| top.record(rec, keys, to, Len::Host(3 * MAX_LEN), scratch))
}

fn merge(arrays: &Arrays) -> Result<()> {
    let merge = Merge::keys::<u32>().values::<u64>().max_len(2 * MAX_LEN).build(&arrays.device)?;
    let input = |end| anyhow::Ok(Pairs::new(arrays.of(&sorted(LEN, end))?, arrays.random(LEN)?));
    let to = Pairs::new(arrays.random(2 * LEN)?, arrays.random(2 * LEN)?);
    let inputs = [(input(500)?, ALL_OF_THEM), (input(900)?, arrays.device_len(LEN - 7)?)];
    let scratch = arrays.scratch(merge.scratch())?;
    arrays.rig.run(|rec| merge.record(rec, inputs, to, scratch))
}

fn search(arrays: &Arrays) -> Result<()> {
    let search = Search::keys::<u32>().max_len(MAX_LEN).build(&arrays.device)?;
    let (keys, needles) = (arrays.of(&sorted(LEN, 5000))?, arrays.of(&below(LEN, 5100))?);
    let (places, len) = (arrays.random(LEN)?, arrays.device_len(LEN - 1)?);
    arrays.rig.run(|rec| search.record(rec, (keys, ALL_OF_THEM), needles, places, len))
}

fn bounds(arrays: &Arrays) -> Result<()> {
    let bounds = Bounds::keys::<u32>(500).build(&arrays.device)?;
    let (keys, offsets) = (arrays.of(&sorted(LEN, 500))?, arrays.random(501)?);
    arrays.rig.run(|rec| bounds.record(rec, keys, offsets, ALL_OF_THEM))
}

fn all_outputs(arrays: &Arrays) -> Result<RunSlices<u32>> {
    let runs = RunSlices::new(arrays.random(1)?).keys(arrays.random(LEN)?);
    Ok(runs
        .offsets(arrays.random(LEN + 1)?)
        .counts(arrays.random(LEN)?)
        .numbers(arrays.random(LEN)?))
}

fn runs(arrays: &Arrays) -> Result<()> {
    let find = Runs::keys::<u32>().max_len(MAX_LEN).build(&arrays.device)?;
    let (keys, runs) = (arrays.of(&below(LEN, 2))?, all_outputs(arrays)?);
    let scratch = arrays.scratch(find.scratch())?;
    arrays.rig.run(|rec| find.record(rec, keys, runs, ALL_OF_THEM, scratch))
}

fn unique(arrays: &Arrays) -> Result<()> {
    let unique = Unique::keys::<u32>().inverse().max_len(1000).build(&arrays.device)?;
    let (keys, runs) = (arrays.of(&below(1000, 300))?, all_outputs(arrays)?);
    let scratch = arrays.scratch(unique.scratch())?;
    arrays.rig.run(|rec| unique.record(rec, keys, runs, Len::Host(1000), scratch))
}

fn reduce_by_key(arrays: &Arrays) -> Result<()> {
    let sum = Reduce::sum::<f32>().by_key::<u32>().max_len(MAX_LEN).build(&arrays.device)?;
    let (keys, input) = (arrays.of(&sorted(LEN, 90))?, arrays.of(&floats(LEN))?);
    let (sums, runs) = (arrays.random(LEN)?, all_outputs(arrays)?);
    let scratch = arrays.scratch(sum.scratch())?;
    arrays.rig.run(|rec| sum.record(rec, keys, input, sums, runs, ALL_OF_THEM, scratch))
}

fn reduce_points(arrays: &Arrays) -> Result<()> {
    let sum = Reduce::sum::<[f32; 3]>().max_len(MAX_LEN).build(&arrays.device)?;
    let (points, total) = (arrays.of(floats(3 * LEN).as_chunks().0)?, arrays.random(1)?);
    let scratch = arrays.scratch(sum.scratch())?;
    arrays.rig.run(|rec| sum.record(rec, points, total, ALL_OF_THEM, scratch))
}

fn reduce_rows_of_halves(arrays: &Arrays) -> Result<()> {
    let best = Reduce::argmax::<f32>().stored_as::<F16>().row_len(101).max_len(MAX_LEN);
    let best = best.build(&arrays.device)?;
    let (input, places) = (arrays.of(&halves(LEN))?, arrays.random(LEN.div_ceil(101))?);
    let scratch = arrays.scratch(best.scratch())?;
    arrays.rig.run(|rec| best.record(rec, input, places, ALL_OF_THEM, scratch))
}

fn reduce_wide_segments(arrays: &Arrays) -> Result<()> {
    let sum =
        Reduce::sum::<f32>().width(5).max_segments(6).max_len(MAX_LEN).build(&arrays.device)?;
    let (input, sums) = (arrays.of(&floats(5 * LEN))?, arrays.random(5 * 6)?);
    let (offsets, scratch) = (arrays.of(&OFFSETS)?, arrays.scratch(sum.scratch())?);
    arrays.rig.run(|rec| sum.record(rec, input, sums, Segments::new(offsets), scratch))
}

fn scan_in_place(arrays: &Arrays) -> Result<()> {
    let scan = Scan::sum::<u32>().with_initial().max_len(MAX_LEN).build(&arrays.device)?;
    let (data, scratch) = (arrays.random(LEN)?, arrays.scratch(scan.scratch())?);
    let scan = scan.starting_from(arrays.random(1)?).total_to(arrays.random(1)?);
    arrays.rig.run(|rec| scan.record_in_place(rec, data, ALL_OF_THEM, scratch))
}

fn scan_floats(arrays: &Arrays) -> Result<()> {
    let scan = Scan::sum::<f32>().stored_as::<F16>().max_len(MAX_LEN).build(&arrays.device)?;
    let (input, output) = (arrays.of(&halves(LEN))?, arrays.random(LEN)?);
    let scratch = arrays.scratch(scan.scratch())?;
    arrays.rig.run(|rec| scan.record(rec, input, output, ALL_OF_THEM, scratch))
}

fn scan_by_key(arrays: &Arrays) -> Result<()> {
    let scan = Scan::max::<u64>().by_key::<u32>().max_len(MAX_LEN).build(&arrays.device)?;
    let (keys, input, output) =
        (arrays.of(&sorted(LEN, 9))?, arrays.random(LEN)?, arrays.random(LEN)?);
    let scratch = arrays.scratch(scan.scratch())?;
    arrays.rig.run(|rec| scan.record(rec, keys, input, output, ALL_OF_THEM, scratch))
}

fn select<T: Pod>(arrays: &Arrays) -> Result<()> {
    let select = Select::values::<T>().max_len(MAX_LEN).build(&arrays.device)?;
    let (input, flags, output) =
        (arrays.random(LEN)?, arrays.of(&below(LEN, 3))?, arrays.random(LEN)?);
    let (count, scratch) = (arrays.random(1)?, arrays.scratch(select.scratch())?);
    arrays.rig.run(|rec| select.record(rec, input, flags, output, count, ALL_OF_THEM, scratch))
}

/// Some of the indices are past the input.
fn gather<T: Pod>(arrays: &Arrays) -> Result<()> {
    let gather = Gather::values::<T>().max_len(MAX_LEN).build(&arrays.device)?;
    let (input, order, output) =
        (arrays.random(700)?, arrays.of(&below(LEN, 710))?, arrays.random(LEN)?);
    arrays.rig.run(|rec| gather.record(rec, input, order, output, ALL_OF_THEM))
}

fn scatter<T: Pod>(arrays: &Arrays) -> Result<()> {
    let scatter = Scatter::values::<T>().max_len(MAX_LEN).build(&arrays.device)?;
    let (input, order) = (arrays.random(LEN)?, arrays.of(&below(LEN, 9100))?);
    let (output, scratch) = (arrays.random(LEN)?, arrays.scratch(scatter.scratch())?);
    arrays.rig.run(|rec| scatter.record(rec, input, order, output, ALL_OF_THEM, scratch))
}

fn count_rows(arrays: &Arrays) -> Result<()> {
    let count =
        Bincount::values::<u32>(200).row_len(1001).max_len(MAX_LEN).build(&arrays.device)?;
    let (values, counts, ignored) =
        (arrays.of(&below(LEN, 210))?, arrays.random(9 * 200)?, arrays.random(9)?);
    let scratch = arrays.scratch(count.scratch())?;
    arrays.rig.run(|rec| count.record(rec, values, counts, Some(ignored), ALL_OF_THEM, scratch))
}

fn sum_weights(arrays: &Arrays) -> Result<()> {
    let sum =
        Bincount::values::<u32>(300).weights::<f32>().max_len(MAX_LEN).build(&arrays.device)?;
    let (values, weights) = (arrays.of(&below(LEN, 310))?, arrays.of(&floats(LEN))?);
    let (sums, scratch) = (arrays.random(300)?, arrays.scratch(sum.scratch())?);
    arrays
        .rig
        .run(|rec| sum.record_weighted(rec, values, weights, sums, None, ALL_OF_THEM, scratch))
}

fn fft(arrays: &Arrays) -> Result<()> {
    let fft = Fft::complex::<f32>(&[60]).max_batch(9).build(&arrays.device)?;
    let (fft, _tables) = arrays.rig.gpu.initialize(&fft)?;
    let (input, output) = (arrays.of(floats(2 * 540).as_chunks().0)?, arrays.random(540)?);
    let scratch = arrays.scratch(fft.scratch())?;
    arrays.rig.run(|rec| fft.record(rec, input, output, Len::Host(9), scratch))
}

fn fill<T: Pod>(arrays: &Arrays, value: T) -> Result<()> {
    let (fill, target) = (Fill::values::<T>().build(&arrays.device)?, arrays.random(LEN)?);
    let len = arrays.device_len(LEN - 3)?;
    arrays.rig.run(|rec| fill.record(rec, target, value, len))
}

fn indirect(arrays: &Arrays) -> Result<()> {
    let indirect = Indirect::instances(4).max_len(MAX_LEN).build(&arrays.device)?;
    let (count, command) = (arrays.of(&[77])?, arrays.random(4)?);
    arrays.rig.run(|rec| indirect.record(rec, count, command))
}
