//! Splits an axis into the lines of one to three passes, and picks padded lengths.
//!
//! Costs are in trips through memory. They only rank the choices, so they need not be exact.

use std::collections::HashMap;

use super::radix::{divisors, is_smooth, line_cost, smooth_numbers};
use super::target::Target;

/// Instructions per point that take as long as one trip through memory on a large GPU.
const INSTRUCTIONS_PER_TRIP: f32 = 170.0;
/// Up to these lengths the number of passes is a promise, whatever the costs say.
const ALWAYS_ONE_PASS: u64 = 4096;
const ALWAYS_TWO_PASSES: u64 = 1 << 20;

/// The factors of an axis, from the first pass to the last, and their cost.
#[derive(Clone, Debug)]
pub(super) struct Split {
    pub factors: Vec<u64>,
    cost: f32,
}

impl Split {
    pub fn len(&self) -> u64 {
        self.factors.iter().product()
    }

    pub fn on_chip(&self) -> bool {
        self.factors.len() == 1
    }

    /// The cost of all its points.
    pub fn total_cost(&self) -> f32 {
        self.cost * self.len() as f32
    }
}

pub(super) struct Splitter<'a> {
    target: &'a Target,
    /// Neighbours in memory belong to different lines.
    strided: bool,
    /// The last factor's pass goes there and back, and the other passes run twice.
    round_trip: bool,
    line_costs: HashMap<u64, Option<f32>>,
}

impl<'a> Splitter<'a> {
    pub fn new(target: &'a Target, strided: bool, round_trip: bool) -> Self {
        Self { target, strided, round_trip, line_costs: HashMap::new() }
    }

    /// The best split of exactly `len`, if it has one.
    pub fn exact(&mut self, len: u64) -> Option<Split> {
        if !is_smooth(len) {
            return None;
        }
        let one = self.priced(&[len]);
        if one.is_some() && (!self.strided || len <= ALWAYS_ONE_PASS) {
            return one;
        }
        let divisors = &divisors(len, self.target.longest_line().min(len - 1))[1..];
        let twos = divisors.iter().filter_map(|&first| self.priced(&[first, len / first]));
        let short = cheapest(twos.chain(one));
        if short.is_some() && (self.round_trip || len <= ALWAYS_TWO_PASSES) {
            return short;
        }
        let pairs = divisors.iter().flat_map(|&a| divisors.iter().map(move |&b| (a, b)));
        let threes = pairs
            .filter(|(a, b)| a * b < len && len.is_multiple_of(a * b))
            .filter_map(|(a, b)| self.priced(&[a, b, len / a / b]));
        cheapest(threes.chain(short))
    }

    /// The cheapest split of any length from `least` up; of those that `fits` takes, if any.
    pub fn padded(&mut self, least: u64, fits: impl Fn(&Split) -> bool) -> Option<Split> {
        // A long length has many candidates; those with small factors and aligned rows suffice.
        let long = least > self.target.longest_line().max(ALWAYS_ONE_PASS);
        let (largest_prime, multiple) = if long { (7, 64) } else { (13, 1) };
        let candidates = smooth_numbers(largest_prime, least.next_power_of_two());
        let splits: Vec<Split> = candidates
            .into_iter()
            .filter(|&len| len >= least && len.is_multiple_of(multiple))
            .filter(|&len| len.is_power_of_two() || len <= least + least / 3)
            .filter_map(|len| self.exact(len))
            .collect();
        let rank = |split: &Split| (!fits(split), split.factors.len());
        splits
            .into_iter()
            .min_by(|a, b| rank(a).cmp(&rank(b)).then(a.total_cost().total_cmp(&b.total_cost())))
    }

    /// None if the device cannot do one of the `factors` in a pass.
    pub fn priced(&mut self, factors: &[u64]) -> Option<Split> {
        let (&rows, columns) = factors.split_last()?;
        let repeats = if self.round_trip { 2.0 } else { 1.0 };
        // Without a round trip, the last pass of several writes its lines as columns.
        let across = self.strided || (!columns.is_empty() && !self.round_trip);
        let mut cost = self.pass_cost(rows, across, repeats)?;
        for &len in columns {
            cost += repeats * self.pass_cost(len, true, 1.0)?;
        }
        // Tiles of columns straddle the runs of memory unless the row length is round.
        if !columns.is_empty() && !rows.is_multiple_of(16) {
            cost += 0.1 * repeats;
        }
        Some(Split { factors: factors.to_vec(), cost })
    }

    fn pass_cost(&mut self, len: u64, across: bool, transforms: f32) -> Option<f32> {
        let target = self.target;
        if len > target.longest_line() {
            return None;
        }
        let max_radix = target.tuning.max_radix.into();
        let instructions =
            (*self.line_costs.entry(len).or_insert_with(|| line_cost(len, max_radix)))?;
        let lines = if across { target.lines_across(len, target.complex_bytes()) } else { 1 };
        let memory = match lines * target.complex_bytes() {
            _ if !across => 1.0,
            128.. => 1.0,
            64.. => 1.08,
            32.. => 1.4,
            16.. => 2.2,
            _ => 3.5,
        };
        // Few large workgroups overlap their loads and their arithmetic badly.
        let occupancy = 1.0 + 0.015 * (lines * len) as f32 / 1024.0;
        let arithmetic = transforms * instructions / INSTRUCTIONS_PER_TRIP;
        Some((memory + arithmetic) * occupancy)
    }
}

fn cheapest(splits: impl Iterator<Item = Split>) -> Option<Split> {
    splits.min_by(|a, b| a.cost.total_cmp(&b.cost))
}
