// Grids of any number of workgroups, folded into y and z past the device's limit.
#ifndef VKP_GRID_GLSL
#define VKP_GRID_GLSL

#include "dispatch.glsl"

// A folded grid can have more workgroups than were asked for. Those must do nothing.
uint workgroup_index() {
    return vkp_workgroup_index();
}

// Does not overflow for any `a`.
uint ceil_div(uint a, uint b) {
    return a / b + uint(a % b != 0u);
}

// Indirect arguments for `workgroups`, with at most `limit` each way. As `fold` in grid.rs.
uvec3 fold_grid(uint workgroups, uint limit) {
    uint rows = max(ceil_div(workgroups, limit), 1u);
    uint z = ceil_div(rows, limit);
    uint y = ceil_div(rows, z);
    return uvec3(ceil_div(workgroups, y * z), y, z);
}

#endif
