//! Arrays that no binding holds.
//!
//! At full depth they are over the 128 MiB of the least binding that Vulkan allows. Otherwise the
//! arrays and the bindings are both 1,024 times smaller.

use anyhow::Result;
use vkprim::fft::Fft;
use vkprim::{Bincount, Gather, Len, Reduce, Scan};
use vkprim_suite::fft::twin::{Complex64, relative_error};
use vkprim_suite::scan::numbers::random_bits;
use vkprim_suite::{Case, Depth, Rig, expect_error, same};

const LEAST_BINDING: u64 = 128 << 20;
const SHRINKING: usize = 1024;
/// GPT-2's table of embeddings.
const TOKENS: usize = 50_257;
const WIDTH: usize = 768;

/// It takes what to divide its sizes by.
type Check = fn(&Rig, usize) -> Result<()>;

pub fn cases() -> Vec<Case> {
    let checks: [(&str, Check); 6] = [
        ("sort", sort),
        ("reduce", reduce),
        ("scan", scan),
        ("gather", gather),
        ("bincount", bincount),
        ("fft", fft),
    ];
    let both = |(name, check)| {
        [("in_small", Depth::Normal, SHRINKING), ("at_full_size", Depth::Full, 1)].map(
            |(size, depth, divisor)| {
                Case::new(format!("large/{name}/{size}"), depth, move |rig| {
                    run(rig, check, divisor)
                })
            },
        )
    };
    checks.into_iter().flat_map(both).collect()
}

fn run(rig: &Rig, check: Check, divisor: usize) -> Result<()> {
    let rig = rig.limited(|limits| limits.max_binding_bytes = LEAST_BINDING / divisor as u64)?;
    match rig.device().addressed().is_ok() {
        true => check(&rig, divisor),
        false => expect_error(check(&rig, divisor), "Features::DEVICE_ADDRESS"),
    }
}

fn words_in_200_mb(divisor: usize) -> Vec<u32> {
    random_bits(50_000_000 / divisor, 1)
}

fn sort(rig: &Rig, divisor: usize) -> Result<()> {
    let mut keys = random_bits::<u32>((1 << 25) / divisor + 1, 1);
    let sorted = rig.gpu.sort(&keys)?;
    keys.sort_unstable();
    same("the keys", &sorted, &keys)
}

fn reduce(rig: &Rig, divisor: usize) -> Result<()> {
    let words = words_in_200_mb(divisor);
    let sum = words.iter().map(|&word| u64::from(word)).sum();
    same("the sum", &[rig.gpu.reduce(Reduce::wide_sum(), &words)?], &[sum])
}

fn scan(rig: &Rig, divisor: usize) -> Result<()> {
    let mut words = words_in_200_mb(divisor);
    let sums = rig.gpu.scan(Scan::sum(), &words)?;
    for index in 1..words.len() {
        words[index] = words[index].wrapping_add(words[index - 1]);
    }
    same("the sums", &sums, &words)
}

/// The last row is among them, and others twice.
fn tokens(rows: usize) -> Vec<u32> {
    let some = random_bits::<u32>(20, 2).into_iter().map(|bits| bits % rows as u32);
    some.cycle().take(30).chain([rows as u32 - 1]).collect()
}

fn gather(rig: &Rig, divisor: usize) -> Result<()> {
    let rows = TOKENS / divisor;
    let (table, tokens) = (random_bits::<u32>(rows * WIDTH, 1), tokens(rows));
    let gathered = rig.gpu.gather_with(Gather::values().width(WIDTH as u64), &table, &tokens)?;
    let row = |&token: &u32| &table[token as usize * WIDTH..][..WIDTH];
    same("the rows", &gathered, &Vec::from_iter(tokens.iter().map(row)).concat())
}

fn bincount(rig: &Rig, divisor: usize) -> Result<()> {
    let (rows, tokens) = (TOKENS / divisor, tokens(TOKENS / divisor));
    let gradients = Vec::from_iter((0..tokens.len() * WIDTH).map(|at| (at % 1001) as f32));
    let bincount = Bincount::values(rows as u64).weights().width(WIDTH as u64);
    let binned = rig.gpu.bincount_weighted(bincount, &tokens, &gradients)?;
    let mut table = vec![0.0; rows * WIDTH];
    for (&token, gradient) in tokens.iter().zip(gradients.chunks(WIDTH)) {
        let row = &mut table[token as usize * WIDTH..];
        row.iter_mut().zip(gradient).for_each(|(sum, part)| *sum += part);
    }
    same("the table", &binned.bins, &table)
}

/// Each item is one impulse, whose transform is a wave.
fn fft(rig: &Rig, divisor: usize) -> Result<()> {
    const LEN: usize = 1000;
    let mut items = vec![[0.0f32; 2]; 25_000 / divisor * LEN];
    items.chunks_mut(LEN).enumerate().for_each(|(item, points)| points[item % 997][0] = 1.0);
    let batch = (items.len() / LEN) as u64;
    let fft = Fft::complex::<f32>(&[LEN as u64]).in_place().max_batch(batch).build(rig.device())?;
    let (fft, _tables) = rig.gpu.initialize(&fft)?;
    let (data, scratch) = (rig.gpu.upload(&items)?, rig.gpu.scratch(fft.scratch())?);
    rig.run(|rec| fft.record_in_place(rec, data.slice(), Len::Host(batch), scratch.slice()))?;
    let spectra = rig.gpu.read(data.slice())?;
    let angle = |step: usize| -std::f64::consts::TAU * step as f64 / LEN as f64;
    let turns = Vec::from_iter((0..LEN).map(|step| Complex64::cis(angle(step))));
    spectra.chunks(LEN).enumerate().try_for_each(|(item, spectrum)| {
        let found = spectrum.iter().map(|&[re, im]| Complex64::new(re.into(), im.into()));
        let wave = (0..LEN).map(|bin| turns[bin * (item % 997) % LEN]);
        let error = relative_error(&Vec::from_iter(found), &Vec::from_iter(wave));
        anyhow::ensure!(error < 1e-6, "item {item} has a relative error of {error:.2e}");
        Ok(())
    })
}
