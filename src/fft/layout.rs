//! Shapes and layouts, and the checks on them.

use super::plan::{AXES, Extents, MAX_RANK, Place, View};
use crate::device::{Bytes, Error, Result, ensure, over_the_limit};

/// A binding holds no more words, and the kernel's indices have room for them.
const MOST_ELEMENTS: u64 = 1 << 30;

/// Where the elements of a batch of arrays lie in a slice, as in FFTW's advanced interface.
///
/// Element `[i, j, ..]` of item `b` is at `b * distance + i * strides[0] + j * strides[1] + ..`,
/// counted in the slice's own elements, real or complex.
///
/// ```
/// use vkprim::fft::Layout;
///
/// // The three channels of a 1080 x 1920 RGBA image, as a batch.
/// let channels = Layout::new(&[1920 * 4, 4], 1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    strides: Vec<u64>,
    distance: u64,
}

impl Layout {
    /// One stride for each axis, and the distance between the first elements of two batch items.
    pub fn new(strides: &[u64], distance: u64) -> Self {
        Self { strides: strides.to_vec(), distance }
    }
}

/// `shape` with leading axes of length 1, and the index of its own first axis.
pub(super) fn extents(name: &str, shape: &[u64]) -> Result<(Extents, usize)> {
    ensure!(
        (1..=MAX_RANK).contains(&shape.len()),
        InvalidArgument,
        "the {name} {shape:?} has {} axes but must have 1 to {MAX_RANK}; make further ones a batch",
        shape.len()
    );
    ensure!(
        !shape.contains(&0),
        InvalidArgument,
        "the {name} {shape:?} has an axis of length 0, which has no transform"
    );
    let elements = shape.iter().fold(1, |product: u64, &len| product.saturating_mul(len));
    ensure!(
        elements <= MOST_ELEMENTS,
        LimitExceeded,
        "the {name} {shape:?} has more than the 2^30 elements that a binding can hold"
    );
    let (mut extents, first) = ([1; AXES], AXES - shape.len());
    extents[first..].copy_from_slice(shape);
    Ok((extents, first))
}

/// One of the caller's arrays.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Array {
    pub name: &'static str,
    pub view: View,
    pub extents: Extents,
    /// 0 if an operator does without the array. Its layout then only guides the plan.
    pub element_bytes: u64,
}

impl Array {
    /// In C order with no gaps.
    pub fn dense(name: &'static str, place: Place, extents: Extents, element_bytes: u64) -> Self {
        let size_from = |axis: usize| extents[axis..].iter().copied().fold(1, u64::saturating_mul);
        let strides = std::array::from_fn(|axis| size_from(axis + 1));
        let view = View { place, strides, distance: size_from(0) };
        Self { name, view, extents, element_bytes }
    }

    /// Whether an operator does without it.
    pub fn is_absent(&self) -> bool {
        self.element_bytes == 0
    }

    /// The batch items that `slice` holds.
    pub fn items_in(&self, slice: Bytes) -> u64 {
        slice.len().checked_div(self.element_bytes).map_or(u64::MAX, |len| self.items_within(len))
    }

    /// With the caller's layout, if there is one.
    pub fn laid_out(mut self, layout: Option<&Layout>, first_axis: usize) -> Result<Self> {
        let Some(Layout { strides, distance }) = layout else { return Ok(self) };
        ensure!(
            strides.len() == AXES - first_axis,
            InvalidArgument,
            "the {} layout has {} strides but the shape has {} axes; give one for each",
            self.name,
            strides.len(),
            AXES - first_axis
        );
        for (axis, &stride) in (first_axis..).zip(strides) {
            // The stride of an axis of length 1 means nothing, so it must not matter.
            if self.extents[axis] > 1 {
                self.view.strides[axis] = stride;
            }
        }
        self.view.distance = *distance;
        Ok(self)
    }

    pub fn span(&self, items: u64) -> u64 {
        self.view.span(self.extents, items)
    }

    /// The batch items that a slice of `len` elements holds.
    pub fn items_within(&self, len: u64) -> u64 {
        len.checked_sub(self.span(1)).map_or(0, |rest| {
            rest.checked_div(self.view.distance).map_or(u64::MAX, |more| more + 1)
        })
    }

