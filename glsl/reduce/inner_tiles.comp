// The first level of a segmented reduction: the tiles that lie wholly within one segment.
// Reads: plan, source, offsets. Writes: partials, of those tiles only.
#version 450
#include "common.glsl"
#include "plan.glsl"

layout(binding = 3) readonly buffer Offsets { uint offsets[]; };
layout(binding = 4) readonly buffer Plan { Work plan; };
layout(push_constant) uniform Push {
    uint source_at, offsets_at, row_len;
    uint params[16];
} push;
#include "source.glsl"
#include "store_partials.glsl"

// Each probe waits for memory, so the first few interpolate.
const uint GUESSES = 4u;

shared bool is_inner;

// Looks for an offset inside the tile, between one that is before it and one that is after it.
bool within_one_segment(uint begin, uint end) {
    if (push.row_len != 0u) {
        return begin / push.row_len == (end - 1u) / push.row_len;
    }
    uint low = 0u, high = plan.segments;
    uint before = plan.begin, after = plan.end;
    for (uint probe = 0u; high - low > 1u; ++probe) {
        float part = probe < GUESSES ? float(begin + TILE / 2u - before) / float(after - before) : 0.5;
        uint middle = low + clamp(uint(part * float(high - low)), 1u, high - low - 1u);
        uint offset = offsets[push.offsets_at + middle];
        if (offset <= begin) {
            low = middle;
            before = offset;
        } else if (offset >= end) {
            high = middle;
            after = offset;
        } else {
            return false;
        }
    }
    return true;
}

void main() {
    uint tile = ceil_div(plan.begin, TILE) + workgroup_index();
    if (tile >= plan.end / TILE) {
        return;
    }
    if (gl_LocalInvocationIndex == 0u) {
        is_inner = within_one_segment(tile * TILE, (tile + 1u) * TILE);
    }
    barrier();
    if (is_inner) {
        clear_sums();
        fold_tile(tile * TILE, (tile + 1u) * TILE);
        store_partials(tile);
    }
}
