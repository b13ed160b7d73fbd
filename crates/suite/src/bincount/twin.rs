//! Bincount on the CPU.

use vkprim::Summation;

use crate::scan::numbers::Twin;

/// Adds each weight to its bin of `sums`, and gives the number of values that have none.
pub fn add<W: Twin>(sums: &mut [W], values: &[u32], weights: &[W], summation: Summation) -> u32 {
    let bins = sums.len();
    let pairs = values.iter().map(|&value| value as usize).zip(weights.iter().copied());
    let pairs = pairs.filter(|pair| pair.0 < bins);
    if W::FLOAT && summation == Summation::OrderFree {
        for (sum, more) in sums.iter_mut().zip(order_free(bins, pairs.clone())) {
            *sum = sum.plus(more);
        }
    } else {
        pairs.clone().for_each(|(bin, weight)| sums[bin] = sums[bin].plus(weight));
    }
    // CPUs disagree on the bits of a NaN.
    sums.iter_mut().filter(|sum| sum.is_nan()).for_each(|sum| *sum = quiet_nan());
    (values.len() - pairs.count()) as u32
}

fn quiet_nan<W: Twin>() -> W {
    match size_of::<W>() {
        4 => bytemuck::cast(0x7FC0_0000u32),
        _ => bytemuck::cast(0x7FF8_0000_0000_0000u64),
    }
}

/// Each weight is cut to a whole number of steps, where a step is the bin's leading bit over 2^60
/// (2^92 for f64). Their sum is rounded once.
fn order_free<W: Twin>(bins: usize, pairs: impl Iterator<Item = (usize, W)> + Clone) -> Vec<W> {
    let (least, steps) = match size_of::<W>() {
        4 => (f32::MIN_POSITIVE.into(), (1u128 << 60) as f64),
        _ => (f64::MIN_POSITIVE, (1u128 << 92) as f64),
    };
    let (mut leading, mut infinite) = (vec![least; bins], vec![0.0; bins]);
    let pairs = pairs.map(|(bin, weight)| (bin, weight.to_f64()));
    for (bin, weight) in pairs.clone() {
        if weight.is_finite() {
            leading[bin] = leading[bin].max(f64::from_bits(weight.to_bits() & 0x7FF << 52));
        } else {
            infinite[bin] += weight;
        }
    }
    let mut totals = vec![0i128; bins];
    for (bin, weight) in pairs.filter(|pair| pair.1.is_finite()) {
        totals[bin] += (weight / leading[bin] * steps) as i128;
    }
    let round =
        |total: i128| if size_of::<W>() == 4 { (total as f32).into() } else { total as f64 };
    let sum = |bin: usize| match infinite[bin] == 0.0 {
        true => round(totals[bin]) / steps * leading[bin],
        false => infinite[bin],
    };
    (0..bins).map(|bin| W::from_f64(sum(bin))).collect()
}

/// The sum with no error but the last rounding, by Shewchuk's (1997) expansions.
pub fn exact_sum(terms: impl Iterator<Item = f64>) -> f64 {
    let mut parts: Vec<f64> = Vec::new();
    for mut term in terms {
        parts.retain_mut(|part| {
            let (large, small) =
                if term.abs() < part.abs() { (*part, term) } else { (term, *part) };
            term = large + small;
            *part = small - (term - large);
            *part != 0.0
        });
        parts.push(term);
    }
    parts.iter().sum()
}
