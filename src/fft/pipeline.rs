//! From a planned pass to the kernel's constants and arguments.
//!
//! The casts to 32 bits lose nothing that is used: each array fits one binding, so a stride that
//! does not fit belongs to an index that is always 0.

use super::custom::Given;
use super::ends::Ends;
use super::kernels::constants::shape;
use super::kernels::fft_pass::{self, Args, Spec, Variant};
use super::plan::{
    AXES, End, Format, Held, MAX_RANK, Pass, Side, Stage, is_large_prime, other_axes,
};
use crate::device::{Bytes, Device, Result};
use crate::record::Kernel;
use crate::tile::CustomKernels;

/// What one dispatch of a pass works on.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a> {
    pub source: Bytes,
    pub target: Bytes,
    pub roots: Bytes,
    pub spectrum: Option<Bytes>,
    pub chirp: Option<Bytes>,
    pub far: Bytes,
    pub window: Option<Bytes>,
    pub given: &'a Given,
    pub items: u32,
    pub count: Option<Bytes>,
}

pub(super) fn kernels(device: &Device, passes: &[Pass], ends: &Ends) -> Result<Vec<Kernel<Args>>> {
    passes.iter().map(|pass| kernel(device, pass, ends)).collect()
}

fn kernel(device: &Device, pass: &Pass, ends: &Ends) -> Result<Kernel<Args>> {
    let variant = variant(pass, ends.real_bytes);
    let mut shader = fft_pass::shader(device, variant, constants(pass, ends))?;
    if pass.has_operator() {
        let form = match (variant.round_trip, variant.trig || variant.blocks) {
            (false, false) => "fft_one_way",
            (true, false) => "fft_round_trip",
            (false, true) => "fft_one_way_extended",
            (true, true) => "fft_round_trip_extended",
        };
        shader = CustomKernels::replace_by(ends.operator(), device, form, shader)?;
        if let Some(format) = ends.image_format {
            shader = shader.image_format(format.storage()?.in_shader);
        }
    }
    for (name, side) in [("source", pass.source), ("target", pass.target)] {
        // A side without an array binds a placeholder.
        if let bytes @ 1.. = side.fused.held.element_bytes(1, ends.real_bytes) {
            shader = shader.counting(name, bytes as u32);
        }
    }
    Kernel::build(device, shader.in_place())
}

/// The smallest module that can do `pass`, of those that `kernels/fft.rs` lists.
fn variant(pass: &Pass, real_bytes: u64) -> Variant {
    // The values of GENERALITY in `shape.glsl`.
    const BINARY_RADICES: u32 = 0;
    const ANY_RADIX: u32 = 1;
    const ANY_FORMAT: u32 = 2;
    const EVERYTHING: u32 = 3;

    let Pass { tile, source, target, .. } = pass;
    let (double, round_trip) = (real_bytes == 8, pass.spectrum.is_some());
    let is_fused = source.fused != End::default() || target.fused != End::default();
    let is_complex = source.format == Format::Complex && target.format == Format::Complex;
    let is_binary = tile.stages.iter().all(|stage| matches!(stage.radix, 1 | 2 | 4 | 8 | 16));
    let has_large_prime = tile.stages.iter().any(|stage| is_large_prime(stage.radix));
    let needs_largest = double || round_trip || pass.has_operator();
    let [_, _, has_fourth_axis, has_parts] = pass.others.map(|digit| digit.count > 1);
    let (trig, blocks) = (pass.trig().is_some() || has_parts, pass.overlap.is_some());
    // The way back of a round trip has no more stages than the way there, and the same radices.
    let (stages, generality) = match tile.stages.len() as u32 {
        _ if pass.far().is_some() => (5, EVERYTHING),
        ..=3 if (trig || blocks) && !(is_fused || has_large_prime) => (3, ANY_FORMAT),
        _ if trig || blocks => (5, EVERYTHING),
        ..=3 if (is_fused || has_large_prime) && !needs_largest => (3, EVERYTHING),
        _ if is_fused || has_large_prime => (5, EVERYTHING),
        4.. => (5, ANY_FORMAT),
        _ if double || !is_complex || tile.delivery.is_some() || has_fourth_axis => (3, ANY_FORMAT),
        stages => (stages.max(2), if is_binary { BINARY_RADICES } else { ANY_RADIX }),
    };
    // No round trip crosses a seam.
    let seamed = (stages, generality) == (5, EVERYTHING) && !round_trip;
    Variant { double, round_trip, seamed, trig, blocks, stages, generality }
}

