//! Cases for the FFT and convolution.

mod contract;
mod convolution;
mod custom;
mod fused;
mod known;
mod stft;
mod transforms;
mod trig;

use vkprim_suite::Case;

pub fn cases() -> Vec<Case> {
    let groups = [
        transforms::cases(),
        trig::cases(),
        stft::cases(),
        known::cases(),
        convolution::cases(),
        contract::cases(),
        fused::cases(),
        custom::cases(),
    ];
    let named = |case: Case| Case { name: format!("fft/{}", case.name), ..case };
    groups.into_iter().flatten().map(named).collect()
}
