//! The formats that kernels write, as numbers on the CPU.

use anyhow::{Result, ensure};
use vkprim::{Gpu, Image, TexelFormat};

use super::twin::Fold;

#[derive(Clone, Copy, Debug)]
enum Channel {
    F32,
    /// Five bits of exponent above so many of mantissa, and a sign above those if there is room.
    SmallFloat(u32),
    Unorm,
}

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub format: TexelFormat<f32>,
    /// Each channel and its bits, from the lowest.
    channels: &'static [(Channel, u32)],
    /// How far a texel may be off, besides by its own rounding.
    slack: f32,
}

const F32: (Channel, u32) = (Channel::F32, 32);
const F16: (Channel, u32) = (Channel::SmallFloat(10), 16);
const F11: (Channel, u32) = (Channel::SmallFloat(6), 11);
const U8: (Channel, u32) = (Channel::Unorm, 8);

const fn format(format: TexelFormat<f32>, channels: &'static [(Channel, u32)]) -> Format {
    Format { format, channels, slack: 0.0 }
}

pub const R32F: Format = format(TexelFormat::R32_FLOAT, &[F32]);
pub const RGBA16F: Format = format(TexelFormat::RGBA16_FLOAT, &[F16; 4]);
pub const RGBA32F: Format = format(TexelFormat::RGBA32_FLOAT, &[F32; 4]);
pub const RGBA8: Format = format(TexelFormat::RGBA8_UNORM, &[U8; 4]);
/// Those that a device need not have.
pub const OPTIONAL: [Format; 6] = [
    format(TexelFormat::RG32_FLOAT, &[F32; 2]),
    format(TexelFormat::R16_FLOAT, &[F16]),
    format(TexelFormat::RG16_FLOAT, &[F16; 2]),
    format(TexelFormat::R8_UNORM, &[U8]),
    format(TexelFormat::R16_UNORM, &[(Channel::Unorm, 16)]),
    format(TexelFormat::B10G11R11_UFLOAT, &[F11, F11, (Channel::SmallFloat(5), 10)]),
];

/// A finite float with five bits of exponent.
pub fn small_float(bits: u32, mantissa_bits: u32) -> f32 {
    let (exponent, mantissa) = (bits >> mantissa_bits & 31, bits % (1 << mantissa_bits));
    let whole = mantissa + (u32::from(exponent > 0) << mantissa_bits);
    let scale = f32::from_bits((127 - 15 + exponent.max(1) - mantissa_bits) << 23);
    if bits >> (mantissa_bits + 5) == 0 { whole as f32 * scale } else { -(whole as f32) * scale }
}

impl Format {
    pub fn channels(&self) -> usize {
        self.channels.len()
    }

    /// For texels that a sampler's filter made, whose weights may have as few as four bits.
    pub fn filtered(self) -> Self {
        Self { slack: 1.0 / 16.0, ..self }
    }

    /// Every finite value that a channel of at most 16 bits has and that is not negative, rising.
    pub fn values(&self, channel: usize) -> Vec<f32> {
        match self.channels[channel] {
            (Channel::SmallFloat(bits), _) => {
                (0..31 << bits).map(|x| small_float(x, bits)).collect()
            }
            (Channel::Unorm, width) => {
                let most = (1u32 << width) - 1;
                (0..=most).map(|code| code as f32 / most as f32).collect()
            }
            (Channel::F32, _) => Vec::new(),
        }
    }

    /// One channel of tightly packed texels.
    pub fn decode(&self, bytes: &[u8], channel: usize) -> Vec<f32> {
        let bits_before = |end: usize| self.channels[..end].iter().map(|c| c.1).sum::<u32>();
        let ((kind, width), shift) = (self.channels[channel], bits_before(channel));
        let most = u32::MAX >> (32 - width);
        let decode = |texel: &[u8]| {
            let from = texel[shift as usize / 8..].iter().take(4).rev();
            let bits =
                from.fold(0, |bits, &byte| bits << 8 | u32::from(byte)) >> (shift % 8) & most;
            match kind {
                Channel::F32 => f32::from_bits(bits),
                // The last exponent, which `small_float` takes for any other.
                Channel::SmallFloat(mantissa_bits) if bits >> mantissa_bits & 31 == 31 => {
                    small_float(bits, mantissa_bits) * f32::INFINITY
                }
                Channel::SmallFloat(mantissa_bits) => small_float(bits, mantissa_bits),
                Channel::Unorm => bits as f32 / most as f32,
            }
        };
        bytes.chunks(bits_before(self.channels()) as usize / 8).map(decode).collect()
    }

    /// Fails unless the mip levels of `image` hold each channel's `expected` levels, of texels
    /// that are at most 1 in size. Extremes must never be rounded inward, and in f32 be equal.
    pub fn check(
        &self,
        gpu: &Gpu,
        image: &Image<f32>,
        mips: std::ops::Range<usize>,
        fold: Fold,
        expected: &[&[Vec<f32>]],
    ) -> Result<()> {
        /// A few roundings at each level, mostly of numbers that cancel.
        const OF_A_MEAN: f32 = 5e-7;
        for (index, mip) in mips.enumerate() {
            let bytes = gpu.read_level::<u8>(image, mip as u32)?;
            for (channel, expected) in expected.iter().enumerate() {
                let (got, expected) = (self.decode(&bytes, channel), &expected[index]);
                ensure!(got.len() == expected.len(), "mip {mip} has {} texels", got.len());
                // A driver may round a mean either way as it stores.
                let (kind, width) = self.channels[channel];
                let step = |value: f32| match kind {
                    Channel::F32 => 0.0,
                    Channel::SmallFloat(bits) => (value.abs() / (1 << bits) as f32).max(6.2e-5),
                    Channel::Unorm => 1.0 / ((1 << width) - 1) as f32,
                };
                let slack = self.slack + if fold == Fold::Mean { OF_A_MEAN } else { 0.0 };
                let is_close = |got: f32, wanted: f32| {
                    let is_outward = match fold {
                        Fold::Min => got <= wanted,
                        Fold::Max => got >= wanted,
                        Fold::Mean => true,
                    };
                    got == wanted || (is_outward && (got - wanted).abs() <= step(wanted) + slack)
                };
                let wrong = (0..got.len()).find(|&at| !is_close(got[at], expected[at]));
                if let Some(at) = wrong {
                    anyhow::bail!(
                        "mip {mip}, channel {channel}: texel {at} is {}, not {}",
                        got[at],
                        expected[at]
                    );
                }
            }
        }
        Ok(())
    }
}
