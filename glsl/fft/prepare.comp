// Writes the grids of up to twelve passes for a batch whose size the device knows.
// Reads: count. Writes: grids, one for each pass.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

#include "vkprim/grid.glsl"

layout(local_size_x = 1) in;

layout(binding = 0) readonly buffer Count { uint count[]; };

layout(push_constant) uniform Push {
    uint count_at;
    uint first_pass;
    uint capacity;
    uint passes;
    uint max_workgroups;
    uint item_lines[12];
    uint tile_lines[12];
} push;
#include "../tile/grids.glsl"

void main() {
    uint items = min(count[push.count_at], push.capacity);
    // Most plans have one to three passes, and twelve copies of the divisions would be long.
    [[dont_unroll]] for (uint pass = 0u; pass < push.passes; pass++) {
        uint tiles = ceil_div(items * push.item_lines[pass], push.tile_lines[pass]);
        write_grid(push.first_pass + pass, tiles);
    }
}
