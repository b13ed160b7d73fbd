// Settles the length of an enumeration sort, and writes its grids: rows, columns, elements.
// Reads: the device length. Writes: state, grids.
#version 450
#include "vkprim/grid.glsl"
#include "square.glsl"
#include "state.glsl"

layout(local_size_x = 1) in;

layout(binding = 1) writeonly buffer State { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Grids { uvec4 grids[3]; };
layout(push_constant) uniform Push {
    uint device_len_at;
    uint len_on_device;
    uint len;
    uint workgroup;
    uint max_workgroups;
} push;

#include "vkprim/given_len.glsl"

void main() {
    uint len = given_len();
    sort_len = len;
    grids[0].xyz = fold_grid(ceil_div(len, side_of(len)), push.max_workgroups);
    grids[1].xyz = fold_grid(min(len, side_of(len)), push.max_workgroups);
    grids[2].xyz = fold_grid(ceil_div(len, push.workgroup), push.max_workgroups);
}
