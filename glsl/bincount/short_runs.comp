// Adds each short run in order, and starts the long ones. An invocation per bin.
// Reads: terms (sorted by bin), runs. Writes: target, or adds to it.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"

layout(push_constant) uniform Push { uint target_at, bins, zero; } push;
#include "ordered_add.glsl"
#include "terms.glsl"
#include "target.glsl"
#include "add_batch.glsl"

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
