// Sorts a short input in one workgroup.
// Reads: source keys and values, the device length. Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"

layout(binding = 4) readonly buffer DeviceLen { uint device_len[]; };
layout(push_constant) uniform Push {
    DATA_MEMBERS
    uint device_len_at;
    uint len_on_device;
    uint capacity;
} push;

#include "tile.glsl"
#include "whole_tile.glsl"

void main() {
    uint len = push.capacity;
    if (push.len_on_device != 0u) {
        len = min(len, device_len[push.device_len_at]);
    }
    if (len != 0u) {
        sort_whole_tile(Tile(0u, len));
    }
}
