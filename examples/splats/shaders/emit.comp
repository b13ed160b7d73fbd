// Writes a key for each tile of each splat, as far as there is room: the tile above the depth,
// whose bits order as it does, since it is positive.
// Reads: footprints, starts. Writes: keys, indices.
#version 450
#include "vkprim/dispatch.glsl"
#include "footprint.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Footprints { Footprint footprints[]; };
layout(binding = 1) readonly buffer Starts { uint starts[]; };
layout(binding = 2) writeonly buffer Keys { uvec2 keys[]; };
layout(binding = 3) writeonly buffer Indices { uint indices[]; };
layout(push_constant) uniform Push { uint len; uint tiles_across; uint room; } push;

void main() {
    uint index = vkp_invocation_index();
    if (index >= push.len) {
        return;
    }
    Footprint footprint = footprints[index];
    uint width = footprint.end.x - footprint.first.x;
    uint start = min(starts[index], push.room);
    for (uint i = 0u; i < min(footprint.tiles, push.room - start); ++i) {
        uvec2 tile = footprint.first + uvec2(i % width, i / width);
        uint number = tile.y * push.tiles_across + tile.x;
        keys[start + i] = uvec2(floatBitsToUint(footprint.depth), number);
        indices[start + i] = index;
    }
}
