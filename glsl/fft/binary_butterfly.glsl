// The butterflies of 2, 4, 8 and 16 points. No loop here depends on the radix, so the build unrolls
// them all, and a driver takes a fraction of the time that `butterfly.glsl` costs it.

#include "small_dft.glsl"

void butterfly8(uint at) {
    complex p[8];
    [[unroll]] for (uint k = 0u; k < 8u; k++) p[k] = held[at + k];
    dft8(p);
    [[unroll]] for (uint k = 0u; k < 8u; k++) held[at + k] = p[k];
}

// A grid of four by four: its columns, the twiddles, its rows, and then a transposition.
void butterfly16(uint at) {
    // exp(-2 pi i / 16), and its cube.
    const complex FIRST = complex(0.92387953251128675613LF, -0.38268343236508977173LF);
    const complex THIRD = -FIRST.yx;

    complex p[16];
    [[unroll]] for (uint k = 0u; k < 16u; k++) p[k] = held[at + k];
    [[unroll]] for (uint k = 0u; k < 4u; k++) dft4(p[k], p[k + 4u], p[k + 8u], p[k + 12u]);
    // Each point turns by as many sixteenths as its row times its column.
    p[5] = times(p[5], FIRST);
    p[6] = eighth_turn(p[6]);
    p[7] = times(p[7], THIRD);
    p[9] = eighth_turn(p[9]);
    p[10] = -times_i(p[10]);
    p[11] = three_eighths_turn(p[11]);
    p[13] = times(p[13], THIRD);
    p[14] = three_eighths_turn(p[14]);
    p[15] = times(p[15], -FIRST);
    [[unroll]] for (uint k = 0u; k < 16u; k += 4u) dft4(p[k], p[k + 1u], p[k + 2u], p[k + 3u]);
    [[unroll]] for (uint k = 0u; k < 16u; k++) held[at + k] = p[k % 4u * 4u + k / 4u];
}

// Transforms held[at .. at + radix] in place. Only the general form needs `rows`.
void butterfly(uint radix, uint rows, uint at) {
    if (radix == 16u) butterfly16(at);
    if (radix == 8u) butterfly8(at);
    if (radix == 4u) dft4(held[at], held[at + 1u], held[at + 2u], held[at + 3u]);
    if (radix == 2u) dft2(held[at], held[at + 1u]);
}
