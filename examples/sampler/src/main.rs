//! A language model's last step, in one command buffer: the 64 best of each padded row of f16
//! logits (top-k), and a token drawn from the fewest of those that hold 90% of their softmax (top-p).
//! The logits here are random.

use anyhow::{Context, Result, ensure};
use vkprim::{F16, Gpu, Grid, Kernel, Len, Pairs, TopK};

include!(concat!(env!("OUT_DIR"), "/kernels.rs"));

/// GPT-2's tokens, and the row that its matrix product pads them to.
const VOCABULARY: usize = 50_257;
const PITCH: usize = 50_304;
const ROWS: usize = 8;
const K: usize = 64;
const P: f32 = 0.9;
const TEMPERATURE: f32 = 0.8;

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut logit = |_| F16::from_f32((0..6).map(|_| 4.0 * rng.f32() - 2.0).sum());
    let mut logits = Vec::from_iter((0..ROWS * PITCH).map(&mut logit));
    // The padding would win, if it were read.
    logits.chunks_mut(PITCH).for_each(|row| row[VOCABULARY..].fill(F16::from_f32(1000.0)));
    let draws = [(); ROWS].map(|()| rng.f32());

    let (gpu, len, kept) = (Gpu::new()?, (ROWS * VOCABULARY) as u64, (ROWS * K) as u64);
    let device = gpu.device();
    let top = TopK::largest::<F16>(K as u64).row_len(VOCABULARY as u64).max_len(len);
    let top = top.build(&device.strided())?;
    // SAFETY: the shader touches `k` candidates, one draw and one token for each of `rows`.
    let draw =
        unsafe { Kernel::new(device, draw::shader(device, draw::Variant {}, draw::Spec {})?) }?;
    let (input, scratch) = (gpu.upload(&logits)?, gpu.scratch(top.scratch())?);
    let (best, candidates) = (gpu.buffer(kept)?, gpu.buffer(kept)?);
    let (random, tokens) = (gpu.upload(&draws)?, gpu.buffer::<u32>(ROWS as u64)?);
    let args = draw::Args {
        best: best.slice().bytes(),
        candidates: candidates.slice().bytes(),
        draws: random.slice().bytes(),
        tokens: tokens.slice().bytes(),
        rows: ROWS as u32,
        k: K as u32,
        p: P,
        temperature: TEMPERATURE,
    };
    gpu.run(|rec| {
        let to = Pairs::new(best.slice(), candidates.slice());
        let rows = input.slice().padded_rows(VOCABULARY as u64, PITCH as u64)?;
        top.record(rec, rows, to, Len::Host(len), scratch.slice())?;
        rec.dispatch(&draw, &args, Grid::Linear(args.rows.div_ceil(64)))
    })?;

    let tokens = gpu.read(tokens.slice())?;
    for ((row, &token), draw) in logits.chunks(PITCH).zip(&tokens).zip(draws) {
        check(&row[..VOCABULARY], token as usize, draw)?;
    }
    println!("the tokens {tokens:?} are the CPU's");
    Ok(())
}

/// The token's share of the softmax must hold the draw, up to rounding.
fn check(row: &[F16], token: usize, draw: f32) -> Result<()> {
    let mut order = Vec::from_iter(0..row.len());
    order.sort_by(|&a, &b| row[b].to_f32().total_cmp(&row[a].to_f32()));
    let weight = |&at: &usize| ((row[at].to_f32() - row[order[0]].to_f32()) / TEMPERATURE).exp();
    let total = |ranks: usize| order[..ranks].iter().map(weight).sum::<f32>();
    let nucleus = (1..K).find(|&ranks| total(ranks) >= P * total(K)).unwrap_or(K);
    let share = |ranks: usize| total(ranks) / total(nucleus);
    let rank = order[..nucleus].iter().position(|&at| at == token);
    let rank = rank.context("a token is not among the best")?;
    ensure!(
        (share(rank) - 1e-4..share(rank + 1) + 1e-4).contains(&draw),
        "the CPU draws another token than {token}"
    );
    Ok(())
}

#[test]
fn the_tokens_are_the_cpus() {
    main().unwrap();
}