    /// The part of the caller's slice that `items` batch items touch.
    pub fn used_part(&self, slice: Bytes, items: u32) -> Result<Bytes> {
        let (name, size, needed) = (self.name, self.element_bytes, self.span(items.into()));
        if self.is_absent() {
            return Ok(Bytes::default());
        }
        ensure!(
            slice.len() / size >= needed,
            InvalidArgument,
            "the {name} holds {} elements of {size} bytes but a batch of {items} spans {needed}",
            slice.len() / size
        );
        ensure!(
            slice.offset.is_multiple_of(size),
            InvalidArgument,
            "the {name} starts at byte {}, which is not a multiple of its elements' {size} bytes",
            slice.offset
        );
        Ok(slice.truncate(needed * size))
    }

    /// Refuses a batch that one binding cannot hold.
    pub fn check_size(&self, items: u64, limit: u64) -> Result<()> {
        let span = self.span(items.max(1));
        let bytes = span.saturating_mul(self.element_bytes);
        ensure!(
            bytes <= limit,
            LimitExceeded,
            "the {} of {items} batch items would span {bytes} bytes, {}",
            self.name,
            over_the_limit(limit, "a smaller batch, shape or stride")
        );
        // Only an array of halves, or one that an operator does without, can get this far.
        ensure!(
            span <= MOST_ELEMENTS,
            LimitExceeded,
            "the {} of {items} batch items would span {span} elements, over the limit of 2^30; use \
             a smaller batch, shape or stride",
            self.name
        );
        Ok(())
    }

    /// Refuses a layout in which two elements share a place. The span is already known to fit.
    pub fn check_distinct(&self, items: u64) -> Result<()> {
        let axes = (0..AXES).map(|axis| (self.view.strides[axis], self.extents[axis]));
        let mut axes: Vec<_> =
            axes.chain([(self.view.distance, items.max(1))]).filter(|axis| axis.1 > 1).collect();
        axes.sort_unstable();
        match first_collision(&axes) {
            None => Ok(()),
            Some(at) => Err(Error::InvalidArgument(format!(
                "the {} layout overlaps itself: with the (stride, length) pairs {axes:?}, the batch \
                 included, two elements lie at index {at}; space them further apart",
                self.name
            ))),
        }
    }
}

/// An index that two elements share. `axes` are (stride, length) pairs in rising order.
fn first_collision(axes: &[(u64, u64)]) -> Option<u64> {
    // An axis that steps over all the closer ones together cannot cause a collision. That settles
    // the usual layouts; what remains is woven together, and is walked element by element.
    let span =
        |axes: &[(u64, u64)]| 1 + axes.iter().map(|(stride, len)| stride * (len - 1)).sum::<u64>();
    let (&(stride, _), closer) = axes.split_last()?;
    if stride >= span(closer) {
        return first_collision(closer);
    }
    let mut seen = vec![0u64; span(axes).div_ceil(64) as usize];
    walk(axes, 0, &mut seen)
}

fn walk(axes: &[(u64, u64)], at: u64, seen: &mut [u64]) -> Option<u64> {
    let Some((&(stride, len), closer)) = axes.split_last() else {
        let (word, bit) = (&mut seen[(at / 64) as usize], 1 << (at % 64));
        return (std::mem::replace(word, *word | bit) & bit != 0).then_some(at);
    };
    (0..len).find_map(|index| walk(closer, at + index * stride, seen))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collision_is_found_exactly_when_two_elements_share_an_index() {
        for (a, b, c) in
            (0..7).flat_map(|a| (a..9).flat_map(move |b| (b..24).map(move |c| (a, b, c))))
        {
            let index = |n: u64| n % 3 * a + n / 3 % 2 * b + n / 6 * c;
            let indices: std::collections::BTreeSet<u64> = (0..18).map(index).collect();
            assert_eq!(
                first_collision(&[(a, 3), (b, 2), (c, 3)]).is_some(),
                indices.len() < 18,
                "{a} {b} {c}"
            );
        }
    }
}
