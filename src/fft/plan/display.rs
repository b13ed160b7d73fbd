//! Prints a plan.

use std::fmt;

use super::pass::{Format, Held, Pass, Side};
use super::planned::Plan;
use super::stage::Stage;
use super::view::Place;

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, pass) in (1..).zip(&self.passes) {
            writeln!(f, "pass {number}: axis {}, {}", pass.axis - self.first_axis, Steps(pass))?;
            let tile = &pass.tile;
            writeln!(
                f,
                "  {} lines an item, {} a workgroup of {} invocations, {} bytes shared, {} bytes moved",
                pass.item_lines(),
                tile.lines,
                tile.invocations,
                tile.slots * self.real_bytes * if tile.split { 1 } else { 2 },
                self.item_bytes(pass),
            )?;
        }
        if let Some(add) = &self.overlap_add {
            writeln!(
                f,
                "pass {}: axis {}, scratch -> window -> add frames of {} that start {} apart -> output",
                self.dispatches(),
                add.axis - self.first_axis,
                add.frame_len(),
                add.synthesis.hop,
            )?;
        }
        let bytes = |len: u64| len * 2 * self.real_bytes;
        let filters: u64 =
            self.filters.iter().map(|filter| filter.table.len() + filter.chirp.len()).sum();
        write!(
            f,
            "trips: {}, traffic: {} bytes an item, scratch data: {} bytes, table data: {} bytes",
            self.trips(),
            self.cost(1).data_bytes,
            bytes(self.work_len + self.spare_len + self.split_len + self.far_len),
            bytes(self.roots.len() + filters),
        )
    }
}

/// What a pass does, from its load to its store.
struct Steps<'a>(&'a Pass);

impl fmt::Display for Steps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Pass { source, target, tile, spectrum, overlap, .. } = self.0;
        let place = |side: &Side| {
            let format = match side.format {
                Format::Complex => "",
                Format::Real => " (real)",
                Format::Pairs => " (pairs of reals)",
                Format::Tangled | Format::Mirrored | Format::Doubled => " (half spectrum)",
            };
            let format = side.trig.map_or(format.into(), |trig| format!(" ({trig})"));
            match side.fused.held {
                Held::AsTheyAre => format!("{}{format}", side.view.place),
                Held::AsHalves => format!("16-bit {}{format}", side.view.place),
                Held::ByOperator { .. } => format!("operator{format}"),
            }
        };
        let window = |side: &Side| side.fused.window.map_or("", |_| " -> window");
        let factor = |side: &Side| match (side.chirp, side.twiddled) {
            (true, _) => " -> chirp",
            (_, true) => " -> twiddle",
            _ => "",
        };
        let butterflies = |stage: &&Stage| stage.radix > 1 || tile.len == 1;
        let radices: Vec<_> =
            tile.stages.iter().filter(butterflies).map(|s| s.radix.to_string()).collect();
        let back = match spectrum.map(|view| view.place) {
            Some(Place::Filter(_) | Place::FarFilter(_)) => " -> Bluestein filter -> back",
            Some(_) => " -> kernel spectrum -> back",
            None => "",
        };
        write!(
            f,
            "{}{}{}{} -> {} points ({})",
            place(source),
            overlap.map_or(String::new(), |points| format!(" -> blocks that overlap by {points}")),
            window(source),
            factor(source),
            tile.len,
            radices.join(" x ")
        )?;
        write!(f, "{back}{}{} -> {}", factor(target), window(target), place(target))
    }
}
