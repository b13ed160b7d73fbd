// Flags each splat that a depth pyramid cannot prove hidden.
// Reads: squares, farthest. Writes: flags.
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(local_size_x = 128) in;

// The pixels that a splat may touch, both corners included, and its depth.
struct Square {
    ivec2 low, high;
    float depth;
};

layout(binding = 0) readonly buffer Squares { Square squares[]; };
// Mip m has level m + 1 of the depth buffer's maxima.
layout(binding = 1) uniform texture2D farthest;
layout(binding = 2) writeonly buffer Flags { uint flags[]; };
layout(push_constant) uniform Push { uint len; } push;

// The last column and row of a level also stand for the pixels that an odd size leaves over.
float farthest_at(ivec2 pixel, int mip) {
    // Lavapipe gives every lane the size of the first lane's mip, so ask only for that of mip 0.
    ivec2 size = max(textureSize(farthest, 0) >> mip, 1);
    return texelFetch(farthest, min(pixel >> mip + 1, size - 1), mip).x;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= push.len) {
        return;
    }
    Square square = squares[index];
    // The first level in which the square lies within two by two texels.
    ivec2 span = square.high - square.low;
    int mip = clamp(findMSB(max(span.x, span.y)), 0, textureQueryLevels(farthest) - 1);
    float behind = max(max(farthest_at(square.low, mip), farthest_at(square.high, mip)),
                       max(farthest_at(ivec2(square.low.x, square.high.y), mip),
                           farthest_at(ivec2(square.high.x, square.low.y), mip)));
    flags[index] = uint(square.depth <= behind);
}