/// A real number as `real_from_words` reads it.
pub(super) fn words(value: f64, real_bytes: u64) -> [u32; 2] {
    match real_bytes {
        8 => [value.to_bits() as u32, (value.to_bits() >> 32) as u32],
        _ => [(value as f32).to_bits(), 0],
    }
}

pub(super) fn args(pass: &Pass, operands: &Operands, real_bytes: u64) -> Args {
    // Two reals are one complex number if every pair of the pass starts on an even index.
    let paired = |side: &Side, slice: Bytes| {
        let others =
            other_axes(pass.axis).into_iter().zip(pass.others).filter(|(_, digit)| digit.count > 1);
        let mut starts = others.map(|(axis, _)| side.view.strides[axis]).chain([side.first]);
        side.format == Format::Pairs
            && !side.fused.held.is_operator()
            && side.view.strides[pass.axis] == 1
            && starts.all(|start| start.is_multiple_of(2))
            && (operands.items == 1 || side.view.distance.is_multiple_of(2))
            && slice.offset.is_multiple_of(side.fused.held.element_bytes(2, real_bytes))
    };
    let flag = |bit: u32, is_set: bool| if is_set { bit } else { 0 };
    let Given { params, texture, extra, image } = *operands.given;
    let (extra, extra_bytes) = extra.unwrap_or_default();
    Args {
        source: operands.source,
        target: operands.target,
        tables: operands.roots,
        // A binding that is not read still needs a buffer.
        spectrum: operands.spectrum.unwrap_or(operands.roots),
        chirps: operands.chirp.unwrap_or(operands.roots),
        far: operands.far,
        window: operands.window.unwrap_or(operands.roots),
        count: operands.count.unwrap_or(operands.roots),
        items: operands.items,
        flags: flag(shape::COUNTED, operands.count.is_some())
            | flag(shape::SOURCE_PAIRED, paired(&pass.source, operands.source))
            | flag(shape::TARGET_PAIRED, paired(&pass.target, operands.target)),
        extra,
        last_extra: extra.len().checked_div(extra_bytes).unwrap_or(0).saturating_sub(1) as u32,
        texels: texture.map(|texture| texture.view).unwrap_or_default(),
        origin: texture.map_or([0; 2], |texture| texture.origin),
        size: texture.map_or([0; 2], |texture| texture.size),
        image: image.map(|image| image.view()).unwrap_or_default(),
        params: params.pushed(),
    }
}

/// As `unpack_stage` reads it.
fn packed(stage: Option<&Stage>) -> u32 {
    stage.map_or(0, |stage| {
        let pads = stage.block_pad << 8 | stage.line_pad << 16;
        (stage.radix | pads | u64::from(stage.across) << 24 | stage.rows() << 25) as u32
    })
}

