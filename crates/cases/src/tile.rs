//! What the tile layer promises beyond what today's operations ask of it.

use anyhow::Result;
use vkprim::{Grid, Kernel};
use vkprim_suite::kernels::affine_prefix;
use vkprim_suite::{Case, Depth, Rig, same};

pub fn cases() -> Vec<Case> {
    vec![Case::new("tile/look_back_keeps_the_order_of_its_operator", Depth::Brief, keeps_order)]
}

/// The state of an entry in `look_back.glsl` that has its tile's own total, above each half word.
const TOTAL: u32 = 1 << 16;
const ENTRY_WORDS: usize = 4;

/// A software driver ends each tile before it starts the next, so no tile would look further back
/// than one. Here the last tile runs alone, after earlier ones that have published only their
/// totals, or nothing.
fn keeps_order(rig: &Rig) -> Result<()> {
    let (device, mut rng) = (rig.device(), fastrand::Rng::with_seed(4));
    let workgroup = 2 * device.limits().max_lanes.clamp(16, 64);
    let spec = affine_prefix::Spec { workgroup, poll: workgroup - 3, spin: 1, withhold_every: 0 };
    // SAFETY: its one workgroup takes the last tile, and each buffer has an entry for every tile.
    let kernel =
        unsafe { Kernel::new(device, affine_prefix::shader(device, Default::default(), spec)?) }?;
    let maps: Vec<[u32; 2]> = (0..300).map(|_| [rng.u32(..) | 1, rng.u32(..)]).collect();
    let last = maps.len() - 1;
    let mut status = vec![[last as u32, 0, 0, 0]];
    status.extend(maps.iter().enumerate().map(|(tile, &[a, b])| match tile % 150 {
        0 | 148 | 149 => [0; ENTRY_WORDS],
        _ => [a, a >> 16, b, b >> 16].map(|half| TOTAL | half & 0xFFFF),
    }));
    let (on_device, status) = (rig.gpu.upload(&maps)?, rig.gpu.upload(&status)?);
    let prefixes = rig.gpu.upload(&maps)?;
    let args = affine_prefix::Args {
        maps: on_device.slice().bytes(),
        prefixes: prefixes.slice().bytes(),
        status: status.slice().bytes(),
    };
    rig.run(|rec| rec.dispatch(&kernel, &args, Grid::Linear(1)))?;
    let then = |[a, b]: [u32; 2], &[c, d]: &[u32; 2]| {
        [c.wrapping_mul(a), c.wrapping_mul(b).wrapping_add(d)]
    };
    same(
        "the prefix",
        &rig.gpu.read(prefixes.slice())?[last..],
        &[maps[..last].iter().fold([1, 0], then)],
    )
}
