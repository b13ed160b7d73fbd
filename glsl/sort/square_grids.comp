// Settles the length of an enumeration sort, and writes its grids: rows, columns, elements.
// Reads: the device length. Writes: state, grids.
#version 450
#include "vkprim/grid.glsl"
#include "square.glsl"
#include "state.glsl"

layout(local_size_x = 1) in;

layout(binding = 1) writeonly buffer SortState { STATE_MEMBERS };
layout(push_constant) uniform Push {
    uint device_len_at;
    uint len_on_device;
    uint len;
    uint workgroup;
    uint max_workgroups;
} push;

#include "vkprim/given_len.glsl"
#include "../tile/grids.glsl"

void main() {
    uint len = given_len();
    state.len = len;
    write_grid(0u, ceil_div(len, side_of(len)));
    write_grid(1u, min(len, side_of(len)));
    write_grid(2u, ceil_div(len, push.workgroup));
}
