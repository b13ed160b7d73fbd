//! The dispatches of a gather. Each takes as many of its arrays as a kernel has bindings for.

use super::element::Element;
use super::indexing::{Indexing, tile_for};
use super::kernels::{gather, gather_arrays};
use crate::device::{Bytes, Device, Result};
use crate::record::Recorder;
use crate::tile::{CheckedExtent, Turns};

/// With the indices and a device length, their sources and targets are eight bindings.
const ARRAYS_EACH: usize = 3;
/// A round of the copy has two loops of four within it.
const MOST_ROUNDS_PER_WORD: u32 = 6;
/// Those of a tile, for each array, besides the rounds for the words of one large element.
const ROUNDS_PER_TILE: u32 = 100;

/// An array's source and target.
pub(super) type Moved = [Bytes; 2];

/// It names its arrays by their places among the gather's.
#[derive(Clone, Debug)]
pub(super) enum Group {
    One(usize, Element, Turns<gather::Args>),
    Several(Vec<usize>, Turns<gather_arrays::Args>),
}

/// What all dispatches of one run have in common.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub extent: CheckedExtent,
    pub order: Bytes,
    pub source_len: u32,
    pub named_row_len: u32,
}

impl Group {
    /// Arrays of whole words go together, and each of the others alone.
    pub fn all(device: &Device, indexing: Indexing, elements: &[Element]) -> Result<Vec<Self>> {
        let (in_bytes, in_words): (Vec<usize>, Vec<usize>) =
            (0..elements.len()).partition(|&array| elements[array].in_bytes());
        let groups = in_words.chunks(ARRAYS_EACH).chain(in_bytes.chunks(1));
        groups.map(|arrays| Self::new(device, indexing, arrays, elements)).collect()
    }

    fn new(
        device: &Device,
        indexing: Indexing,
        arrays: &[usize],
        elements: &[Element],
    ) -> Result<Self> {
        let Indexing { max_len, workgroup, .. } = indexing;
        let (wide_indices, in_rows) = (indexing.wide_indices(), indexing.in_rows());
        let words = || arrays.iter().map(|&array| elements[array].words());
        let tile = tile_for(words().max().unwrap_or(1));
        let rounds =
            words().map(|words| ROUNDS_PER_TILE + MOST_ROUNDS_PER_WORD * (words / workgroup)).sum();
        if let &[array] = arrays {
            let element = elements[array];
            let variant = gather::Variant { in_bytes: element.in_bytes() };
            let spec =
                gather::Spec { workgroup, size: element.size(), tile, wide_indices, in_rows };
            let shader = || Ok(element.allow_shared_words(gather::shader(device, variant, spec)?));
            return Ok(Self::One(
                array,
                element,
                Turns::new(device, (max_len, tile), rounds, shader)?,
            ));
        }
        let [first_size, second_size, third_size] =
            [0, 1, 2].map(|at| words().nth(at).unwrap_or(0));
        let spec = gather_arrays::Spec {
            workgroup,
            tile,
            wide_indices,
            in_rows,
            first_size,
            second_size,
            third_size,
        };
        let shader = || gather_arrays::shader(device, Default::default(), spec);
        Ok(Self::Several(arrays.into(), Turns::new(device, (max_len, tile), rounds, shader)?))
    }

    pub fn record(&self, rec: &mut Recorder, run: Run, moved: &[Moved]) -> Result<()> {
        let Run { extent, order, source_len, named_row_len } = run;
        match self {
            Self::One(array, element, kernel) => {
                let [(source, source_lead), (target, target_lead)] =
                    moved[*array].map(|slice| element.bind(slice));
                let args = gather::Args {
                    extent,
                    source,
                    order,
                    target,
                    source_len,
                    source_lead,
                    target_lead,
                    named_row_len,
                };
                kernel.dispatch(rec, &args, extent)
            }
            Self::Several(arrays, kernel) => {
                let slices = |at: usize| {
                    arrays.get(at).map_or([Bytes::untouched(); 2], |&array| moved[array])
                };
                let [
                    [first_source, first_target],
                    [second_source, second_target],
                    [third_source, third_target],
                ] = [0, 1, 2].map(slices);
                let args = gather_arrays::Args {
                    extent,
                    order,
                    source_len,
                    named_row_len,
                    first_source,
                    first_target,
                    second_source,
                    second_target,
                    third_source,
                    third_target,
                };
                kernel.dispatch(rec, &args, extent)
            }
        }
    }
}
