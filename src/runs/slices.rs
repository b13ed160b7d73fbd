//! Runs, unique, and scans and reductions by key, on slices.

use bytemuck::Pod;

use super::find::{Runs, RunsBuilder};
use super::outputs::RunSlices;
use super::reduce::ReduceByKeyBuilder;
use super::scan::ScanByKeyBuilder;
use super::unique::{Unique, UniqueBuilder};
use crate::device::{Bytes, Result, Slice, ensure};
use crate::gpu::Gpu;
use crate::record::{Len, Recorder, Scratch};
use crate::reduce::ReduceBuilder;
use crate::scan::ScanBuilder;
use crate::types::Key;

/// What [`Gpu::runs`] and [`Gpu::unique`] give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FoundRuns<K> {
    /// The key of each run.
    pub keys: Vec<K>,
    /// The length of each run.
    pub counts: Vec<u32>,
    /// Where each run starts, and then where the last ends.
    pub offsets: Vec<u32>,
    /// For each key of the input, the number of its run.
    pub numbers: Vec<u32>,
}

impl Gpu {
    /// The runs of equal neighbouring `keys`.
    ///
    /// ```
    /// let runs = vkprim::Gpu::new()?.runs(&[7, 7, 2, 7])?;
    /// assert_eq!((runs.keys, runs.counts), (vec![7, 2, 7], vec![2, 1, 1]));
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn runs<K: Key>(&self, keys: &[K]) -> Result<FoundRuns<K>> {
        self.runs_with(Runs::keys(), keys)
    }

    /// As [`Gpu::runs`], with options such as [`numpy_order`](RunsBuilder::numpy_order).
    pub fn runs_with<K: Key>(&self, runs: RunsBuilder<K>, keys: &[K]) -> Result<FoundRuns<K>> {
        let len = keys.len() as u64;
        let runs = runs.max_len(len).build(self.device())?;
        self.find_runs(keys, runs.scratch(), |rec, keys, to, scratch| {
            runs.record(rec, keys, to, Len::Host(len), scratch)
        })
    }

    /// The distinct `keys` in ascending order. The numbers are NumPy's inverse.
    pub fn unique<K: Key>(&self, keys: &[K]) -> Result<FoundRuns<K>> {
        self.unique_with(Unique::keys(), keys)
    }

    /// As [`Gpu::unique`], with options.
    ///
    /// ```
    /// use vkprim::{Gpu, Unique};
    ///
    /// let found = Gpu::new()?.unique_with(Unique::keys().numpy_order(), &[0.0f32, 1.0, -0.0])?;
    /// assert_eq!(found.counts, [2, 1]);
    /// # Ok::<(), vkprim::Error>(())
    /// ```
    pub fn unique_with<K: Key>(
        &self,
        unique: UniqueBuilder<K>,
        keys: &[K],
    ) -> Result<FoundRuns<K>> {
        let len = keys.len() as u64;
        let unique = unique.inverse().max_len(len).build(self.device())?;
        self.find_runs(keys, unique.scratch(), |rec, keys, to, scratch| {
            unique.record(rec, keys, to, Len::Host(len), scratch)
        })
    }

    /// The key of each run of equal neighbouring `keys`, and the reduction of its part of `input`.
    pub fn reduce_by_key<K: Key, T: Pod, R: Pod>(
        &self,
        reduce: ReduceBuilder<T, R>,
        keys: &[K],
        input: &[T],
    ) -> Result<(Vec<K>, Vec<R>)> {
        self.reduce_by_key_with(reduce.by_key(), keys, input)
    }

