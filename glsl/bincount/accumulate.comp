// One pass over a buffer of values. STEP picks what is accumulated in each bin: 0 counts,
// 1 integer weights, 2 exponents, 3 fixed-point weights.
// Reads: values, weights; exponents in step 3. Adds to: sums; high_sums in step 3, else ignored.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "fixed_point.glsl"

#define WEIGHTED STEP
// The other pass has counted them, and this one may need every byte of shared memory.
#define COUNTS_IGNORED (STEP != 3)

layout(binding = 2) buffer Sums { uint sums[]; };
layout(binding = 3) buffer HighSums { uint high_sums[]; };
layout(binding = 4) buffer Ignored { uint ignored[]; };
layout(binding = 6) readonly buffer Exponents { uint exponents[]; };
layout(push_constant) uniform Push {
    vec3 range;
    uint bins;
    uint device_len_at, len, len_on_device;
    uint values_at, weights_at, sums_at, ignored_at;
    uint rows, row_len, row_stride, groups, least_each, most_each;
} push;
#include "vkprim/given_len.glsl"
#include "rows.glsl"
#include "bins.glsl"
#include "sharing.glsl"
#include "source.glsl"
#if STEP == 3
#include "step_fixed.glsl"
#elif STEP == 2
#include "step_exponent.glsl"
#else
#include "step_integer.glsl"
#endif
#include "histogram.glsl"

void main() {
    Share share = own_share(given_terms(), TILE);
    if (share.row < push.rows && share.first_tile < share.end_tile) {
        accumulate(share.row, share.row * push.bins, share.first_tile, share.end_tile, share.len);
    }
}
