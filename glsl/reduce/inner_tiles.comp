// The first level of a segmented reduction: the tiles that lie wholly within one segment.
// The length is the number of segments.
// Reads: source, offsets. Writes: partials, of those tiles only.
#version 450
#include "common.glsl"

layout(binding = 3) readonly buffer Offsets { uint offsets[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at, offsets_at, source_len;
    uint params[16];
} push;
#include "vkprim/given_len.glsl"
#include "source.glsl"
#include "store_partials.glsl"

shared bool is_inner;

bool within_one_segment(uint begin, uint end) {
    uint segments = given_len();
    // Finds the first offset past `begin`.
    uint low = 0u, high = segments + 1u;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (offsets[push.offsets_at + middle] <= begin) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low > 0u && low <= segments && offsets[push.offsets_at + low] >= end;
}

void main() {
    uint tile = workgroup_index();
    if (tile >= push.source_len / TILE) {
        return;
    }
    if (gl_LocalInvocationIndex == 0u) {
        is_inner = within_one_segment(tile * TILE, (tile + 1u) * TILE);
    }
    barrier();
    if (is_inner) {
        clear_sums();
        fold_elements(tile * TILE, (tile + 1u) * TILE, gl_LocalInvocationIndex, WORKGROUP);
        store_partials(tile);
    }
}
