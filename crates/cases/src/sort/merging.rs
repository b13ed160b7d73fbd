//! Comparison sorts of long inputs, which merge.

use anyhow::{Result, ensure};
use vkprim::{Algorithm, Key, Len, ProfileEntry, Segments, testing};
use vkprim_suite::Depth::{Brief, Normal};
use vkprim_suite::probe::Probe;
use vkprim_suite::sort::keys::Pattern;
use vkprim_suite::sort::operation::{Mode, Options, Placement, Shape};
use vkprim_suite::sort::twin::{Order, TwinKey};
use vkprim_suite::{Case, Rig, barriers};

use super::trial::Trial;

/// Of [`small`].
pub const TILE: usize = 32 * 3;

pub fn cases() -> Vec<Case> {
    let case = Case::in_group("compare/merging");
    vec![
        case("any_number_of_rounds_ends_in_the_result", Brief, any_rounds),
        case("rows_and_segments_each_take_their_own_rounds", Brief, rows_and_segments),
        case("every_mode_and_placement", Normal, every_mode),
        case("overlapping_segments_stay_in_bounds", Normal, overlapping),
    ]
}

/// Tiles so small that short inputs take many rounds.
pub fn small(rig: &Rig) -> Result<Rig> {
    let rig = rig.tuned(ProfileEntry::new("merge").set("workgroup", 32).set("keys", 3))?;
    rig.tuned(ProfileEntry::new("quicksort").set("short", 8).set("longest", 40))
}

fn trial<K: Key + TwinKey>(
    rig: &Rig,
    mode: Mode,
    options: Options,
    len: usize,
) -> Result<Trial<K>> {
    Trial::new(&small(rig)?, mode, Options { algorithm: Algorithm::Quicksort, ..options }, len)
}

fn any_rounds(rig: &Rig) -> Result<()> {
    let most = 37 * TILE + 1;
    let trial = trial::<u32>(rig, Mode::Pairs32, Options::default(), most)?;
    for (offset, len) in
        [1, 4, TILE, TILE + 1, 3 * TILE - 1, 8 * TILE, 8 * TILE + 1].into_iter().enumerate()
    {
        trial.check(&Pattern::Random.keys(len), offset)?;
    }
    Pattern::ALL.iter().try_for_each(|pattern| trial.check(&pattern.keys(most), 1))?;
    let (keys, count) = (Pattern::FewDistinct.keys(most), rig.guarded(&[1u32], 0)?);
    trial.check_device_lens(&keys, 1, &[most, 0, 1, 2 * TILE, 4 * TILE, most + 1])?;
    let commands = trial.record(&trial.load(&keys, 0)?, Len::Device(count.slice))?;
    let dispatches = testing::trace(&commands)
        .iter()
        .filter(|step| matches!(step, testing::Step::Dispatch { .. }));
    let (counted, stated) = (dispatches.count(), (trial.operation.cost)(most as u64).dispatches);
    ensure!(counted == stated as usize, "{counted} dispatches, and cost() says {stated}");
    barriers::check_each_is_needed(testing::trace(&commands))
}

fn rows_and_segments(rig: &Rig) -> Result<()> {
    let (keys, shaped) =
        (Pattern::Random.keys::<u32>(3000), |shape| Options { shape, ..Options::default() });
    let rows = trial(rig, Mode::Pairs32, shaped(Shape::Rows(5 * TILE - 1)), keys.len())?;
    rows.check_device_lens(&keys, 1, &[3000, 5 * TILE, 1100])?;
    let segments = trial(rig, Mode::Pairs32, shaped(Shape::Segments(200)), keys.len())?;
    segments.check_segments(&keys, &[2, 2, 42, 83, 90, 186, 283, 700, 2999])?;
    segments.check_segments(&keys[..30], &[0, 30])?;
    // The most jobs that the keys can make.
    segments.check_segments(&keys, &Vec::from_iter((0..3000).step_by(41)))
}

fn every_mode(rig: &Rig) -> Result<()> {
    use Placement::{Apart, InPlace, WithoutKeys};
    let ranged = Order { descending: true, bits: Some(2..40), range: None }.within(-5e9f64, 7e200);
    let forms = [
        (Mode::Keys, Apart),
        (Mode::Pairs64, InPlace),
        (Mode::Pairs32, WithoutKeys),
        (Mode::Grade, InPlace),
        (Mode::Grade, Apart),
    ];
    for (mode, placement) in forms {
        let options = Options {
            placement,
            absolute: placement == Apart,
            shape: Shape::Segments(4),
            ..ranged.clone().into()
        };
        let keys = Pattern::Random.keys::<f64>(1500);
        trial(rig, mode, options, 1500)?.check_segments(&keys, &[1, 60, 250, 600, 1499])?;
    }
    Ok(())
}

fn overlapping(rig: &Rig) -> Result<()> {
    let probe = Probe::new(rig)?;
    let options = Options { shape: Shape::Segments(99), ..Options::default() };
    let trial = trial::<u32>(&probe.rig, Mode::Pairs32, options, 1000)?;
    let offsets = Vec::from_iter((0..100).map(|at| if at % 2 == 0 { at } else { 1050 - at }));
    let (loaded, offsets) =
        (trial.load(&Pattern::Random.keys(1000), 0)?, rig.guarded(&offsets, 0)?);
    trial.record(&loaded, Segments::new(offsets.slice))?.submit()?;
    probe.take().map(drop)
}
