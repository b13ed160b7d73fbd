//! The axes of an array of any rank.

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;

/// The most axes that the library takes, besides a batch.
pub const MAX_RANK: usize = 4;

/// `axes` counted from the front, each within `rank` and named once.
pub fn resolve(axes: &[i64], rank: usize) -> Result<Vec<usize>> {
    let mut resolved = Vec::new();
    for &axis in axes {
        let index = usize::try_from(if axis < 0 { axis + rank as i64 } else { axis });
        let index = index.ok().filter(|&index| index < rank);
        let index =
            index.with_context(|| format!("there is no axis {axis} in an array of {rank} axes"))?;
        ensure!(!resolved.contains(&index), "--axes names axis {index} twice");
        resolved.push(index);
    }
    Ok(resolved)
}

/// A shape with each run of axes that are not transformed merged into one. The leading run is
/// left out, since it is the batch.
pub struct Folded {
    pub shape: Vec<u64>,
    pub axes: Vec<usize>,
}

impl Folded {
    pub fn new(shape: &[usize], axes: &[usize]) -> Self {
        let mut folded = Self { shape: Vec::new(), axes: axes.to_vec() };
        let first = axes.iter().copied().min().unwrap_or(0);
        for (axis, &len) in shape.iter().enumerate().skip(first) {
            if let Some(position) = axes.iter().position(|&listed| listed == axis) {
                folded.axes[position] = folded.shape.len();
                folded.shape.push(len as u64);
            } else if let Some(run) =
                folded.shape.last_mut().filter(|_| !axes.contains(&(axis - 1)))
            {
                *run = run.saturating_mul(len as u64);
            } else {
                folded.shape.push(len as u64);
            }
        }
        folded
    }

    /// The elements of one batch item.
    pub fn points(&self) -> u64 {
        self.shape.iter().copied().fold(1, u64::saturating_mul)
    }
}

/// The array with each axis cut, or padded with zeros, to its `wanted` length.
pub fn resized<T: Pod>(mut elements: Vec<T>, shape: &[usize], wanted: &[usize]) -> Result<Vec<T>> {
    let (mut shape, mut axes) = (shape.to_vec(), Vec::from_iter(0..shape.len()));
    // The cuts come first, so that no step is larger than both the array and the result.
    axes.sort_by_key(|&axis| wanted[axis] > shape[axis]);
    for axis in axes {
        elements = with_length(elements, &shape, axis, wanted[axis])?;
        shape[axis] = wanted[axis];
    }
    Ok(elements)
}

fn with_length<T: Pod>(
    elements: Vec<T>,
    shape: &[usize],
    axis: usize,
    len: usize,
) -> Result<Vec<T>> {
    if shape[axis] == len {
        return Ok(elements);
    }
    let count =
        |lens: &[usize]| lens.iter().fold(1, |count: usize, &len| count.saturating_mul(len));
    let inner = count(&shape[axis + 1..]);
    let total = count(&[count(&shape[..axis]), len, inner]);
    let zeros = bytemuck::allocation::try_zeroed_vec(total).ok();
    let mut result =
        zeros.with_context(|| format!("there is no memory for {total} padded elements"))?;
    if !elements.is_empty() {
        let kept = shape[axis].min(len) * inner;
        for (to, from) in result.chunks_mut(len * inner).zip(elements.chunks(shape[axis] * inner)) {
            to[..kept].copy_from_slice(&from[..kept]);
        }
    }
    Ok(result)
}
