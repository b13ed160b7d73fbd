//! One of each operation, built with no inputs.

use vkprim::fft::{Convolution, Fft, FftBuilder};
use vkprim::{
    Algorithm, Bincount, Cost, Device, Error, Gather, Grade, Indirect, Reduce, Result, Scan,
    Select, Sort, Summation, TexelMap,
};

/// What an operation needs for a full run.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub cost: Cost,
    pub scratch_bytes: u64,
}

type Build = dyn Fn(&Device, u64) -> Result<Needs> + Send + Sync;

pub struct Entry {
    pub name: String,
    /// Takes the capacity, in elements or points.
    pub build: Box<Build>,
}

impl Entry {
    /// Builds for `len`, or else for a half, a quarter and so on: the most that the device's
    /// bindings hold. Gives that length.
    pub fn build_at_most(&self, device: &Device, len: u64) -> Result<u64> {
        match (self.build)(device, len) {
            Err(Error::LimitExceeded(_)) if len > 1 => self.build_at_most(device, len / 2),
            built => built.map(|_| len),
        }
    }
}

/// An entry whose builder takes `max_len`, and whose `cost` takes the length.
macro_rules! entry {
    ($name:expr, $builder:expr) => {
        entry($name, move |device, len| {
            let built = $builder.max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len), scratch_bytes: built.scratch().size })
        })
    };
}

fn entry(
    name: impl Into<String>,
    build: impl Fn(&Device, u64) -> Result<Needs> + Send + Sync + 'static,
) -> Entry {
    Entry { name: name.into(), build: Box::new(build) }
}

/// All need 64-bit floats at most.
pub fn catalog() -> Vec<Entry> {
    [sorts(), scans_and_reductions(), bincounts(), transforms()].into_iter().flatten().collect()
}

fn sorts() -> Vec<Entry> {
    let pairs = || Sort::keys::<u32>().values::<u32>();
    vec![
        entry!("sort/keys", Sort::keys::<u32>()),
        entry!("sort/pairs", pairs()),
        entry!("sort/keys-u64", Sort::keys::<u64>()),
        entry!("sort/pairs-u64", Sort::keys::<u64>().values::<u32>()),
        entry!("sort/wide-pairs", Sort::keys::<u32>().values::<u64>()),
        // An odd number of passes, which ends with a copy.
        entry!("sort/24-bits", pairs().bits(0..24)),
        entry!("sort/wide-pairs-u64", Sort::keys::<u64>().values::<u64>()),
        entry!("sort/grade", Grade::keys::<f32>()),
        entry!("sort/depth-range", Grade::keys::<f32>().key_range(0.1..=1000.0)),
        entry!("segmented/pairs", pairs().max_segments(1000)),
        entry!("segmented/wide-pairs-u64", Sort::keys::<u64>().values::<u64>().max_segments(1000)),
        entry!("segmented/quicksort", pairs().algorithm(Algorithm::Quicksort).row_len(2048)),
    ]
}

fn scans_and_reductions() -> Vec<Entry> {
    vec![
        entry!("scan/u32", Scan::sum::<u32>()),
        entry!("scan/u64", Scan::sum::<u64>()),
        entry!("scan/f32", Scan::sum::<f32>()),
        entry!("reduce/sum", Reduce::sum::<f32>()),
        entry!("reduce/bounds", Reduce::min_max::<[f32; 4]>()),
        entry!("reduce/argmax-of-vectors", Reduce::argmax::<[f32; 4]>()),
        entry!("reduce/wide-sum-of-vectors", Reduce::wide_sum::<[u32; 4]>()),
        entry!("reduce/bounds-u64", Reduce::min_max::<[u64; 4]>()),
        entry!("reduce/argmin-f64", Reduce::argmin::<f64>()),
        entry!("reduce/segments", Reduce::sum::<f32>().max_segments(1000)),
        entry!("reduce/segments-of-vectors", Reduce::mean::<[f32; 4]>().max_segments(1000)),
        entry("reduce/texture", |device, len| {
            let built =
                Reduce::mean::<[f32; 4]>().texture().max_size(picture(len)).build(device)?;
            Ok(Needs { cost: built.cost(picture(len)), scratch_bytes: built.scratch().size })
        }),
        entry("select/u32", |device, len| {
            let built = Select::values::<u32>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        entry("select/u8", |device, len| {
            let built = Select::values::<u8>().max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(len, len), scratch_bytes: built.scratch().size })
        }),
        entry!("gather/16-bytes", Gather::values::<[u32; 4]>()),
        entry!("gather/u8", Gather::values::<u8>()),
        entry("indirect/dispatch", |device, len| {
            let built = Indirect::dispatch(64).max_len(len).build(device)?;
            Ok(Needs { cost: built.cost(), scratch_bytes: 0 })
        }),
    ]
}

