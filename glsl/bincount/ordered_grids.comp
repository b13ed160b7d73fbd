// Sizes an input-order sum for a device length. An invocation per grid.
// Reads: the length. Writes: grids, that of pairs and runs and then that of each stretch.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "push.glsl"
#include "../tile/extent.glsl"

layout(push_constant) uniform Push {
    Binning binning;
    Extent extent;
    uint tile, short_run, span, stretches, max_workgroups;
} push;
#include "rows.glsl"
#include "../tile/grids.glsl"

// As Stretches::workgroups in stretches.rs.
uint workgroups_of(uint stretch, uint len) {
    uint spacing = max(push.short_run, stretch * push.span);
    return len > spacing ? ceil_div(len * push.binning.rows, spacing) : 0u;
}

void main() {
    uint index = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    if (index > push.stretches) {
        return;
    }
    uint len = longest_row(extent_len());
    // Pairs runs on an empty input too, to write the total.
    uint tiles = max(ceil_div(extent_len(), push.tile), 1u);
    write_grid(index, index == 0u ? tiles : workgroups_of(index - 1u, len));
}