fn constants(pass: &Pass, ends: &Ends) -> Spec {
    let Pass { tile, source, target, axis, .. } = pass;
    let [a, b, c, part] = other_axes(*axis);
    let stride = |side: &Side, axis: usize| side.view.strides[axis] as u32;
    let spectrum = pass.spectrum.map_or([0; AXES], |view| view.strides.map(|stride| stride as u32));
    let [a_digit, b_digit, c_digit, part_digit] = pass.others;
    let [low_digit, high_digit] = pass.factors;
    let trig = pass.trig();
    let slots = |used: bool| if used { tile.slots.max(1) as u32 } else { 1 };
    let loads = |stage: Option<&Stage>| {
        let keeps = |stage| if tile.keeps_twiddles(stage) { shape::KEEPS_TWIDDLES } else { 0 };
        stage.map_or(0, |stage| stage.loaded_powers(tile.twiddle_step) | keeps(stage))
    };
    let [scale_low, scale_high] = words(target.scale, ends.real_bytes);
    let window = source.fused.window.or(target.fused.window).unwrap_or_default();
    let held = |side: &Side| match side.fused.held {
        Held::AsTheyAre => shape::AS_THEY_ARE,
        Held::AsHalves => shape::AS_HALVES,
        Held::ByOperator { .. } => shape::BY_OPERATOR,
    };
    Spec {
        invocations: tile.invocations as u32,
        length: tile.len as u32,
        lines: tile.lines as u32,
        held: tile.held() as u32,
        split: tile.split,
        saves_registers: tile.saves_registers,
        whole_slots: slots(!tile.split),
        split_slots: slots(tile.split),
        stage_0: packed(tile.stages.first()),
        stage_1: packed(tile.stages.get(1)),
        stage_2: packed(tile.stages.get(2)),
        stage_3: packed(tile.stages.get(3)),
        stage_4: packed(tile.stages.get(4)),
        back_1: packed(tile.back.get(1)),
        back_2: packed(tile.back.get(2)),
        back_3: packed(tile.back.get(3)),
        back_4: packed(tile.back.get(4)),
        stage_1_loads: loads(tile.stages.get(1)),
        stage_2_loads: loads(tile.stages.get(2)),
        stage_3_loads: loads(tile.stages.get(3)),
        stage_4_loads: loads(tile.stages.get(4)),
        back_1_loads: loads(tile.back.get(1)),
        back_2_loads: loads(tile.back.get(2)),
        back_3_loads: loads(tile.back.get(3)),
        back_4_loads: loads(tile.back.get(4)),
        delivery: packed(tile.delivery.as_ref()),
        fetched: tile.stages.first().map_or(1, |stage| stage.butterflies as u32),
        delivered: tile.delivery.map_or(1, |stage| stage.butterflies as u32),
        item_lines: pass.item_lines() as u32,
        batch_first: pass.batch_first,
        a_period: a_digit.period as u32,
        a_count: a_digit.count as u32,
        b_period: b_digit.period as u32,
        b_count: b_digit.count as u32,
        c_period: c_digit.period as u32,
        c_count: c_digit.count as u32,
        part_period: part_digit.period as u32,
        part_count: part_digit.count as u32,
        low_period: low_digit.period as u32,
        low_count: low_digit.count as u32,
        high_period: high_digit.period as u32,
        high_count: high_digit.count as u32,
        source_format: source.format as u32,
        source_stride: stride(source, *axis),
        source_a: stride(source, a),
        source_b: stride(source, b),
        source_c: stride(source, c),
        source_part: stride(source, part),
        source_distance: source.view.distance as u32,
        source_step: source.steps[0] as u32,
        source_low: source.steps[1] as u32,
        source_high: source.steps[2] as u32,
        source_end: source.end as u32,
        source_chirp: source.chirp,
        source_twiddled: source.twiddled,
        source_conjugated: source.conjugated,
        target_format: target.format as u32,
        target_stride: stride(target, *axis),
        target_a: stride(target, a),
        target_b: stride(target, b),
        target_c: stride(target, c),
        target_part: stride(target, part),
        target_distance: target.view.distance as u32,
        target_step: target.steps[0] as u32,
        target_low: target.steps[1] as u32,
        target_high: target.steps[2] as u32,
        target_first: target.first as u32,
        target_end: target.end as u32,
        target_chirp: target.chirp,
        target_twiddled: target.twiddled,
        target_conjugated: target.conjugated,
        target_scaled: target.scale != 1.0,
        spectrum_stride: spectrum[*axis],
        spectrum_a: spectrum[a],
        spectrum_b: spectrum[b],
        spectrum_c: spectrum[c],
        real_length: pass.real_len as u32,
        real_rows: pass.real_rows as u32,
        source_seam: source.seam.unwrap_or(0) as u32,
        target_seam: target.seam.unwrap_or(0) as u32,
        stage_twiddles: pass.tables.stage_twiddles as u32,
        pass_twiddles: pass.tables.pass_twiddles as u32,
        real_twiddles: pass.tables.real_twiddles as u32,
        scale_low,
        scale_high,
        storage: ends.storage as u32,
        source_held: held(source),
        target_held: held(target),
        axis: (axis - (AXES - MAX_RANK)) as u32,
        source_depth: source.fused.depth as u32,
        target_depth: target.fused.depth as u32,
        source_windowed: source.fused.window.is_some(),
        target_windowed: target.fused.window.is_some(),
        window_stride: window[*axis] as u32,
        window_a: window[a] as u32,
        window_b: window[b] as u32,
        window_c: window[c] as u32,
        source_trig: source.trig.is_some(),
        target_trig: target.trig.is_some(),
        trig_type: trig.map_or(0, |trig| trig.number),
        sine: trig.is_some_and(|trig| trig.sine),
        orthogonal: trig.is_some_and(|trig| trig.orthogonal),
        trig_length: trig.map_or(1, |trig| trig.len as u32),
        trig_twiddles: pass.tables.trig_twiddles as u32,
        couple_fetch: packed(tile.trig.couple_fetch.as_ref()),
        couple_delivery: packed(tile.trig.couple_delivery.as_ref()),
        real_delivery: packed(tile.trig.real_delivery.as_ref()),
        in_blocks: pass.overlap.is_some(),
        overlap: pass.overlap.unwrap_or(0) as u32,
    }
}
