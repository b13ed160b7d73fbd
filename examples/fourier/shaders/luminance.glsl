// Loads the luminance of a texture, and stores the result in an image. No slice takes part.
#define Loaded float
#define Stored float

const vec3 REC_709 = vec3(0.2126, 0.7152, 0.0722);

Loaded load(uvec3 at, uint item) {
    return dot(vkp_texel(ivec2(at.xy)).rgb, REC_709);
}

void store(Stored light, uvec3 at, uint item) {
    vkp_write_texel(ivec2(at.xy), vec4(light));
}
