// The tile layer's look-back with an operator that does not commute: each tile has a map x -> a x +
// b, and gets the composition of all before it.
// Reads: maps, status (zeros). Writes: prefixes, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/workgroup.glsl"

#define Result uvec2
const bool WIDE = true;
const bool WORD_SUM = false;
const uint NUMBER_WORDS = 2u;

layout(binding = 0) readonly buffer Maps { uvec2 maps[]; };
layout(binding = 1) writeonly buffer Prefixes { uvec2 prefixes[]; };

Result identity() {
    return Result(1u, 0u);
}

Result combine(Result first, Result then) {
    return Result(then.x * first.x, then.x * first.y + then.y);
}

Result tile_total(uint tile) {
    return maps[tile];
}

#include "../tile/look_back.glsl"

void main() {
    uint tile = take_tile();
    Result before = look_back(tile, maps[tile]);
    if (gl_LocalInvocationIndex == 0u) {
        prefixes[tile] = before;
    }
}
