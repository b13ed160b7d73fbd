//! Where the arrays of a plan lie.

use std::fmt;

/// The most axes of a caller's shape. One with fewer gets leading axes of length 1.
pub(crate) const MAX_RANK: usize = 4;
/// A plan has one more axis before those. Its length is 1, except where a cosine or sine transform
/// takes the real and the imaginary parts of a complex array as two arrays.
pub(crate) const PART_AXIS: usize = 0;
pub(crate) const AXES: usize = MAX_RANK + 1;

pub(crate) type Extents = [u64; AXES];

/// The axes of the digits A, B, C and PART of a line along `axis`. `coordinates` in
/// `glsl/fft/custom.glsl` relies on this order.
pub(crate) fn other_axes(axis: usize) -> [usize; MAX_RANK] {
    match axis {
        4 => [2, 3, 1, PART_AXIS],
        3 => [4, 2, 1, PART_AXIS],
        2 => [3, 4, 1, PART_AXIS],
        _ => [2, 3, 4, PART_AXIS],
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Input,
    Output,
    /// Scratch between two axes.
    Work,
    /// Scratch for what `Work` cannot take: reals between two axes, frames that are yet to be
    /// added, or the results of blocks whose source is `Work`.
    Spare,
    /// Scratch between the passes of one axis.
    Split,
    /// The part of `Split` beyond its seam.
    FarSplit,
    /// A convolution kernel's spectrum.
    Spectrum,
    /// The spectrum of one of the plan's Bluestein filters, which lies among the tables.
    Filter(usize),
    FarFilter(usize),
    /// The chirp that goes with that filter.
    Chirp(usize),
}

impl Place {
    /// Where an array here goes on beyond its seam.
    pub fn far(self) -> Self {
        match self {
            Self::Split => Self::FarSplit,
            Self::Filter(index) => Self::FarFilter(index),
            whole => whole,
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Work | Self::Spare | Self::Split => "scratch",
            Self::FarSplit => "scratch (second half)",
            Self::Spectrum => "spectrum",
            Self::Filter(_) | Self::FarFilter(_) | Self::Chirp(_) => "tables",
        })
    }
}

/// A batch of arrays, in elements of its buffer. An axis of length 1 has no meaningful stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub place: Place,
    pub strides: [u64; AXES],
    pub distance: u64,
}

impl View {
    /// Whether the batch is interleaved: its items lie closer together than any axis's elements.
    pub fn batch_first(&self, extents: Extents) -> bool {
        let closest =
            (0..AXES).filter(|&axis| extents[axis] > 1).map(|axis| self.strides[axis]).min();
        closest.is_some_and(|stride| self.distance < stride)
    }

    /// Whether some other axis, or the batch, is closer in memory than `axis`.
    pub fn strided(&self, axis: usize, extents: Extents) -> bool {
        let closer = |other: usize| extents[other] > 1 && self.strides[other] < self.strides[axis];
        self.batch_first(extents) || (0..AXES).any(closer)
    }

    /// A compact view of `extents` whose axes lie in the same order as this one's, so that a pass
    /// between the two is coalesced on both sides, and its size in elements.
    pub fn compact(&self, place: Place, own: Extents, extents: Extents, items: u64) -> (View, u64) {
        let mut order: [usize; AXES] = std::array::from_fn(|index| AXES - 1 - index);
        order.sort_by_key(|&axis| if own[axis] > 1 { self.strides[axis] } else { u64::MAX });
        // Never a single interleaved item, whose strides would tie: the plan, and so the bits of
        // the result, must not depend on the capacity.
        let interleaved = items.max(2);
        let batch_first = self.batch_first(own);

        let mut strides = [0; AXES];
        let mut size = if batch_first { interleaved } else { 1 };
        for axis in order {
            // Long rows start on a boundary, so that a tile of columns touches fewest runs.
            if extents[axis] > 1 && size >= 256 {
                size = size.checked_next_multiple_of(16).unwrap_or(u64::MAX);
            }
            strides[axis] = size;
            size = size.saturating_mul(extents[axis]);
        }
        match batch_first {
            true => (View { place, strides, distance: 1 }, size),
            false => (View { place, strides, distance: size }, size.saturating_mul(items)),
        }
    }

    /// The same memory, which holds complex numbers, counted in reals. The step from a real part to
    /// its imaginary part is along `axis`.
    pub fn in_reals(&self, axis: usize) -> Self {
        let strides = with_extent(self.strides.map(|stride| stride.saturating_mul(2)), axis, 1);
        Self { place: self.place, strides, distance: self.distance.saturating_mul(2) }
    }

    /// The elements from the first that `items` arrays of `extents` touch to the last.
    pub fn span(&self, extents: Extents, items: u64) -> u64 {
        if items == 0 {
            return 0;
        }
        let reach = |stride: u64, count: u64| stride.saturating_mul(count - 1);
        let last = (0..AXES).map(|axis| reach(self.strides[axis], extents[axis]));
        last.fold(reach(self.distance, items), u64::saturating_add).saturating_add(1)
    }
}

pub(crate) fn with_extent(mut extents: Extents, axis: usize, extent: u64) -> Extents {
    extents[axis] = extent;
    extents
}
