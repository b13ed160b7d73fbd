//! A search without its types.

use super::kernels::search;
use crate::device::{Bytes, Device, Result, Slice};
use crate::record::{Cost, Len, Recorder, check_binding};
use crate::tile::{Call, CheckedExtent, Order, Shape, Turns};
use crate::types::{Key, words_of};

const WORKGROUP: u32 = 128;
/// From this many needles a GPU is full, and each invocation takes several.
const MANY_NEEDLES: u32 = 1 << 20;
const ROWS_OF_MANY: u32 = 4;
/// Of a binary search, with two for loading and storing.
const MOST_STEPS: u32 = 34;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Needles {
    Left,
    Right,
    /// 0, 1, 2, ... in the compared bits, from the left.
    Counting,
}

/// A search whose needles are each sought in their own row of the keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    pub keys: u64,
    pub needles: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    kernel: Turns<search::Args>,
    device: Device,
    order: Order,
    needles: Needles,
    /// The sorted keys that a kernel can index.
    most_sorted: u32,
    sorted_shape: Shape,
    /// Of the needles.
    pub shape: Shape,
    pub max_len: u32,
}

impl Plan {
    pub fn new<K: Key>(
        device: &Device,
        order: Order,
        needles: Needles,
        in_rows: Option<Rows>,
        max_len: u32,
    ) -> Result<Self> {
        let [sorted_shape, shape] = match in_rows {
            Some(Rows { keys, needles }) => [keys, needles].map(|len| Shape::Rows { len }),
            None => [Shape::Whole; 2],
        };
        sorted_shape.check(device, "key")?;
        shape.check(device, "needle")?;
        let (order, rows) =
            (order.checked(None)?, if max_len >= MANY_NEEDLES { ROWS_OF_MANY } else { 1 });
        let spec = search::Spec {
            workgroup: WORKGROUP,
            rows,
            right: needles == Needles::Right,
            counting: needles == Needles::Counting,
            in_rows: in_rows.is_some(),
        };
        let kernel = const { search::link(search::Variant { key_words: words_of::<K>() }) };
        let shader = || order.fitted(device, kernel.shader(device, spec)?);
        Ok(Self {
            kernel: Turns::new(
                device,
                (max_len, WORKGROUP * rows),
                MOST_STEPS * (1 + rows),
                shader,
            )?,
            most_sorted: (device.max_array_bytes() / order.key_bytes()) as u32,
            shape,
            max_len,
            sorted_shape,
            device: device.clone(),
            order,
            needles,
        })
    }

    /// The steps of the searches count as status: the early ones share a few cache lines.
    pub fn cost(&self, sorted: u64, len: u64) -> Cost {
        let (len, key) = (len.min(self.max_len.into()), self.order.key_bytes());
        let longest = sorted.min(self.sorted_shape.row_len(self.most_sorted).into());
        let steps = u64::from(u64::BITS - longest.leading_zeros());
        let needle = if self.needles == Needles::Counting { 0 } else { key };
        Cost {
            dispatches: (len > 0).into(),
            data_bytes: len * (needle + 4),
            status_bytes: len * steps * key,
        }
    }

    pub fn record<K: Key>(
        &self,
        rec: &mut Recorder,
        mut call: Call,
        (sorted, sorted_len): (Slice<K>, Len),
        (needle_keys, extent): (Bytes, CheckedExtent),
        output: Slice<u32>,
    ) -> Result<()> {
        if let Len::Host(len) = sorted_len
            && len > self.most_sorted.into()
        {
            let bytes = len.saturating_mul(self.order.key_bytes());
            check_binding(&self.device, &format!("{len} sorted keys"), bytes)?;
        }
        let inputs = [("sorted", sorted.len())];
        let second =
            CheckedExtent::new(sorted_len.into(), self.sorted_shape, self.most_sorted, &inputs)?;
        let second = call.reads_extent(second)?;
        let sorted_keys = call.reads("sorted", sorted, second.capacity)?;
        let target = call.writes("output", output, extent.capacity)?;
        if extent.is_empty() {
            return Ok(());
        }
        let order = self.order.words();
        let args = &search::Args { order, extent, second, sorted_keys, needle_keys, target };
        rec.chain(c"vkprim search", |rec| self.kernel.dispatch(rec, args, extent))
    }
}
