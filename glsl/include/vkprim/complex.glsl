// Complex arithmetic in the precision that DOUBLE selects.
#ifndef VKPRIM_COMPLEX_GLSL
#define VKPRIM_COMPLEX_GLSL

#if DOUBLE
#define real double
#define complex dvec2
// The host passes a real number as two words, of which a float uses the first.
real real_from_words(uvec2 words) { return packDouble2x32(words); }
#else
#define real float
#define complex vec2
real real_from_words(uvec2 words) { return uintBitsToFloat(words.x); }
#endif

complex conjugate(complex a) { return complex(a.x, -a.y); }

complex times_i(complex a) { return complex(-a.y, a.x); }

complex times(complex a, complex b) {
    return complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

#endif
