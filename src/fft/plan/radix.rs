//! The ways to write a line's length as a product of butterflies.

/// The most stages in one direction that the kernel has room for.
pub(super) const MAX_STAGES: usize = 5;
pub(super) const LARGEST_RADIX: u64 = RADICES[0].0;

/// Every radix that the kernel has, with its arithmetic instructions per point.
const RADICES: [(u64, f32); 28] = [
    (32, 13.0),
    (31, 33.9),
    (29, 31.9),
    (28, 13.4),
    (26, 17.7),
    (25, 17.0),
    (24, 11.2),
    (23, 25.8),
    (22, 15.6),
    (21, 14.1),
    (20, 11.2),
    (19, 21.8),
    (17, 19.8),
    (16, 10.0),
    (15, 11.9),
    (14, 11.4),
    (13, 15.7),
    (12, 8.7),
    (11, 13.6),
    (10, 9.2),
    (9, 11.1),
    (8, 7.0),
    (7, 9.4),
    (6, 6.7),
    (5, 7.2),
    (4, 4.0),
    (3, 4.7),
    (2, 2.0),
];

const PRIMES: [u64; 11] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31];

/// The primes from 17 on are butterflies of their own, and part of no other.
pub(crate) fn is_large_prime(radix: u64) -> bool {
    radix >= 17 && PRIMES.contains(&radix)
}

/// Whether `len` has no prime factor above 31.
pub(crate) fn is_smooth(mut len: u64) -> bool {
    for prime in PRIMES {
        while len > 1 && len.is_multiple_of(prime) {
            len /= prime;
        }
    }
    len == 1
}

/// The numbers up to `limit` whose prime factors are at most `largest_prime`, in rising order.
pub(super) fn smooth_numbers(largest_prime: u64, limit: u64) -> Vec<u64> {
    let count = PRIMES.partition_point(|&prime| prime <= largest_prime);
    products(&PRIMES[..count], |product| product <= limit)
}

/// The divisors of a smooth `len` up to `limit`, in rising order.
pub(super) fn divisors(len: u64, limit: u64) -> Vec<u64> {
    products(&PRIMES, |product| product <= limit && len.is_multiple_of(product))
}

/// The products of powers of `primes` that `keep` takes. It must take every divisor of those too.
fn products(primes: &[u64], keep: impl Fn(u64) -> bool) -> Vec<u64> {
    let mut numbers = vec![1];
    for prime in primes {
        let mut next = 0;
        while let Some(&number) = numbers.get(next) {
            numbers.extend(Some(number * prime).filter(|&product| keep(product)));
            next += 1;
        }
    }
    numbers.sort_unstable();
    numbers
}

/// Instructions per point of one stage: the butterfly, its twiddles and the exchange.
pub(super) fn stage_cost(radix: u64) -> f32 {
    const TWIDDLE_AND_EXCHANGE: f32 = 10.0;
    let listed = RADICES.iter().find(|entry| entry.0 == radix);
    listed.map_or(0.0, |entry| entry.1) + TWIDDLE_AND_EXCHANGE
}

/// The shortest lists of radices, each in falling order, whose product is `len`. Radices above
/// `max_radix` are used only where the length needs them. Empty if the kernel cannot do `len`.
pub(super) fn schedules(len: u64, max_radix: u64) -> Vec<Vec<u64>> {
    if len == 1 {
        return vec![vec![1]];
    }
    let mut found = Vec::new();
    for largest in [max_radix, 16, LARGEST_RADIX] {
        for stages in 1..=MAX_STAGES {
            extend(len, largest, stages, &mut Vec::new(), &mut found);
            if !found.is_empty() {
                return found;
            }
        }
    }
    found
}

fn extend(len: u64, largest: u64, stages: usize, list: &mut Vec<u64>, found: &mut Vec<Vec<u64>>) {
    if stages == 0 {
        found.extend((len == 1).then(|| list.clone()));
        return;
    }
    for (radix, _) in RADICES {
        let allowed = (radix <= largest || is_large_prime(radix))
            && list.last().is_none_or(|&before| radix <= before);
        if allowed && len.is_multiple_of(radix) && radix.pow(stages as u32) >= len {
            list.push(radix);
            extend(len / radix, largest, stages - 1, list, found);
            list.pop();
        }
    }
}

/// An estimate of the instructions per point of a line, for choosing between lengths.
pub(super) fn line_cost(len: u64, max_radix: u64) -> Option<f32> {
    let cost = |radices: &Vec<u64>| {
        let largest = radices.first().copied().unwrap_or(1);
        // Invocations idle in a stage whose radix does not divide the points that they hold.
        let idling = |radix: u64| (largest as f32 / (largest / radix * radix) as f32).min(1.15);
        radices.iter().map(|&radix| stage_cost(radix) * idling(radix)).sum()
    };
    schedules(len, max_radix).iter().map(cost).min_by(f32::total_cmp)
}
