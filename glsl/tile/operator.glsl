// The built-in operators of a prefix: what lanes.glsl and look_back.glsl take.
#include "infinities.glsl"

const uint SUM = 0u, MIN = 1u, MAX = 2u;
layout(constant_id = 12) const uint OPERATOR = 0;

// The one case that subgroups have an instruction for, and that can be undone by subtracting.
const bool WORD_SUM = OPERATOR == SUM && KIND != FLOAT && !WIDE;

// A sum, or the key of a minimum or maximum.
#define Result uvec2

Result identity() {
    return OPERATOR == SUM ? uvec2(0u) : last_key();
}

Result load(uvec2 number) {
    return OPERATOR == SUM ? number : key_of(number, OPERATOR == MAX);
}

Result combine(Result a, Result b) {
    return OPERATOR == SUM ? add_any_numbers(a, b) : first_key(a, b);
}

uvec2 finish(Result result) {
    if (OPERATOR == SUM && KIND == FLOAT) {
        return canonical_float(result);
    }
    return OPERATOR == SUM ? result : number_of(result, OPERATOR == MAX);
}
