// A user's kernel that counts along x alone, and so cannot take a folded grid.
// Writes: numbers, each its own index.
#version 450

layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Numbers { uint numbers[]; };

void main() {
    if (gl_GlobalInvocationID.x < numbers.length()) {
        numbers[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x;
    }
}
