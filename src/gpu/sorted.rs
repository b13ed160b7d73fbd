//! Refuses keys that should be sorted and are not.

use bytemuck::Pod;

use crate::device::{Error, Result};
use crate::tile::Order;
use crate::types::Kind;

/// For keys in a built-in `order` with no key range, whose bits have been checked. `name` is what
/// the error calls them.
pub(crate) fn check_sorted<K: Pod>(
    name: impl std::fmt::Display,
    keys: &[K],
    order: &Order,
) -> Result<()> {
    let is_reversed = |pair: &[K]| rank(pair[0], order) > rank(pair[1], order);
    match keys.windows(2).position(is_reversed) {
        Some(at) => Err(Error::InvalidArgument(format!(
            "{name} are not sorted: the one at index {} belongs before the one at index {at}",
            at + 1
        ))),
        None => Ok(()),
    }
}

/// The compared bits of a number that rises from the first key of `order` to the last.
fn rank<K: Pod>(key: K, order: &Order) -> u64 {
    let bytes = bytemuck::bytes_of(&key);
    let bits = match size_of::<K>() {
        2 => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
        4 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
        _ => bytemuck::pod_read_unaligned::<u64>(bytes),
    };
    let width = 8 * size_of::<K>() as u32;
    let sign = 1 << (width - 1);
    let (is_numpy, magnitude) = (order.numpy && order.kind == Kind::Float, bits & !sign);
    let infinity = (u64::from(order.infinity_bits) << 32) >> (64 - width);
    let ascending = match order.kind {
        Kind::Unsigned => bits,
        Kind::Float if is_numpy && magnitude == 0 => sign,
        Kind::Float if bits >= sign => !bits,
        Kind::Signed | Kind::Float => bits ^ sign,
    };
    let encoded = match order.descending {
        _ if is_numpy && magnitude > infinity => u64::MAX,
        true => !ascending,
        false => ascending,
    };
    let below = |bit| 1u64.checked_shl(bit).map_or(u64::MAX, |value| value - 1);
    encoded & below(order.bits.end) & !below(order.bits.start)
}
