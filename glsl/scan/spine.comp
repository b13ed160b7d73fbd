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

// The neighbouring totals that an invocation takes from each chunk. As in builder.rs.
const uint RUN = 4u;
const uint CHUNK = WORKGROUP * RUN;

void load_run(uint first, uint count, out Result run[RUN]) {
    UNROLLED_FOR(i, RUN) {
        run[i] = identity();
        if (first + i < count) {
            run[i] = totals[first + i];
        }
    }
}

void main() {
    uint count = max(ceil_div(given_len(), TILE), 1u) - 1u;
    Result before_chunk = identity();
    Result next[RUN];
    load_run(gl_LocalInvocationIndex * RUN, count, next);
    for (uint chunk = 0u; chunk < count; chunk += CHUNK) {
        uint first = chunk + gl_LocalInvocationIndex * RUN;
        Result sums[RUN] = next;
        // These loads are in flight during the scan.
        load_run(first + CHUNK, count, next);
        UNROLLED_FOR(i, RUN - 1u) {
            sums[i + 1u] = combine(sums[i], sums[i + 1u]);
        }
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
