//! The roots of unity that a plan needs. `glsl/fft/tables.comp` computes them.

use super::stage::Stage;

/// A table of powers of `exp(-2 pi i / order)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Table {
    /// The power is the column times the row's factor. The factors are 0, 1, 2 ... in the first
    /// `plain_rows` rows, and 1, 2, 3 ... times `row_step` in the `stepped_rows` after them.
    Grid { order: u64, columns: u64, plain_rows: u64, stepped_rows: u64, row_step: u64 },
    /// The power is 1 plus `step` times the index.
    Shifted { order: u64, len: u64, step: u64 },
    /// Bluestein's chirp for a transform of `len` points: the power is k squared.
    Chirp { len: u64 },
    /// The conjugate chirp for k from `-behind` up to `ahead`, wrapped round `padded` entries.
    Filter { len: u64, padded: u64, ahead: u64, behind: u64 },
}

impl Table {
    /// The twiddles that a stage applies before its butterflies; the first stage has none.
    pub fn of_stage(stage: &Stage) -> Option<Self> {
        (stage.done > 1).then_some(Self::Grid {
            order: stage.done * stage.radix,
            columns: stage.done,
            plain_rows: 0,
            stepped_rows: stage.radix - 1,
            row_step: 1,
        })
    }

    /// The twiddles between two passes, for a stage that moves `columns` lines.
    pub fn between_passes(stage: &Stage, columns: u64) -> Self {
        Self::Grid {
            order: stage.radix * stage.butterflies * columns,
            columns,
            plain_rows: stage.butterflies,
            stepped_rows: stage.radix - 1,
            row_step: stage.butterflies,
        }
    }

    /// The first half of the roots of a real signal's length.
    pub fn of_real_signal(len: u64) -> Self {
        Self::first_powers(len, len / 2)
    }

    /// The powers below `len`.
    pub fn first_powers(order: u64, len: u64) -> Self {
        Self::Grid { order, columns: len, plain_rows: 0, stepped_rows: 1, row_step: 1 }
    }

    pub fn order(&self) -> u64 {
        match *self {
            Self::Grid { order, .. } | Self::Shifted { order, .. } => order,
            Self::Chirp { len } | Self::Filter { len, .. } => 2 * len,
        }
    }

    pub fn len(&self) -> u64 {
        match *self {
            Self::Grid { columns, plain_rows, stepped_rows, .. } => {
                columns * (plain_rows + stepped_rows)
            }
            Self::Shifted { len, .. } | Self::Chirp { len } => len,
            Self::Filter { padded, .. } => padded,
        }
    }
}

/// The tables that passes only read, each stored once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roots {
    /// Runs of tables that lie back to back, and where each run starts.
    runs: Vec<(Vec<Table>, u64)>,
    len: u64,
}

impl Roots {
    /// Where `tables` start.
    pub fn place(&mut self, tables: Vec<Table>) -> u64 {
        if let Some(run) = self.runs.iter().find(|run| run.0 == tables) {
            return run.1;
        }
        let start = self.len.next_multiple_of(16);
        self.len = start + tables.iter().map(Table::len).sum::<u64>();
        self.runs.push((tables, start));
        start
    }

    /// Entries in all. Never 0, since every pass binds them.
    pub fn len(&self) -> u64 {
        self.len.max(1)
    }

    /// Each table, and where it starts.
    pub fn iter(&self) -> impl Iterator<Item = (Table, u64)> {
        self.runs.iter().flat_map(|(tables, start)| {
            tables.iter().scan(*start, |next, table| {
                *next += table.len();
                Some((*table, *next - table.len()))
            })
        })
    }
}