    /// As [`Gpu::reduce_by_key`], with options for the keys, such as
    /// [`numpy_order`](ReduceByKeyBuilder::numpy_order).
    pub fn reduce_by_key_with<K: Key, T: Pod, R: Pod>(
        &self,
        reduce: ReduceByKeyBuilder<K, T, R>,
        keys: &[K],
        input: &[T],
    ) -> Result<(Vec<K>, Vec<R>)> {
        let (len, reduce) =
            (keys.len() as u64, reduce.max_len(keys.len() as u64).build(self.device())?);
        let (width, given) = (reduce.width(), input.len() as u64);
        ensure!(
            given == len * width,
            InvalidArgument,
            "there are {len} keys but {given} elements; each key needs {width}"
        );
        let (keys, input, scratch) =
            (self.upload(keys)?, self.upload(input)?, self.scratch(reduce.scratch())?);
        let (firsts, results, count) =
            (self.buffer(len)?, self.buffer(len * width)?, self.buffer(1)?);
        let runs = RunSlices::new(count.slice()).keys(firsts.slice());
        self.run(|rec| {
            let (keys, input, results) = (keys.slice(), input.slice(), results.slice());
            reduce.record(rec, keys, input, results, runs, Len::Host(len), scratch.slice())
        })?;
        let count = u64::from(self.read_first(count.slice())?);
        Ok((
            self.read(firsts.slice().truncate(count))?,
            self.read(results.slice().truncate(count * width))?,
        ))
    }

    /// The scan of `input`, started anew wherever the key changes.
    pub fn scan_by_key<K: Key, T: Pod, R: Pod>(
        &self,
        scan: ScanBuilder<T, R>,
        keys: &[K],
        input: &[T],
    ) -> Result<Vec<R>> {
        self.scan_by_key_with(scan.by_key(), keys, input)
    }

    /// As [`Gpu::scan_by_key`], with options for the keys, such as
    /// [`numpy_order`](ScanByKeyBuilder::numpy_order).
    pub fn scan_by_key_with<K: Key, T: Pod, R: Pod>(
        &self,
        scan: ScanByKeyBuilder<K, T, R>,
        keys: &[K],
        input: &[T],
    ) -> Result<Vec<R>> {
        let len = same_len(keys.len(), input.len())?;
        let scan = scan.max_len(len).build(self.device())?;
        let (keys, input) = (self.upload(keys)?, self.upload(input)?);
        let (output, scratch) = (self.buffer(len)?, self.scratch(scan.scratch())?);
        self.run(|rec| {
            let (keys, input, output) = (keys.slice(), input.slice(), output.slice());
            scan.record(rec, keys, input, output, Len::Host(len), scratch.slice())
        })?;
        self.read(output.slice())
    }

    fn find_runs<K: Key>(
        &self,
        keys: &[K],
        scratch: Scratch,
        record: impl Fn(&mut Recorder, Slice<K>, RunSlices<K>, Bytes) -> Result<()>,
    ) -> Result<FoundRuns<K>> {
        let (len, keys, scratch) = (keys.len() as u64, self.upload(keys)?, self.scratch(scratch)?);
        let (count, firsts, counts) = (self.buffer(1)?, self.buffer(len)?, self.buffer(len)?);
        let numbers = self.buffer(len)?;
        let to = RunSlices::new(count.slice()).keys(firsts.slice()).counts(counts.slice());
        let to = to.numbers(numbers.slice());
        self.run(|rec| record(rec, keys.slice(), to, scratch.slice()))?;
        let count = self.read_first(count.slice())?.into();
        let counts = self.read(counts.slice().truncate(count))?;
        // There can be one offset more than there are keys, which a binding need not hold.
        let ends = counts.iter().scan(0, |end, count| {
            *end += count;
            Some(*end)
        });
        Ok(FoundRuns {
            keys: self.read(firsts.slice().truncate(count))?,
            offsets: std::iter::once(0).chain(ends).collect(),
            counts,
            numbers: self.read(numbers.slice())?,
        })
    }
}

fn same_len(keys: usize, elements: usize) -> Result<u64> {
    ensure!(keys == elements, InvalidArgument, "there are {keys} keys but {elements} elements");
    Ok(keys as u64)
}
