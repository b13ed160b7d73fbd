//! Cases for sums of floats, whose grouping is fixed.

use anyhow::{Context, Result, ensure};
use vkprim::{Features, ProfileEntry, Reduce, Scan};
use vkprim_suite::scan::numbers::Twin;
use vkprim_suite::{Case, Depth, Rig, same};

use super::cases::{TILE, entry};

pub fn cases() -> Vec<Case> {
    vec![
        Case::new("scan/float_sums_never_fall", Depth::Brief, never_fall),
        Case::new("scan/withheld_float_sums_keep_their_bits", Depth::Brief, withheld),
        Case::new("scan/infinities_and_nan_spread_to_later_sums", Depth::Brief, infinities),
        Case::new(
            "scan/float_sums_have_the_same_bits_in_every_tuning",
            Depth::Normal,
            every_tuning,
        ),
    ]
}

/// Sklansky's tree: at each level, every element of a right half gets the left half's total.
pub fn twin<T: Twin>(input: &[T]) -> Vec<T> {
    let mut sums = input.to_vec();
    for half in (0..usize::BITS - 1).map(|level| 1 << level).take_while(|&half| half < input.len())
    {
        for block in sums.chunks_mut(2 * half).filter(|block| block.len() > half) {
            let (left, right) = block.split_at_mut(half);
            right.iter_mut().for_each(|sum| *sum = left[half - 1].plus(*sum));
        }
    }
    sums
}

/// Non-negative, of very different sizes, and a third of them zero.
fn weights<T: Twin>(len: usize) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut weight =
        |_| f64::from(rng.u8(..3).min(1)) * rng.f64() * f64::from(rng.i32(-20..20)).exp2();
    (0..len).map(&mut weight).map(T::from_f64).collect()
}

fn never_fall(rig: &Rig) -> Result<()> {
    let known = rig
        .gpu
        .scan(Scan::sum::<f32>(), &[16_777_216.0, 0.0, 0.0, 0.0, 3.0, 3.0, 0.0, 0.0, 0.0])?;
    same("the last four sums", &known[5..], &[16_777_222.0; 4])?;
    let input = weights::<f32>(50_001);
    let sums = rig.gpu.scan(Scan::sum(), &input)?;
    for (index, (pair, &term)) in sums.windows(2).zip(&input[1..]).enumerate() {
        ensure!(
            pair[1] >= pair[0] && (term > 0.0 || pair[1] == pair[0]),
            "{pair:?} at {index}, for {term}"
        );
    }
    same("the sums", &sums, &twin(&input))
}

/// A tile that stops waiting for a block of tiles has to group it as their own workgroups would.
fn withheld(rig: &Rig) -> Result<()> {
    let input = weights::<f32>(21 * TILE + 5);
    for every in if rig.depth == Depth::Brief { &[3][..] } else { &[1, 3] } {
        let gpu = rig.withholding(entry(), *every)?.gpu;
        same("the sums", &gpu.scan(Scan::sum(), &input)?, &twin(&input))?;
    }
    Ok(())
}

/// The smallest setup has no float controls, and so takes the integer path.
fn infinities(rig: &Rig) -> Result<()> {
    const LEN: usize = 9001;
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    for (first, second, both) in [(inf, -inf, nan), (-inf, -inf, -inf), (-nan, 1.0, nan)] {
        for (at, later) in [(0, 1), (6, 7), (1234, 8191)] {
            let mut input = vec![1.0; LEN];
            (input[at], input[later]) = (first, second);
            let mut expected = Vec::from_iter((1..=LEN).map(|sum| sum as f32));
            expected[at..later].fill(if first.is_nan() { nan } else { first });
            expected[later..].fill(both);
            same("the sums", &rig.gpu.scan(Scan::sum(), &input)?, &expected)?;
            same("the total", &[rig.gpu.reduce(Reduce::sum(), &input)?], &[both])?;
        }
    }
    Ok(())
}

fn every_tuning(rig: &Rig) -> Result<()> {
    let (input, lanes) = (weights::<f32>(200_003), rig.device().limits().max_lanes.max(32));
    let expected = twin(&input);
    for (workgroup, rows) in [(lanes, 1), (128, 6)] {
        let gpu =
            rig.tuned(ProfileEntry::new("scan").set("workgroup", workgroup).set("rows", rows))?.gpu;
        same("the sums", &gpu.scan(Scan::sum(), &input)?, &expected)
            .with_context(|| format!("{workgroup} by {rows}"))?;
        let exclusive = gpu.scan(Scan::sum().exclusive(), &input)?;
        same("the exclusive sums", &exclusive[1..], &expected[..input.len() - 1])?;
    }
    if rig.device().features().contains(Features::FLOAT64) {
        let input = weights::<f64>(20_001);
        same("the sums of f64", &rig.gpu.scan(Scan::sum(), &input)?, &twin(&input))?;
    }
    Ok(())
}
