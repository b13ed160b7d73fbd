// Gives each key's run number to the place that the key had before it was sorted.
// Reads: order, numbers. Writes: places.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"

layout(constant_id = 1) const uint ROWS = 4;

layout(binding = 0) readonly buffer Order { uint order[]; };
layout(binding = 1) readonly buffer Numbers { uint numbers[]; };
layout(binding = 2) writeonly buffer Places { uint places[]; };
layout(push_constant) uniform Push { Extent extent; uint places_at; } push;

void main() {
    uint len = extent_len();
    uint first = workgroup_index() * ROWS * WORKGROUP + gl_LocalInvocationIndex;
    if (first >= len) {
        return;
    }
    // Every row is loaded before any is stored, so that the loads overlap.
    uvec2 moves[ROWS];
    UNROLLED_FOR(row, ROWS) {
        uint index = first + row * WORKGROUP;
        moves[row] = index < len ? uvec2(order[index], numbers[index]) : uvec2(len);
    }
    UNROLLED_FOR(row, ROWS) {
        if (moves[row].x < len) {
            places[push.places_at + moves[row].x] = moves[row].y;
        }
    }
}
