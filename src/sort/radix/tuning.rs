//! The radix sort's strategy and tile shape, from the profile or the device's limits.

use super::{RADIX, passes};
use crate::sort::problem::{Problem, Shape};
use crate::{Error, Limits, ProfileEntry, Result};

const PARAMETERS: [&str; 8] = [
    "algorithm",
    "strategy",
    "workgroup",
    "keys",
    "ranking",
    "poll",
    "spin",
    "histogram_workgroups",
];
/// Up to here one workgroup is the default, if its shared memory holds the keys.
const SHORT: u32 = 2048;
/// Keeps the table, a word per tile and digit, within a quarter of the keys.
const MIN_DEFAULT_TILE: u32 = 4 * RADIX;
/// A place in a tile, and a tile's count in a status word, have 16 bits.
const MAX_TILE: u32 = u16::MAX as u32;
const MAX_KEYS: u32 = 129;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strategy {
    OneWorkgroup,
    ThreeStep,
    OneSweep,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub strategy: Strategy,
    pub workgroup: u32,
    /// Per invocation.
    pub keys: u32,
    pub by_atomics: bool,
    pub poll: u32,
    pub spin: u32,
    pub histogram_workgroups: u32,
}

impl Tuning {
    /// The default, with what `entry` sets in its place.
    pub fn new(limits: &Limits, problem: &Problem, entry: Option<&ProfileEntry>) -> Result<Self> {
        let empty = ProfileEntry::new("sort");
        let given = entry.unwrap_or(&empty);
        given.allow_only(&PARAMETERS)?;
        let shape = |strategy| Self::for_strategy(limits, problem, strategy, given);
        let tuning = match given.get::<String>("strategy")?.as_deref() {
            None | Some("one-sweep") if problem.shape != Shape::Whole => shape(Strategy::OneSweep)?,
            _ if problem.shape != Shape::Whole => {
                return Err(given.illegal("segments have only one-sweep"));
            }
            Some("one-workgroup") => shape(Strategy::OneWorkgroup)?,
            Some("three-step") => shape(Strategy::ThreeStep)?,
            Some("one-sweep") => shape(Strategy::OneSweep)?,
            Some(_) => {
                return Err(
                    given.illegal("strategy must be one-workgroup, three-step or one-sweep")
                );
            }
            None => match shape(Strategy::OneWorkgroup)? {
                short if problem.max_len <= SHORT && short.check(limits, problem).is_ok() => short,
                _ => shape(Strategy::OneSweep)?,
            },
        };
        tuning.check(limits, problem).map(|()| tuning).map_err(|why| match entry {
            Some(entry) => entry.illegal(why),
            None => Error::Unsupported(format!("no sort fits this device: {why}")),
        })
    }

    /// One workgroup for segments of up to `len` keys, as near to `workgroup` as the device
    /// allows, if it has room for them.
    pub fn for_segments(
        self,
        limits: &Limits,
        problem: &Problem,
        len: u32,
        workgroup: u32,
    ) -> Option<Self> {
        let problem = &Problem { max_len: len, ..problem.clone() };
        let shaped = |workgroup: u32| Self {
            strategy: Strategy::OneWorkgroup,
            workgroup,
            keys: len.div_ceil(workgroup) | 1,
            ..self
        };
        let shapes = (0..4).map(|halvings| shaped(workgroup.max(limits.max_lanes) >> halvings));
        shapes.into_iter().find(|shape| shape.check(limits, problem).is_ok())
    }

    pub fn tile(&self) -> u32 {
        self.workgroup.saturating_mul(self.keys)
    }

    fn for_strategy(
        limits: &Limits,
        problem: &Problem,
        strategy: Strategy,
        given: &ProfileEntry,
    ) -> Result<Self> {
        let by_atomics = match given.get::<String>("ranking")?.as_deref() {
            None | Some("ballots") => false,
            Some("atomics") => true,
            Some(_) => return Err(given.illegal("ranking must be ballots or atomics")),
        };
        let given_keys = given.get("keys")?;
        // More keys than this per invocation would not stay in registers.
        let most_keys = if problem.order.key_words.max(problem.value_words) == 1 { 15 } else { 9 };
        let keys = |workgroup: u32| match strategy {
            Strategy::OneWorkgroup => problem.max_len.div_ceil(workgroup.max(1)) | 1,
            _ => MIN_DEFAULT_TILE.div_ceil(workgroup.max(1)).max(most_keys) | 1,
        };
        let poll = given.get("poll")?.unwrap_or(4);
        let spin =
            given.get("spin")?.unwrap_or(if limits.loop_budget.is_some() { 64 } else { 256 });
        let histogram_workgroups = given.get("histogram_workgroups")?.unwrap_or(512);
        let shaped = |workgroup: u32| {
            let keys = given_keys.unwrap_or_else(|| keys(workgroup));
            Self { strategy, workgroup, keys, by_atomics, poll, spin, histogram_workgroups }
        };
        // Few lanes mean many subgroups, whose counters only a small workgroup has room for.
        let widest = || {
            let shapes = [256, 128, 64, 32, 16].map(shaped);
            let legal = shapes.into_iter().find(|shape| shape.check(limits, problem).is_ok());
            legal.unwrap_or(shaped(limits.max_lanes.max(32)))
        };
        Ok(given.get("workgroup")?.map_or_else(widest, shaped))
    }

