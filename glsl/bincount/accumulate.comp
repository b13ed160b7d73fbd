// One pass over a buffer of values. It counts, adds integer weights, finds the largest exponents,
// or adds weights in fixed point.
// Reads: values, weights; exponents in fixed point. Adds to: sums; high_sums in fixed point, else ignored.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "fixed_point.glsl"
#include "steps.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

#define WEIGHTED STEP
// The other pass has counted them, and this one may need every byte of shared memory.
#define COUNTS_IGNORED (STEP != FIXED_STEP)

layout(binding = 2) buffer Sums { uint sums[]; };
layout(binding = 3) buffer HighSums { uint high_sums[]; };
layout(binding = 4) buffer Ignored { uint ignored[]; };
layout(binding = 6) readonly buffer Exponents { uint exponents[]; };
layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
    Sharing sharing;
    uint sums_at;
} push;
#include "rows.glsl"
#include "bins.glsl"
#include "sharing.glsl"
#include "source.glsl"
#if STEP == FIXED_STEP
#include "step_fixed.glsl"
#elif STEP == EXPONENT_STEP
#include "step_exponent.glsl"
#else
#include "step_integer.glsl"
#endif
#include "histogram.glsl"

void main() {
    Share share = own_share(all_terms(), TILE);
    if (share.row < push.binning.rows && share.first_tile < share.end_tile) {
        accumulate(share.row, share.row * push.binning.bins, share.first_tile, share.end_tile, share.len);
    }
}
