// Sorts a short input in one workgroup, or each segment of a list in a workgroup of its own.
// Reads: source keys and values, the list, and the device's count of keys or of listed segments.
// Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"

layout(constant_id = 7) const bool SEGMENTED = false;

layout(binding = 5) readonly buffer List { uvec2 list[]; };
layout(push_constant) uniform Push {
    DATA_MEMBERS
    uint device_len_at;
    uint len_on_device;
    uint len;
    uint list_at;
} push;

#include "vkprim/given_len.glsl"
#include "tile.glsl"
#include "whole_tile.glsl"

void main() {
    uint len = given_len();
    if (workgroup_index() < len) {
        uvec2 range = SEGMENTED ? list[push.list_at + workgroup_index()] : uvec2(0u, len);
        sort_whole_tile(Tile(range.x, range.y, 0u, 0u));
    }
}