    fn check(&self, limits: &Limits, problem: &Problem) -> Result<(), String> {
        let Self { workgroup, keys, poll, spin, .. } = *self;
        let require = |holds: bool, why: String| if holds { Ok(()) } else { Err(why) };
        let (lanes, most) = (limits.max_lanes, limits.max_invocations);
        require(
            (16..=most).contains(&workgroup) && workgroup.is_multiple_of(lanes),
            format!("workgroup must be a multiple of {lanes} from 16 to {most}"),
        )?;
        require(
            self.strategy != Strategy::OneWorkgroup
                || problem.max_len <= self.tile().min(workgroup * MAX_KEYS),
            format!("one workgroup cannot hold {} keys", problem.max_len),
        )?;
        require(
            (1..=MAX_KEYS).contains(&keys) && self.tile() <= MAX_TILE,
            format!("keys must be 1 to {MAX_KEYS}, and a tile at most {MAX_TILE}"),
        )?;
        require((1..=16).contains(&poll), "poll must be 1 to 16".into())?;
        let most_spins = limits.loop_budget.map_or(1 << 16, |rounds| rounds / 4 / (poll + 1));
        require(spin <= most_spins, format!("spin must be at most {most_spins}"))?;
        require(self.histogram_workgroups > 0, "histogram_workgroups must not be 0".into())?;
        let (needed, offered) = (self.shared_bytes(limits, problem), limits.shared_bytes);
        require(
            needed <= offered,
            format!("it needs {needed} bytes of shared memory, and the device has {offered}"),
        )
    }

    /// Of the strategy's largest kernel.
    fn shared_bytes(&self, limits: &Limits, problem: &Problem) -> u32 {
        let counters = self.workgroup / limits.min_lanes * RADIX;
        let ranking = counters.max(self.tile() * problem.order.key_words) + 1;
        let words = match self.strategy {
            Strategy::OneWorkgroup => ranking,
            Strategy::ThreeStep => ranking + RADIX,
            Strategy::OneSweep => (ranking + 2 * RADIX + 2).max(passes(problem) * RADIX),
        };
        4 * words + limits.subgroup_shared_bytes(self.workgroup)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sort::key::Order;

    /// Invocations, KiB of shared memory, and the range of subgroup sizes, as makers publish them.
    const FAMILIES: [(&str, u32, u32, u32, u32); 8] = [
        ("NVIDIA", 1024, 48, 32, 32),
        ("AMD RDNA", 1024, 32, 32, 64),
        ("AMD GCN", 1024, 64, 64, 64),
        ("Intel", 1024, 32, 8, 32),
        ("Apple", 1024, 32, 4, 32),
        ("Mali Valhall", 512, 32, 16, 16),
        ("Mali Bifrost", 384, 32, 4, 4),
        ("Adreno", 1024, 32, 64, 128),
    ];

    #[test]
    fn defaults_suit_every_family_of_gpus() {
        for (name, max_invocations, kib, min_lanes, max_lanes) in FAMILIES {
            let limits = Limits {
                max_invocations,
                shared_bytes: kib << 10,
                max_workgroups: 65_535,
                max_binding_bytes: 128 << 20,
                offset_alignment: 256,
                min_lanes,
                max_lanes,
                emulated_subgroups: false,
                loop_budget: None,
            };
            let tune = |order: Order, max_len| {
                let problem = Problem {
                    order,
                    shape: Shape::Whole,
                    value_words: 1,
                    is_grade: false,
                    max_len,
                };
                Tuning::new(&limits, &problem, None).unwrap()
            };
            assert_eq!(tune(Order::of::<f32>(), 2048).strategy, Strategy::OneWorkgroup, "{name}");
            for long in [tune(Order::of::<f32>(), 1 << 24), tune(Order::of::<u64>(), 1 << 24)] {
                assert_eq!(long.strategy, Strategy::OneSweep, "{name}");
                assert!(
                    long.workgroup >= 64 && long.keys <= 17 && long.tile() >= 1024,
                    "{name}: {long:?}"
                );
            }
        }
    }
}
