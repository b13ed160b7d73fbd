// The first step of reduce-then-scan: the total of each tile but the last.
// Reads: source. Writes: totals.
#version 450
#include "common.glsl"
#include "source.glsl"

layout(binding = 2) writeonly buffer Totals { Result totals[]; };

void main() {
    uint tile = workgroup_index();
    if (tile + 1u >= ceil_div(extent_len(), TILE)) {
        return;
    }
    Result total = tile_total(tile);
    if (gl_LocalInvocationIndex == 0u) {
        totals[tile] = total;
    }
}
