// The forward transforms of 2, 4 and 8 points, from which the butterflies are made.

const real HALF_SQRT2 = real(0.70710678118654752440LF);

void dft2(inout complex a, inout complex b) {
    complex sum = a + b;
    b = a - b;
    a = sum;
}

void dft4(inout complex a, inout complex b, inout complex c, inout complex d) {
    complex even_sum = a + c, even_difference = a - c;
    complex odd_sum = b + d, odd_difference = times_i(b - d);
    a = even_sum + odd_sum;
    b = even_difference - odd_difference;
    c = even_sum - odd_sum;
    d = even_difference + odd_difference;
}

// Times exp(-2 pi i / 8), and times the cube of that.
complex eighth_turn(complex a) { return (a - times_i(a)) * HALF_SQRT2; }
complex three_eighths_turn(complex a) { return (a + times_i(a)) * -HALF_SQRT2; }

// Transforms the even points and the odd ones, and joins the two halves.
void dft8(inout complex p[8]) {
    dft4(p[0], p[2], p[4], p[6]);
    dft4(p[1], p[3], p[5], p[7]);
    complex even[4] = complex[](p[0], p[2], p[4], p[6]);
    complex odd[4] = complex[](p[1], eighth_turn(p[3]), -times_i(p[5]), three_eighths_turn(p[7]));
    [[unroll]] for (uint k = 0u; k < 4u; k++) {
        p[k] = even[k] + odd[k];
        p[k + 4u] = even[k] - odd[k];
    }
}
