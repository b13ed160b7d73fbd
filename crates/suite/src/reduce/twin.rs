//! The built-in reductions on the CPU.

use crate::scan::numbers::Twin;

pub fn sum<T: Twin>(input: &[T]) -> T {
    input.iter().copied().fold(T::zeroed(), T::plus)
}

pub fn min<T: Twin>(input: &[T]) -> T {
    input.iter().copied().fold(T::HIGHEST, T::lesser)
}

pub fn max<T: Twin>(input: &[T]) -> T {
    input.iter().copied().fold(T::LOWEST, T::greater)
}

pub fn min_max<T: Twin>(input: &[T]) -> [T; 2] {
    [min(input), max(input)]
}

pub fn argmin<T: Twin>(input: &[T]) -> u32 {
    first_index(input, min(input))
}

pub fn argmax<T: Twin>(input: &[T]) -> u32 {
    first_index(input, max(input))
}

pub fn mean<T: Twin>(input: &[T]) -> f64 {
    // Dividing by a power of two is exact, and keeps the sum of large f64s finite.
    let scale = input.len().next_power_of_two() as f64;
    input.iter().map(|x| x.to_f64() / scale).sum::<f64>() / input.len() as f64 * scale
}

/// `reduce` of each channel.
pub fn channels<T: Copy, R, const N: usize>(input: &[[T; N]], reduce: fn(&[T]) -> R) -> [R; N] {
    std::array::from_fn(|channel| reduce(&input.iter().map(|x| x[channel]).collect::<Vec<_>>()))
}

fn first_index<T: Twin>(input: &[T], of: T) -> u32 {
    input.iter().position(|x| x.order(of).is_eq()).map_or(u32::MAX, |index| index as u32)
}
