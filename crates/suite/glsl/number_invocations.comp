// A user's kernel that counts its invocations as the manual says to.
// Reads: count, such as a draw command's. Writes: numbers, each its own index.
#version 450
#include "vkprim/dispatch.glsl"

layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Count { uint count; };
layout(binding = 1) writeonly buffer Numbers { uint numbers[]; };

void main() {
    uint index = vkp_invocation_index();
    if (index < count) {
        numbers[index] = index;
    }
}
