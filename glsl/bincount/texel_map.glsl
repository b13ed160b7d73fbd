// The built-in maps from a texel to a float: one of its four channels, or these.

const uint LUMINANCE = 4u, LOG2_LUMINANCE = 5u;
layout(constant_id = 7) const uint MAP = 0;

float map(vec4 texel) {
    if (MAP < LUMINANCE) {
        return texel[min(MAP, 3u)];
    }
    // Rec. 709.
    precise float luminance = 0.2126 * texel.r + 0.7152 * texel.g + 0.0722 * texel.b;
    uint bits = floatBitsToUint(luminance);
    if (!HARDWARE_KEEPS_INFINITIES) {
        uint met = 0u;
        UNROLLED_FOR(channel, 3u) {
            met |= infinities_in(uvec2(floatBitsToUint(texel[channel]), 0u));
        }
        bits = met != 0u ? sum_of_infinities(met).x : bits;
    }
    const uint infinity = 0x7F800000u;
    if (MAP == LUMINANCE || bits == infinity || (bits & ~SIGN) > infinity) {
        return uintBitsToFloat(bits);
    }
    // GLSL leaves the logarithm of zero and below undefined.
    return int(bits) < 0x00800000 ? uintBitsToFloat(0xFF800000u) : log2(luminance);
}

#define VKP_LOAD(texel, at) map(vec4(texel))