fn bincounts() -> Vec<Entry> {
    let mut all = vec![entry("bincount/texture", |device, len| {
        let histogram = Bincount::floats(0.0..=1.0, 256).texture::<f32>(TexelMap::Luminance);
        let built = histogram.max_size(picture(len)).build(device)?;
        Ok(Needs { cost: built.cost(picture(len)), scratch_bytes: built.scratch().size })
    })];
    for bins in [256, 4096, 1 << 20] {
        let values = move || Bincount::values::<u32>(bins);
        all.push(entry!(format!("bincount/counts/{bins}"), values()));
        for summation in [Summation::OrderFree, Summation::InputOrder] {
            let name = |weight| format!("bincount/{summation:?}/{weight}/{bins}");
            all.push(entry!(name("f32"), values().weights::<f32>().summation(summation)));
            all.push(entry!(name("f64"), values().weights::<f64>().summation(summation)));
        }
    }
    all
}

fn transforms() -> Vec<Entry> {
    fn of<I: 'static, O: 'static>(
        name: &str,
        describe: fn(&[u64]) -> FftBuilder<I, O>,
        shape: &'static [u64],
    ) -> Entry {
        entry(format!("fft/{name}/{shape:?}"), move |device, len| {
            let batch = (len / shape.iter().product::<u64>()).max(1);
            let built = describe(shape).max_batch(batch).build(device)?;
            Ok(Needs { cost: built.plan().cost(batch), scratch_bytes: built.scratch().size })
        })
    }
    const SHAPES: [&[u64]; 18] = [
        &[64],
        &[256],
        &[1000],
        &[1024],
        &[1080],
        &[1920],
        &[4096],
        &[8192],
        &[1 << 16],
        &[1 << 20],
        &[1080, 1920],
        &[64, 64, 64],
        &[17],
        &[127],
        &[1009],
        &[4093],
        &[65_537],
        &[1_000_003],
    ];
    let mut all = Vec::from(SHAPES.map(|shape| of("complex", Fft::complex::<f32>, shape)));
    all.extend([
        of("real", Fft::real_to_complex::<f32>, &[1080, 1920]),
        of("real-inverse", Fft::complex_to_real::<f32>, &[1080, 1920]),
        of("f64", Fft::complex::<f64>, &[1024]),
        of("f64", Fft::complex::<f64>, &[1 << 16]),
        of("f64", Fft::complex::<f64>, &[1009]),
        entry("fft/convolution", |device, len| {
            let batch = (len >> 19).max(1);
            let built =
                Convolution::real::<f32>(&[512, 1024], &[65, 65]).max_batch(batch).build(device)?;
            Ok(Needs { cost: built.plan().cost(batch), scratch_bytes: built.scratch().size })
        }),
    ]);
    all
}

/// The size of a texture of about `texels`.
fn picture(texels: u64) -> [u32; 2] {
    let width = 1 << (texels.ilog2() / 2);
    [width, (texels / u64::from(width)) as u32]
}
