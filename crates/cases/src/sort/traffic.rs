//! The words that the default tuning moves per element, counted from the kernels' own loads and
//! stores.

use anyhow::Result;
use vkprim::Key;
use vkprim_suite::Rig;
use vkprim_suite::probe::{self, Probe};
use vkprim_suite::sort::keys::{Pattern, depths, spanning};
use vkprim_suite::sort::operation::{Mode, Options, Placement};
use vkprim_suite::sort::twin::{Order, TwinKey};

use super::costs::is_data;
use super::trial::{Trial, forcing, tile};

/// One sort's words per element.
#[derive(Debug, PartialEq)]
pub struct Moved {
    pub counted: f64,
    /// By `cost()`, which must hold for any keys.
    pub stated: f64,
    pub dispatches: u32,
    /// Its keys.
    pub tile: usize,
}

/// Builds each sort for its capacity, which decides its tuning and packing, and runs and checks it
/// on a few whole tiles. A tile that waits for another in vain reads that one's keys too, so exact
/// figures need a driver that runs one workgroup at a time.
pub fn count(rig: &Rig) -> Result<[Moved; 9]> {
    // So few keys would otherwise be merged by ranks, or get half tiles. And emulated subgroups
    // stand in for a GPU's own here, so the ranking is the one that those get.
    let ranking = if rig.device().limits().ordered_atomics { "atomics" } else { "ballots" };
    let as_if_long = forcing("one-sweep").set("half_tiles_up_to", 0).set("ranking", ranking);
    let probe = &Probe::new(&rig.tuned(as_if_long)?)?;
    let depth = |placement| Options { placement, ..Order::default().within(0.1f32, 1000.0).into() };
    let cells = Order { bits: Some(0..18), ..Order::default() }.into();
    let (plain, random) = (Options::default, |len| Pattern::Random.keys::<u32>(len));
    let spread =
        |len| depths(len).iter().zip(1..).map(|(depth, i)| depth * (i % 99) as f32).collect();
    let signed = |len| spanning::<i64>(len, (-1000i64).encoded(), 2000);
    Ok([
        moved(probe, Mode::Grade, depth(Placement::InPlace), 23, spread)?,
        moved(probe, Mode::Pairs32, depth(Placement::Apart), 23, spread)?,
        moved(probe, Mode::Pairs32, depth(Placement::WithoutKeys), 23, spread)?,
        moved(probe, Mode::Grade, plain(), 24, random)?,
        moved(probe, Mode::Grade, cells, 23, |len| spanning::<u32>(len, 0, 262_143))?,
        moved(probe, Mode::Keys, plain(), 22, signed)?,
        moved(probe, Mode::Keys, plain(), 22, |len| spanning::<u32>(len, 0, 65_535))?,
        moved(probe, Mode::Keys, plain(), 22, random)?,
        moved(probe, Mode::Pairs32, plain(), 22, random)?,
    ])
}

fn moved<K: Key + TwinKey>(
    probe: &Probe,
    mode: Mode,
    options: Options,
    capacity_log2: u32,
    keys: impl Fn(usize) -> Vec<K>,
) -> Result<Moved> {
    let trial = Trial::<K>::new(&probe.rig, mode, options, 1 << capacity_log2)?;
    let tile = tile(&trial.operation, 1 << 16);
    let len = 2 * tile;
    trial.check(&keys(len), 0)?;
    let (words, cost) =
        (|bytes| bytes as f64 / (4 * len) as f64, (trial.operation.cost)(len as u64));
    let counted = words(probe::bytes(&probe.take()?, is_data));
    Ok(Moved { counted, stated: words(cost.data_bytes), dispatches: cost.dispatches, tile })
}

/// How often each pass reads each key, on average, if no tile publishes anything by itself. It also
/// needs a driver that runs one workgroup at a time.
pub fn reads_with_every_tile_stalled(rig: &Rig, tiles: usize) -> Result<f64> {
    let probe = Probe::new(&rig.withholding(forcing("one-sweep"), 1)?)?;
    let trial = Trial::<u32>::new(&probe.rig, Mode::Keys, Order::default(), 1 << 20)?;
    let len = tiles * tile(&trial.operation, 1 << 16);
    trial.check(&Pattern::Random.keys(len), 0)?;
    let read = probe::bytes(&probe.take()?, |t| t.kernel == "sweep" && t.binding == "source_keys");
    let passes = (trial.operation.cost)(len as u64).dispatches as usize - 2;
    Ok(read as f64 / (4 * len * passes) as f64)
}
