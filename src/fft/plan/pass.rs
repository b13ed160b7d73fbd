//! One dispatch of `glsl/fft/pass.comp`, as plain data.

use super::stage::Stage;
use super::tile::Tile;
use super::trig::Trig;
use super::view::{Extents, MAX_RANK, Place, View};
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

    pub fn is_operator(self) -> bool {
        matches!(self, Self::ByOperator { .. })
    }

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
    pub window: Option<Extents>,
    /// For an operator, whose `z` counts through the first two of four axes: the second's length.
    pub depth: u64,
}

impl End {
    /// Of an array of `extents`, with no window.
    pub fn new(held: Held, extents: Extents) -> Self {
        let [_, _, depth, _, _] = extents;
        Self { held, window: None, depth: if held.is_operator() { depth } else { 0 } }
    }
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
    /// The array is that of a cosine or sine transform. It then holds reals, from which the kernel
    /// makes the points that `format` and the positions describe.
    pub trig: Option<Trig>,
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
            trig: None,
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

    /// Whether each point is a pair of elements of a cosine or sine transform, times a twiddle.
    pub fn turns_pairs(&self) -> bool {
        !self.format.is_real() && self.trig.is_some_and(|trig| trig.twiddles().is_some())
    }

    /// The couples of opposite points, if it is the tangled side of a cosine or sine transform.
    pub fn couples(&self) -> Option<u64> {
        let trig = self.trig.filter(|_| self.format == Format::Tangled)?;
        Some(trig.fourier_len().div_ceil(4))
    }

    /// The reals of one element of its array.
    pub fn parts(&self) -> u64 {
        if self.format.is_real() || self.trig.is_some() { 1 } else { 2 }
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
    pub trig_twiddles: u64,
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
    /// Those of the [`other_axes`](super::view::other_axes).
    pub others: [Digit; MAX_RANK],
    /// The low and the high digit of a long axis.
    pub factors: [Digit; 2],
    /// The points that each line shares with the one before, if they are blocks of overlap-save.
    pub overlap: Option<u64>,
    pub batch_first: bool,
    /// The length of the real signal, and its rows, for the formats that need them.
    pub real_len: u64,
    pub real_rows: u64,
    pub tables: TableOffsets,
}

impl Pass {
    /// What lies beyond the seam, if a side crosses one.
    pub fn far(&self) -> Option<Place> {
        let seamed = [self.source, self.target].into_iter().find(|side| side.seam.is_some());
        seamed.map(|side| side.view.place.far())
    }

    /// Whether a user's operator loads or stores.
    pub fn has_operator(&self) -> bool {
        self.source.fused.held.is_operator() || self.target.fused.held.is_operator()
    }

    /// The cosine or sine transform whose input it loads or whose output it stores.
    pub fn trig(&self) -> Option<Trig> {
        self.source.trig.or(self.target.trig)
    }

    /// For a pass that runs once, and whose error every later result inherits.
    pub fn load_every_twiddle(&mut self) {
        self.tile.twiddle_step = 1;
    }

    /// The lines of one batch item.
    pub fn item_lines(&self) -> u64 {
        self.others.iter().chain(&self.factors).map(|digit| digit.count).product()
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
            let turns_each = side.turns_pairs() && side.format != Format::Tangled;
            stage.butterflies
                * (between_passes + rows * (u64::from(side.chirp) + u64::from(turns_each)))
        };
        // Each two opposite points take a real signal's twiddle, and those of their pairs of elements.
        let tangled = |side: &Side, couples: u64| match side.format {
            Format::Tangled => couples * (1 + 2 * u64::from(side.turns_pairs())),
            _ => 0,
        };
        let fetched = self.source.couples().filter(|_| tile.trig.couple_fetch.is_some());
        let source = factors(&self.source, tile.stages.first())
            + tangled(&self.source, fetched.unwrap_or(self.real_len / 2));
        let target = factors(&self.target, tile.last_stage())
            + tangled(&self.target, self.target.couples().unwrap_or(self.real_len / 4 + 1));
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
        let arrays: u64 = self.others.iter().map(|digit| digit.count).product();
        let [low, high] = self.factors.map(|digit| digit.count);
        let points = self.tile.len * low * high;
        if self.overlap.is_some() {
            let blocks_a_line = if self.source.format.is_real() { 2 } else { 1 };
            return (
                arrays * points * blocks_a_line,
                arrays * (self.target.end - self.target.first),
            );
        }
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
        let elements =
            |side: &Side, points: u64| arrays * side.trig.map_or(points, |trig| trig.len);
        (elements(&self.source, read), elements(&self.target, written))
    }
}
