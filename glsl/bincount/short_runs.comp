// Adds each short run in order, and starts the long ones. An invocation per bin.
// Reads: terms (sorted by bin), runs. Writes: target, or adds to it.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(push_constant) uniform Push { uint target_at, bins, zero; } push;
#include "ordered_add.glsl"
#include "target.glsl"

// The loads that an invocation keeps in flight.
const uint BATCH = 8u;

uvec2 add_batch(uvec2 sum, uint first, uint end, bool hardware) {
    uvec2 batch[BATCH];
    bool tame = hardware && may_start_from(sum);
    UNROLLED_FOR(i, BATCH) {
        batch[i] = load_term(first + i, end);
    }
    UNROLLED_FOR(i, BATCH) {
        tame = tame && is_tame(batch[i]);
    }
    if (tame) {
        UNROLLED_FOR(i, BATCH) {
            sum = add_numbers(sum, batch[i]);
        }
        return without_negative_zero(sum);
    }
    [[dont_unroll]] for (uint index = first; index < min(first + BATCH, end); ++index) {
        sum = add_one(sum, batch[0], hardware);
        // Shifted rather than indexed, so that the batch stays in registers.
        UNROLLED_FOR(i, BATCH - 1u) {
            batch[i] = batch[i + 1u];
        }
    }
    return sum;
}

void main() {
    uint bin = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (bin >= push.bins) {
        return;
    }
    bool hardware = hardware_rounds_to_even();
    uvec2 run = runs[bin];
    uvec2 sum = ACCUMULATE ? load_bin(bin) : uvec2(0u);
    if (run.y - run.x <= SHORT_RUN) {
        for (uint first = run.x; first < run.y; first += BATCH) {
            sum = add_batch(sum, first, run.y, hardware);
        }
    }
    store_bin(bin, sum);
}
