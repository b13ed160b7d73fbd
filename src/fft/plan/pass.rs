//! One dispatch of `glsl/fft/pass.comp`, as plain data.

use super::stage::Stage;
use super::tile::Tile;
use super::view::{Place, View};
use crate::fft::kernels::constants::shape;

/// How the points on one side of a pass lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Format {
    Complex = shape::FORMAT_COMPLEX,
    /// One real number for each point: no imaginary part is loaded, or stored.
    Real = shape::FORMAT_REAL,
    /// Two successive real numbers for each point, which halves the length of the transform.
    Pairs = shape::FORMAT_PAIRS,
    /// A half spectrum whose signal is transformed as `Pairs`.
    Tangled = shape::FORMAT_TANGLED,
    /// A half spectrum that stands for the whole, whose upper half mirrors the lower.
    Mirrored = shape::FORMAT_MIRRORED,
    /// The lower half of a symmetric source. Only the real part of the result is wanted, so the
    /// upper half counts as zero and the lower one twice.
    Doubled = shape::FORMAT_DOUBLED,
}

impl Format {
    pub fn is_real(self) -> bool {
        matches!(self, Self::Real | Self::Pairs)
    }
}

/// How an array holds the numbers of a transform.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Held {
    #[default]
    AsTheyAre,
    AsHalves,
    /// A user's operator converts each element. If they have no bytes, there is no array.
    ByOperator {
        element_bytes: u64,
    },
}

impl Held {
    pub const HALF_BYTES: u64 = 2;

    /// The bytes of an element that stands for so many reals, 1 or 2.
    pub fn element_bytes(self, parts: u64, real_bytes: u64) -> u64 {
        match self {
            Self::AsTheyAre => parts * real_bytes,
            Self::AsHalves => parts * Self::HALF_BYTES,
            Self::ByOperator { element_bytes } => element_bytes,
        }
    }
}

/// What is fused into the load of a plan's input, or into the store of its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct End {
    pub held: Held,
    /// The strides of the weights that multiply it.
    pub window: Option<[u64; 3]>,
}

/// The source or the target of a pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub view: View,
    pub format: Format,
    /// The positions that exist. A source is zero past them, and other results are dropped.
    pub first: u64,
    pub end: u64,
    /// The first position that lies in the far part of the view's place.
    pub seam: Option<u64>,
    pub conjugated: bool,
    /// A target's factor.
    pub scale: f64,
    /// Multiplied by Bluestein's chirp.
    pub chirp: bool,
    /// Multiplied by the twiddles between two passes.
    pub twiddled: bool,
    /// The positions between a line's points, and between lines that differ by one in the low and
    /// in the high digit.
    pub steps: [u64; 3],
    pub fused: End,
}

impl Side {
    /// `len` complex numbers, taken as they are.
    pub fn new(view: View, len: u64) -> Self {
        Self {
            view,
            format: Format::Complex,
            first: 0,
            end: len,
            seam: None,
            conjugated: false,
            scale: 1.0,
            chirp: false,
            twiddled: false,
            steps: [1, 0, 0],
            fused: End::default(),
        }
    }

    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    pub fn fused(self, fused: End) -> Self {
        Self { fused, ..self }
    }

    pub fn steps(self, steps: [u64; 3]) -> Self {
        Self { steps, ..self }
    }
}

/// A digit of a line's number: `number / period % count`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digit {
    pub period: u64,
    pub count: u64,
}

/// Where a pass's tables start, in entries.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableOffsets {
    pub stage_twiddles: u64,
    pub pass_twiddles: u64,
    pub real_twiddles: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub axis: usize,
    pub tile: Tile,
    pub source: Side,
    pub target: Side,
    /// What a round trip multiplies by.
    pub spectrum: Option<View>,
    /// Where the chirp is, if a side has one.
    pub chirp: Option<Place>,
    /// The two other axes, then the low and the high digit of a long axis.
    pub digits: [Digit; 4],
    pub batch_first: bool,
    /// The length of the real signal, and its rows, for the formats that need them.
    pub real_len: u64,
    pub real_rows: u64,
    pub tables: TableOffsets,
}

/// The two axes that are not `axis`.
pub(crate) fn other_axes(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

impl Pass {
    /// What lies beyond the seam, if a side crosses one.
    pub fn far(&self) -> Option<Place> {
        let seamed = [self.source, self.target].into_iter().find(|side| side.seam.is_some());
        seamed.map(|side| side.view.place.far())
    }

    /// Whether a user's operator loads or stores.
    pub fn has_operator(&self) -> bool {
        [self.source, self.target]
            .iter()
            .any(|side| matches!(side.fused.held, Held::ByOperator { .. }))
    }

    /// For a pass that runs once, and whose error every later result inherits.
    pub fn load_every_twiddle(&mut self) {
        self.tile.twiddle_step = 1;
    }

    /// The lines of one batch item.
    pub fn item_lines(&self) -> u64 {
        self.digits.iter().map(|digit| digit.count).product()
    }

    /// The complex numbers that one batch item reads from tables and from a spectrum.
    pub fn item_table_reads(&self) -> u64 {
        let tile = &self.tile;
        let spectrum = self.spectrum.map_or(0, |_| tile.len);
        // A side visits whole rows of its stage, as far as they hold a position that exists.
        let factors = |side: &Side, stage: Option<&Stage>| {
            let Some(stage) = stage else { return 0 };
            let reach = stage.butterflies
                * side.steps[0]
                * if side.format == Format::Pairs { 2 } else { 1 };
            let rows = side.end.div_ceil(reach).min(stage.radix);
            let between_passes = if side.twiddled { 2 * rows - 1 } else { 0 };
            stage.butterflies * (between_passes + rows * u64::from(side.chirp))
        };
        let tangled =
            |side: &Side, reads: u64| if side.format == Format::Tangled { reads } else { 0 };
        let source =
            factors(&self.source, tile.stages.first()) + tangled(&self.source, self.real_len / 2);
        let target =
            factors(&self.target, tile.last_stage()) + tangled(&self.target, self.real_len / 4 + 1);
        let lines = self.item_lines();
        lines * tile.twiddle_loads() / tile.lines + lines * (spectrum + source + target)
    }

    /// The weights of a window that one batch item reads.
    pub fn item_weights(&self) -> u64 {
        let (read, written) = self.item_elements();
        self.source.fused.window.map_or(0, |_| read)
            + self.target.fused.window.map_or(0, |_| written)
    }

    /// The numbers, real or complex, that one batch item reads and writes.
    pub fn item_elements(&self) -> (u64, u64) {
        let [a, b, low, high] = self.digits.map(|digit| digit.count);
        let points = self.tile.len * low * high;
        let half_spectrum = self.real_len / 2 + 1;
        let read = match self.source.format {
            Format::Pairs => self.source.end,
            Format::Tangled => half_spectrum,
            _ => points.min(self.source.end),
        };
        let written = match self.target.format {
            Format::Pairs => self.target.end - self.target.first,
            Format::Tangled | Format::Mirrored => half_spectrum,
            _ => points.min(self.target.end) - self.target.first,
        };
        (a * b * read, a * b * written)
    }
}
