// Numbers that the caller may store as 16-bit floats, two to a word. Kernels compute in f32.
// With `Shader::in_halves`, the push constant `NAME_at` of such a binding counts halves.
#ifndef HALVES_GLSL
#define HALVES_GLSL

const uint WHOLE = 0u, F16 = 1u, BF16 = 2u;
#define STORAGE_ID 30
layout(constant_id = STORAGE_ID) const uint STORAGE = 0;
const bool HALVES = STORAGE != WHOLE;

// The bits of the f32 that equals half number `at`, which lies in `word`. It does without
// unpackHalf2x16, which may flush denormals.
uint widened(uint word, uint at) {
    uint bits = word >> (at % 2u * 16u) << 16u;
    if (STORAGE == BF16) {
        return bits;
    }
    const uint least_normal = 0x0400u, infinity = 0x7C00u, dropped_bits = 13u;
    // From a bias of 15 to one of 127, and twice that from the last exponent to the last.
    const uint rebias = (127u - 15u) << 23u;
    const float denormal_step = 1.0 / 16777216.0;
    uint magnitude = bits >> 16u & 0x7FFFu;
    uint size = (magnitude << dropped_bits) + (magnitude >= infinity ? 2u * rebias : rebias);
    size = magnitude < least_normal ? floatBitsToUint(float(magnitude) * denormal_step) : size;
    return bits & 0x80000000u | size;
}

// Unit number `at` of an array of words: a word, or the f32 for a half.
#define STORED_WORD(array, at) (HALVES ? widened(array[(at) / 2u], at) : array[at])

#endif
