//! The benchmark of rows of weights.

use vkprim::{Bincount, Device, Len};

use crate::bench::{Benchmark, Built, Exact, PeerJob, largest_log2};

/// The gradient of a language model's embedding table.
pub fn benchmark(device: &Device) -> Benchmark {
    const WIDTH: usize = 768;
    let bins_log2 =
        largest_log2(device, if device.info().software { 10 } else { 15 }, 4 * WIDTH as u64);
    let (bins, len) = (1usize << bins_log2, 1usize << (bins_log2 - 2));
    Benchmark::new(
        "bincount/rows_of_768",
        format!("2^{}_in_2^{bins_log2}", len.ilog2()),
        move |gpu| {
            let mut rng = fastrand::Rng::with_seed(1);
            let values = Vec::from_iter((0..len).map(|_| rng.u32(..bins as u32)));
            let weights = Vec::from_iter((0..len * WIDTH).map(|_| rng.f32()));
            let (source, terms) = (gpu.upload(&values)?, gpu.upload(&weights)?);
            let twin = || {
                let mut sums = vec![0.0; bins * WIDTH];
                for (&bin, row) in values.iter().zip(weights.chunks(WIDTH)) {
                    sums[bin as usize * WIDTH..]
                        .iter_mut()
                        .zip(row)
                        .for_each(|(sum, weight)| *sum += weight);
                }
                sums
            };
            let exact = Exact::new::<f32>(gpu, len * WIDTH, twin, move |gpu, sums| {
                let (values, weights, len) = (source.slice(), terms.slice(), len as u64);
                let bincount =
                    Bincount::values::<u32>(bins as u64).weights::<f32>().width(WIDTH as u64);
                let bincount = bincount.max_len(len).build(gpu.device())?;
                Built::new(gpu, bincount.cost(len), bincount.scratch(), move |rec, scratch| {
                    bincount.record_weighted(
                        rec,
                        values,
                        weights,
                        sums.cast(),
                        None,
                        Len::Host(len),
                        scratch,
                    )
                })
            })?;
            Ok(exact.beside(move || {
                let files = vec![
                    ("input", bytemuck::cast_slice(&values).to_vec()),
                    ("weights", bytemuck::cast_slice(&weights).to_vec()),
                ];
                let job = format!("bincount bins={bins} deterministic=1 width={WIDTH}");
                vec![PeerJob { peer: "PyTorch deterministic", program: "pytorch", job, files }]
            }))
        },
    )
}
