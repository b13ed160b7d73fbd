// Ends a top-k of segments: writes the first K of each one's grade as a row. The rest of a shorter
// segment's row gets NO_INDEX, and no keys.
// Reads: order, source keys, offsets. Writes: target keys and indices.
#version 450
#include "vkprim/workgroup.glsl"
#include "../tile/keys.glsl"
#include "../tile/extent.glsl"
#include "../tile/turns.glsl"

layout(constant_id = 1) const uint K = 1;
// The segments of one tile.
layout(constant_id = 2) const uint SEGMENTS_EACH = 1;

const uint NO_INDEX = ~0u;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) readonly buffer Grades { uint order[]; };
layout(binding = 2) buffer TargetKeys { Key target_keys[]; };
layout(binding = 3) writeonly buffer TargetIndices { uint target_indices[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_keys_at, target_keys_at, target_indices_at;
    uint writes_keys;
} push;

void take(uint result, uint segments) {
    uvec2 bounds = part_bounds(push.extent, result / K, segments);
    uint len = max(bounds.y, bounds.x) - bounds.x, index = NO_INDEX;
    if (result % K < len) {
        // Where offsets decrease, the grade can hold garbage.
        index = min(order[bounds.x + result % K], len - 1u);
        if (push.writes_keys != 0u) {
            Key key = STORED_KEY(source_keys, push.source_keys_at + bounds.x + index);
            STORE_KEY(target_keys, push.target_keys_at + result, key);
        }
    }
    target_indices[push.target_indices_at + result] = index;
}

void main() {
    uint segments = extent_len();
    for (uint tile = workgroup_index(); tile < ceil_div(segments, SEGMENTS_EACH); tile += all_workgroups()) {
        uint first = tile * SEGMENTS_EACH * K, end = min((tile + 1u) * SEGMENTS_EACH, segments) * K;
        for (uint result = first + gl_LocalInvocationIndex; result < end; result += WORKGROUP) {
            take(result, segments);
        }
        if (!TAKES_TURNS) {
            break;
        }
    }
}
