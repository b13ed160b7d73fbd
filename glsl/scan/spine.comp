// The second step of reduce-then-scan: the inclusive scan of the tiles' totals. One workgroup.
// Reads: totals. Writes: prefixes.
#version 450
#include "common.glsl"

#define VKP_NAME invocations_before
#define VKP_TYPE Result
#define VKP_IDENTITY identity()
#define VKP_COMBINE combine
#include "vkprim/scan.glsl"

layout(binding = 2) readonly buffer Totals { Result totals[]; };
layout(binding = 3) writeonly buffer Prefixes { Result prefixes[]; };

// The neighbouring totals that an invocation takes from each chunk.
layout(constant_id = 3) const uint RUN = 4u;
const uint CHUNK = WORKGROUP * RUN;

Result next[RUN];

void load_next(uint first, uint count) {
    UNROLLED_FOR(i, RUN) {
        next[i] = identity();
        if (first + i < count) {
            next[i] = totals[first + i];
        }
    }
}

void main() {
    uint count = max(ceil_div(extent_len(), TILE), 1u) - 1u;
    Result before_chunk = identity();
    load_next(gl_LocalInvocationIndex * RUN, count);
    for (uint chunk = 0u; chunk < count; chunk += CHUNK) {
        uint first = chunk + gl_LocalInvocationIndex * RUN;
        Result sums[RUN];
        sums[0] = next[0];
        UNROLLED_FOR(i, RUN - 1u) {
            sums[i + 1u] = combine(sums[i], next[i + 1u]);
        }
        // These loads are in flight during the scan.
        load_next(first + CHUNK, count);
        Result total;
        Result before = combine(before_chunk, invocations_before(sums[RUN - 1u], total));
        UNROLLED_FOR(i, RUN) {
            if (first + i < count) {
                prefixes[first + i] = combine(before, sums[i]);
            }
        }
        before_chunk = combine(before_chunk, total);
    }
}
