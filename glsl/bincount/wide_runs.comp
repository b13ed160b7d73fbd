// Adds a stretch of each bin's rows of weights, in order. Neighbouring invocations take
// neighbouring columns, so each weight is read once, where the caller has it. The first stretch has
// invocations for every bin; later ones find their runs as long_runs.comp does.
// Reads: order and keys (sorted by bin), runs, total, weights. Writes: target, or adds to it.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/halves.glsl"

layout(binding = 0) readonly buffer Order { uint order[]; };
layout(binding = 1) readonly buffer Keys { uint keys[]; };
layout(binding = 4) readonly buffer Total { uint total; };
layout(binding = 5) readonly buffer Weights { uint weights[]; };
layout(push_constant) uniform Push {
    uint weights_at, target_at, bins, zero;
    // The weights of a value, and the invocations that share them.
    uint width, team;
    // A run is cut into equal stretches: at most `stretches`, of at least `span` terms.
    uint stretch, stretches, span;
} push;
#include "ordered_add.glsl"
#include "target.glsl"

uint column;

// -0, which changes no sum, from `end` on and for an ignored value.
uvec2 load_term(uint index, uint end) {
    uint value = order[min(index, end - 1u)];
    uvec2 bits = from_high_word(SIGN);
    if (index < end && value != SIGN) {
        uint at = push.weights_at + (value * push.width + column) * NUMBER_WORDS;
        UNROLLED_FOR(word, NUMBER_WORDS) {
            bits[word] = STORED_WORD(weights, at + word);
        }
    }
    return bits;
}

#include "add_batch.glsl"

void main() {
    uint invocation = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    uint team = invocation / push.team;
    uint spacing = push.stretch * push.span;
    bool resumes = push.stretch > 0u;
    if (team >= (resumes ? ceil_div(total, spacing) : push.bins)) {
        return;
    }
    uint bin = resumes ? keys[team * spacing] : team;
    uvec2 run = runs[bin];
    uint span = max(push.span, ceil_div(run.y - run.x, push.stretches));
    uint skip = push.stretch * span;
    if (resumes && (run.y - run.x <= skip || team * spacing - run.x >= spacing)) {
        return;
    }
    // A sparse gradient leaves most of its table alone.
    if (ACCUMULATE && run.x == run.y) {
        return;
    }
    bool hardware = hardware_rounds_to_even();
    uint end = min(run.x + skip + span, run.y);
    for (column = invocation % push.team; column < push.width; column += push.team) {
        uint at = bin * push.width + column;
        uvec2 sum = ACCUMULATE || resumes ? load_bin(at) : uvec2(0u);
        for (uint first = run.x + skip; first < end; first += BATCH) {
            sum = add_batch(sum, first, end, hardware);
        }
        store_bin(at, sum);
    }
}
