// The first level of a segmented reduction: the tiles that lie wholly within one segment.
// Each has the partials of the input's tile in which it starts.
// Reads: plan, source, offsets. Writes: partials, of those tiles only.
#version 450
#include "common.glsl"
#include "plan.glsl"
#include "../tile/extent.glsl"

layout(push_constant) uniform Push {
    Extent extent;
    uint source_at;
    uint params[16];
} push;
#include "read_plan.glsl"
#include "source.glsl"
#include "store_partials.glsl"

// Each probe waits for memory, so the first few interpolate.
const uint GUESSES = 4u;

const uint NO_TILE = ~0u;

shared uint inner_begin;

// The segment that holds all elements from `begin` to `end`. It is empty if there is none, and may
// be if that segment is shorter than a tile. The search narrows a pair of offsets round them.
uvec2 segment_around(uint begin, uint end) {
    if (push.extent.has_offsets == 0u) {
        uvec2 row = row_around(push.extent, begin, plan.end);
        return row.y >= end ? row : uvec2(0u);
    }
    uint low = 0u, high = plan.segments;
    uint before = plan.begin, after = plan.end;
    for (uint probe = 0u; high - low > 1u; ++probe) {
        if (after - before < TILE) {
            return uvec2(0u);
        }
        // Among short segments, an offset within a tile ends the search. Round one element it takes
        // a near offset on either side, so the guesses take turns.
        uint aim = begin + (end - begin) / 2u;
        if (GROUPING_SHOWS) {
            aim = probe % 2u == 0u ? max(aim - TILE / 4u, before) : aim + TILE / 4u;
        }
        float part = probe < GUESSES ? float(aim - before) / float(after - before) : 0.5;
        uint middle = low + clamp(uint(part * float(high - low)), 1u, high - low - 1u);
        uint offset = offset_of(push.extent, middle);
        if (offset <= begin) {
            low = middle;
            before = offset;
        } else if (offset >= end) {
            high = middle;
            after = min(offset, plan.end);
        } else {
            return uvec2(0u);
        }
    }
    return uvec2(before, after);
}

// The first element of the inner tile that starts within the input's `tile`, or NO_TILE.
uint find_inner_tile(uint tile) {
    uint last = (tile + 1u) * TILE - 1u;
    if (!GROUPING_SHOWS) {
        return segment_around(tile * TILE, last + 1u).y != 0u ? tile * TILE : NO_TILE;
    }
    // Wherever in this tile it starts, it reaches the last element.
    uvec2 segment = segment_around(last, last + 1u);
    uint begin = last - (last - segment.x) % TILE;
    return begin + TILE <= segment.y ? begin : NO_TILE;
}

void main() {
    // Batches play no part here.
    read_plan(1u);
    uint tile = plan.first_tile + workgroup_index();
    if (tile >= plan.end / TILE) {
        return;
    }
    if (gl_LocalInvocationIndex == 0u) {
        inner_begin = find_inner_tile(tile);
    }
    barrier();
    uint begin = inner_begin;
    if (begin != NO_TILE) {
        clear_sums();
        fold_tile(begin, begin + TILE);
        store_partials(tile);
    }
}
