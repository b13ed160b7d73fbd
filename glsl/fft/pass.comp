// One trip through memory: each workgroup loads a tile of lines, transforms them and stores them.
// Every transform is forward; an inverse one conjugates on the way in and out. With ROUND_TRIP the
// lines are multiplied by a spectrum and transformed again before they are stored.
// Cosine and sine transforms, and the blocks of overlap-save, differ only in the load and the store.
// Reads: source, tables, spectrum, chirps, count, window. Writes: target, which may be the source.
// A user's operator may also read texels and extra, and write image.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

#include "vkprim/complex.glsl"
#include "vkprim/grid.glsl"
#include "../tile/halves.glsl"
#include "shape.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#endif
#ifndef Extra
#define Extra uint
#endif

layout(binding = 0) readonly buffer Source { real source[]; };
layout(binding = 0) readonly buffer SourcePoints { complex source_points[]; };
layout(binding = 1) writeonly buffer Target { real target[]; };
layout(binding = 1) writeonly buffer TargetPoints { complex target_points[]; };
layout(binding = 2) readonly buffer Tables { complex tables[]; };
layout(binding = 3) readonly buffer Spectrum { complex spectrum[]; };
layout(binding = 4) readonly buffer Chirps { complex chirps[]; };
layout(binding = 5) readonly buffer Count { uint count[]; };
// A variant has bound only those that it uses, which are never more than eight buffers.
layout(binding = 6) buffer Far { complex far[]; };
layout(binding = 7) readonly buffer Window { real window[]; };
layout(binding = 8) readonly buffer Extras { Extra extra[]; };
layout(binding = 9) uniform texture2D texels;
// Its format is replaced when the pipeline is built.
layout(binding = 10, rgba32f) writeonly uniform image2D image;

// These take all 128 bytes that every device has.
layout(push_constant) uniform Push {
    uint source_at;
    uint target_at;
    uint tables_at;
    uint spectrum_at;
    uint chirps_at;
    uint count_at;
    uint far_at;
    uint window_at;
    uint extra_at;
    // The items of the batch, and the bits that `shape.glsl` names.
    uint items;
    uint flags;
    // For an operator: the last index of `extra`, the region of `texels`, and its parameters.
    uint last_extra;
    uvec2 origin, size;
    uint params[16];
} push;

bool is_set(uint flag) {
    return (push.flags & flag) != 0u;
}

#include "stage.glsl"
#include "line.glsl"
#include "custom.glsl"
#include "elements.glsl"
#include "seam.glsl"
#include "load.glsl"
#include "store.glsl"
#if TRIG
#include "trig.glsl"
#include "trig_load.glsl"
#include "trig_store.glsl"
#include "trig_couples.glsl"
#endif
#if BLOCKS
#include "blocks.glsl"
#endif

// Gives the first stage its points. `first` says that no exchange has run yet.
void fetch(Stage stage, inout bool first) {
#if TRIG && !ROUND_TRIP
    if (COUPLE_FETCH != 0u) {
        fetch_couples(stage);
        first = false;
    } else
#endif
#if TRIG
    if (SOURCE_TRIG) load_trig_points(stage); else
#endif
#if BLOCKS
    if (in_blocks()) load_blocks(stage); else
#endif
    load(stage);
}

// Where a point of a line lies along the spectrum's axis.
uint spectrum_position(Line line, uint point) {
#if BLOCKS
    return in_blocks() ? point : source_position(line, point);
#else
    return source_position(line, point);
#endif
}

// Multiplies by the spectrum and starts the way back. The last stage's results are just the points
// that a first stage of the same radix takes, so the turn needs no exchange.
void turn(inout Stage stage) {
    [[unroll]] for (uint round = 0u; round < rounds(stage); round++) {
        Task task = task_of(stage, round);
        Line line = locate(task);
        uint base = push.spectrum_at + line.a * SPECTRUM_A + line.b * SPECTRUM_B + line.c * SPECTRUM_C
                  + spectrum_position(line, task.butterfly) * SPECTRUM_STRIDE;
        [[unroll]] for (uint r = 0u; r < stage.radix; r++) {
            uint at = round * stage.radix + r;
            held[at] = conjugate(times(held[at], spectrum[base + r * stage.butterflies * SPECTRUM_STRIDE]));
        }
    }
    stage.twiddles = twiddles_after(stage);
    stage.done = 1u;
    transform(stage);
}

void deliver(Stage stage, bool first) {
    bool is_tangled = target_format() == FORMAT_TANGLED;
#if ANY_FORMAT
    if (DELIVERY != 0u) {
        Stage delivery = unpack_stage(DELIVERY, LENGTH, 0u);
        delivery.butterflies = DELIVERED;
        exchange(stage, delivery, first, is_tangled);
        stage = delivery;
    }
#endif
#if TRIG
    if (COUPLE_DELIVERY != 0u) store_couples(stage, first); else
    if (TARGET_TRIG) store_trig_points(stage, first); else
#endif
#if BLOCKS
    if (in_blocks()) store_blocks(stage); else
#endif
    if (is_tangled) {
        store_untangled(stage);
    } else {
        store(stage);
    }
}

void main() {
    items = is_set(COUNTED) ? min(count[push.count_at], push.items) : push.items;
    total_lines = items * ITEM_LINES;
    first_line = workgroup_index() * LINES;
    if (first_line >= total_lines) return;

    stage_invocation = gl_LocalInvocationID.x;
    if (SAVES_REGISTERS && stage_invocation == 0u) hidden_zero = 0u;

    bool first = true;
    Stage stage = unpack_stage(STAGE_0, 1u, push.tables_at + STAGE_TWIDDLES);
    if (stage.radix == 1u) stage.butterflies = FETCHED;
    fetch(stage, first);
    transform(stage);
    advance(stage, STAGE_1, STAGE_1_LOADS, first);
    if (STAGES > 2) advance(stage, STAGE_2, STAGE_2_LOADS, first);
    if (STAGES > 3) advance(stage, STAGE_3, STAGE_3_LOADS, first);
    if (STAGES > 4) advance(stage, STAGE_4, STAGE_4_LOADS, first);
#if ROUND_TRIP
    turn(stage);
    advance(stage, BACK_1, BACK_1_LOADS, first);
    if (STAGES > 2) advance(stage, BACK_2, BACK_2_LOADS, first);
    if (STAGES > 3) advance(stage, BACK_3, BACK_3_LOADS, first);
    if (STAGES > 4) advance(stage, BACK_4, BACK_4_LOADS, first);
#endif
    deliver(stage, first);
}
