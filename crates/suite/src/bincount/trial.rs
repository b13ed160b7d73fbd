//! One bincount, run with guards and compared with its twin.

use anyhow::{Context, Result};
use fastrand::Rng;
use vkprim::{Bincount, BincountBuilder, Len, Recorder, Slice, Summation};

use super::twin;
use crate::scan::numbers::{AnyLen, Twin, random_bits, summable};
use crate::{Rig, same};

#[derive(Clone, Copy, Debug)]
pub struct Trial {
    pub bins: usize,
    pub rows: usize,
    pub summation: Summation,
    pub accumulate: bool,
}

/// The slices of a run: values, weights, output, ignored and scratch.
type Slices<W> = (Slice<u32>, Slice<W>, Slice<W>, Option<Slice<u32>>, Slice<u8>);

impl Trial {
    pub fn new(bins: usize) -> Self {
        Self { bins, rows: 1, summation: Summation::InputOrder, accumulate: false }
    }

    pub fn summation(self, summation: Summation) -> Self {
        Self { summation, ..self }
    }

    /// For its rows of `row_len` values each.
    pub fn builder(self, row_len: usize) -> BincountBuilder<u32> {
        let builder = Bincount::values(self.bins as u64).summation(self.summation);
        let builder = builder.max_len((self.rows * row_len) as u64);
        let builder = if self.rows > 1 { builder.row_len(row_len as u64) } else { builder };
        if self.accumulate { builder.accumulate() } else { builder }
    }

    /// Counts the first values, for each of `lengths` times the number of rows.
    pub fn counts(self, rig: &Rig, values: &[u32], lengths: &[usize]) -> Result<()> {
        let bincount = self.builder(values.len() / self.rows).build(rig.device())?;
        let record =
            |rec: &mut Recorder, (values, _, counts, ignored, scratch): Slices<u32>, len| {
                bincount.record(rec, values, counts, ignored, len, scratch)
            };
        self.check(rig, values, &vec![1; values.len()], lengths, bincount.scratch(), record)
    }

    /// The same with weights.
    pub fn sums<W: Twin>(
        self,
        rig: &Rig,
        values: &[u32],
        weights: &[W],
        lengths: &[usize],
    ) -> Result<()> {
        self.summer(rig, values.len())?(values, weights, lengths)
    }

    /// [`Trial::sums`] for any inputs of up to `most` values, with the pipelines built once.
    #[expect(clippy::type_complexity, reason = "an alias cannot name a closure")]
    pub fn summer<W: Twin>(
        self,
        rig: &Rig,
        most: usize,
    ) -> Result<impl Fn(&[u32], &[W], &[usize]) -> Result<()>> {
        let bincount = self.builder(most / self.rows).weights::<W>().build(rig.device())?;
        Ok(move |values: &[u32], weights: &[W], lengths: &[usize]| {
            let record =
                |rec: &mut Recorder, (values, weights, sums, ignored, scratch): Slices<W>, len| {
                    bincount.record_weighted(rec, values, weights, sums, ignored, len, scratch)
                };
            self.check(rig, values, weights, lengths, bincount.scratch(), record)
        })
    }

    /// Each length runs as a host length on aligned slices, and as a device length, in a recording
    /// that is made once, on slices that are not aligned.
    fn check<W: Twin>(
        self,
        rig: &Rig,
        values: &[u32],
        weights: &[W],
        lengths: &[usize],
        scratch: vkprim::Scratch,
        record: impl Fn(&mut Recorder, Slices<W>, Len) -> vkprim::Result<()>,
    ) -> Result<()> {
        let (row_len, scratch) = (values.len() / self.rows, rig.scratch(scratch)?);
        let dirt = summable::<W>(self.rows * self.bins + 1, 7);
        let (output, ignored) = (rig.guarded(&dirt, 1)?, rig.guarded(&[5], 1)?);
        let aligned = (rig.guarded(values, 0)?, rig.guarded(weights, 0)?);
        let shifted = (rig.guarded(values, 1)?, rig.guarded(weights, 3)?);
        let slices =
            |values, weights| (values, weights, output.slice, Some(ignored.slice), scratch.slice);
        let given = AnyLen::new(rig, 0, true)?;
        let mut replayed =
            rig.record(|rec| record(rec, slices(shifted.0.slice, shifted.1.slice), given.len))?;

        for len in lengths.iter().map(|len| len * self.rows) {
            let (mut expected, mut skipped) = (dirt.clone(), if self.accumulate { 5 } else { 0 });
            for (row, sums) in expected.chunks_exact_mut(self.bins).take(self.rows).enumerate() {
                if !self.accumulate {
                    sums.fill(W::zeroed());
                }
                let used = len.min(row * row_len)..len.min((row + 1) * row_len);
                skipped += twin::add(sums, &values[used.clone()], &weights[used], self.summation);
            }
            for on_device in
                [true, false].into_iter().filter(|&clamps| clamps || len <= values.len())
            {
                rig.gpu.write(output.slice, &dirt)?;
                rig.gpu.write(ignored.slice, &[5])?;
                if on_device {
                    rig.gpu.write(given.word.slice, &[len as u32])?;
                    replayed.submit()?;
                } else {
                    let slices = slices(aligned.0.slice, aligned.1.slice);
                    rig.run(|rec| record(rec, slices, Len::Host(len as u64)))?;
                }
                let name = std::any::type_name::<W>();
                let what = || format!("{len} {name}, device length {on_device}, {self:?}");
                same("the bins", &output.read()?, &expected).with_context(what)?;
                same("ignored", &ignored.read()?, &[skipped]).with_context(what)?;
            }
        }
        scratch.read().map(drop)
    }
}

/// Values with runs, a hot bin, and some that are out of range on either side.
pub fn mixed_values(len: usize, bins: usize) -> Vec<u32> {
    let (mut rng, bins, mut last) = (Rng::with_seed(1), bins as u32, 0);
    let mut next = |_| {
        last = match rng.u32(..20) {
            0 => [bins, u32::MAX, u32::MAX - 1, 1 << 31][rng.usize(..4)],
            1..6 => bins / 2,
            6..9 => last,
            9 => bins - 1,
            _ => rng.u32(..bins),
        };
        last
    };
    (0..len).map(&mut next).collect()
}

/// Floats of both signs whose exponents differ by up to `spread`, round 2^`middle`.
pub fn spread_weights<W: Twin>(len: usize, middle: i32, spread: i32) -> Vec<W> {
    let mut rng = Rng::with_seed(2);
    let mut next = |_| {
        let scale = f64::from(middle + rng.i32(-spread / 2..=spread / 2)).exp2();
        W::from_f64((2.0 * rng.f64() - 1.0) * scale)
    };
    (0..len).map(&mut next).collect()
}

/// Any bits, with zeros, infinities and near cancellations made common.
pub fn wild_weights<W: Twin>(len: usize) -> Vec<W> {
    let (mut weights, mut rng) = (random_bits::<W>(len, 3), Rng::with_seed(4));
    for index in 1..len {
        let previous = weights[index - 1].to_f64();
        weights[index] = match rng.u32(..16) {
            0 => W::from_f64([0.0, -0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY][rng.usize(..5)]),
            1 => W::from_f64(-previous),
            2 => W::from_f64(previous),
            3..8 => W::from_f64(previous * (rng.f64() - 0.5) * f64::from(-rng.i32(0..60)).exp2()),
            8 | 9 => W::from_f64(previous * f64::from(-rng.i32(20..56)).exp2()),
            _ => weights[index],
        };
    }
    weights
}
