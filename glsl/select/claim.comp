// Finds, for each element of a scatter's target, the last index that names it. A first dispatch
// resets the claims on the elements that are named, so the work does not grow with the target.
// Reads: order. Reads and writes: claims.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

// The indices of a workgroup.
layout(constant_id = 1) const uint TILE = 1024;

layout(binding = 3) buffer Claims { uint claims[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint order_at, target_len, named_row_len;
    uint resets;
} push;
#define NAMED_LEN push.target_len
#include "indices.glsl"

void main() {
    uint len = extent_len();
    if (workgroup_index() >= ceil_div(len, TILE)) {
        return;
    }
    uint first = workgroup_index() * TILE, end = min(first + TILE, len);
    for (uint which = first + gl_LocalInvocationIndex; which < end; which += WORKGROUP) {
        uint element = named_by(which);
        if (element >= push.target_len) {
            continue;
        }
        if (push.resets != 0u) {
            atomicExchange(claims[element], 0u);
        } else {
            atomicMax(claims[element], which);
        }
    }
}
