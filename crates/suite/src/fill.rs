//! The benchmark of fill.

use anyhow::Result;
use bytemuck::Pod;
use vkprim::{Buffer, Device, Fill, Gpu, Len, Recorder};

use crate::bench::{Benchmark, Built, Workload};
use crate::hardware::catalog::{Entry, Needs, entry};
use crate::same;
use crate::scan::bench::headline_log2;

pub const OPERATION: crate::Operation =
    crate::Operation { benchmarks, searches: |_| Vec::new(), catalog };

fn catalog() -> Vec<Entry> {
    fn of<T: Pod>(name: &str) -> Entry {
        entry(name, |device, len| {
            Ok(Needs { cost: Fill::values::<T>().build(device)?.cost(len), scratch_bytes: 0 })
        })
    }
    vec![of::<u32>("fill/u32"), of::<u8>("fill/u8"), of::<[u32; 3]>("fill/12-bytes")]
}

fn benchmarks(device: &Device) -> Vec<Benchmark> {
    let log2 = headline_log2(device, 4);
    vec![Benchmark::new("fill/u32", format!("2^{log2}"), move |gpu| {
        Ok(Filled(gpu.upload(&vec![0; 1 << log2])?))
    })]
}

struct Filled(Buffer<u32>);

const VALUE: u32 = 0x1234_5678;

impl Workload for Filled {
    fn items(&self) -> u64 {
        self.0.slice().len()
    }

    fn build(&self, gpu: &Gpu) -> Result<Built> {
        let (fill, target) = (Fill::values().build(gpu.device())?, self.0.slice());
        let cost = fill.cost(target.len());
        let record =
            move |rec: &mut Recorder| fill.record(rec, target, VALUE, Len::Host(target.len()));
        Ok(Built { cost, scratch_bytes: 0, record: Box::new(record) })
    }

    fn verify(&self, gpu: &Gpu) -> Result<()> {
        let len = self.items() as usize;
        same("the words", &gpu.read(self.0.slice())?, &vec![VALUE; len])?;
        Ok(gpu.write(self.0.slice(), &vec![0; len])?)
    }
}
