// Calls a user's operator, and has the functions that it may call. Its types say what it does: it
// loads if it has `Loaded`, from an element of the source if it has `Input`, and stores likewise.
// LOADED_PARTS and STORED_PARTS are 1 for real numbers and 2 for complex ones.
#ifndef VKP_CUSTOM
#define LOADED_PARTS 0
#define STORED_PARTS 0
#else
#extension GL_EXT_samplerless_texture_functions : require

// It names the texture, so that a call without one is refused.
uvec2 vkp_texture_size() {
    return min(push.size, uvec2(textureSize(texels, 0)));
}

vec4 vkp_texel(ivec2 at) {
    return texelFetch(texels, ivec2(push.origin) + clamp(at, ivec2(0), ivec2(push.size) - 1), 0);
}

Extra vkp_extra(uint index) {
    return extra[push.extra_at + min(index, push.last_extra)];
}

void vkp_write_texel(ivec2 at, vec4 texel) {
    if (all(lessThan(uvec2(at), uvec2(imageSize(image))))) imageStore(image, at, texel);
}

// As in an image, x is the last axis. Of four axes, z counts through the first two. The digits a, b
// and c belong to the axes that `other_axes` in `src/fft/plan/view.rs` gives.
uvec3 coordinates(Line line, uint index, uint depth) {
    uvec4 indices = uvec4(index, line.b, line.a, line.c);
    indices = AXIS == 3u ? indices
            : AXIS == 2u ? indices.zxyw
            : AXIS == 1u ? indices.yzxw : indices.wyzx;
    return uvec3(indices.xy, indices.z + indices.w * depth);
}

#ifdef Input
layout(binding = 0) readonly buffer SourceInputs { Input source_inputs[]; };
#endif
#ifdef Output
layout(binding = 1) writeonly buffer TargetOutputs { Output target_outputs[]; };
#endif

#ifdef Loaded
Loaded load_by_operator(Line line, uint index) {
#ifdef Input
    Input element = source_inputs[push.source_at + line.source + index * SOURCE_STRIDE];
    return VKP_LOAD(element, coordinates(line, index, SOURCE_DEPTH), line.item);
#else
    return VKP_LOAD(coordinates(line, index, SOURCE_DEPTH), line.item);
#endif
}
#endif

#ifdef Stored
void store_by_operator(Line line, uint index, Stored number) {
#ifdef Output
    target_outputs[push.target_at + line.target + index * TARGET_STRIDE] =
#endif
        VKP_STORE(number, coordinates(line, index, TARGET_DEPTH), line.item);
}
#endif

#endif
