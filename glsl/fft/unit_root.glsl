// exp(-2 pi i k / n) to the last bit or so. Vulkan's sin and cos promise only eleven bits, and its
// division is loose too, so neither is used.

#if DOUBLE

// The cosine and sine of (pi / 4) * part / n, where part <= n. `push.octant_step` is (pi / 4) / n.
complex first_octant(uint part, uint n) {
    const double INVERSES[18] = double[](
        1.0LF / 2.0LF, 1.0LF / 6.0LF, 1.0LF / 12.0LF, 1.0LF / 20.0LF, 1.0LF / 30.0LF, 1.0LF / 42.0LF,
        1.0LF / 56.0LF, 1.0LF / 72.0LF, 1.0LF / 90.0LF, 1.0LF / 110.0LF, 1.0LF / 132.0LF,
        1.0LF / 156.0LF, 1.0LF / 182.0LF, 1.0LF / 210.0LF, 1.0LF / 240.0LF, 1.0LF / 272.0LF,
        1.0LF / 306.0LF, 1.0LF / 342.0LF);
    double x = double(part) * packDouble2x32(push.octant_step);
    double cosine = 1.0LF, sine = 1.0LF;
    for (int term = 8; term >= 0; term--) {
        cosine = 1.0LF - cosine * (x * x * INVERSES[2 * term]);
        sine = 1.0LF - sine * (x * x * INVERSES[2 * term + 1]);
    }
    return complex(cosine, sine * x);
}

#else

// Fractions in [0, 1) as 32-bit fixed point, which has eight bits more than a float.
uint fixed_product(uint a, uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return high + (low >> 31);
}

// Rounds to nearest itself, since a driver's conversion may truncate.
float from_fixed(uint fraction) {
    int dropped = max(findMSB(fraction) - 23, 1);
    return ldexp(float(((fraction >> (dropped - 1)) + 1u) >> 1), dropped - 32);
}

// The cosine and sine of (pi / 4) * part / n, where part <= n < 2^31, by their Taylor series.
complex first_octant(uint part, uint n) {
    const uint QUARTER_PI = 0xc90fdaa2u;
    uint fraction = 0u;
    for (uint bit = 0u; bit < 32u; bit++) {
        part *= 2u;
        fraction = fraction * 2u + (part >= n ? 1u : 0u);
        part -= part >= n ? n : 0u;
    }
    uint x = fixed_product(fraction, QUARTER_PI), square = fixed_product(x, x);
    // What the cosine and sine / x lack of 1.
    uint cosine = 0u, sine = 0u;
    for (uint k = 12u; k > 0u; k -= 2u) {
        cosine = (square - fixed_product(square, cosine)) / ((k - 1u) * k);
        sine = (square - fixed_product(square, sine)) / (k * (k + 1u));
    }
    return complex(cosine == 0u ? 1.0 : from_fixed(0u - cosine), from_fixed(x - fixed_product(x, sine)));
}

#endif

// k < n < 2^31. The reduction to an octant is exact, so symmetric roots agree to the bit.
complex unit_root(uint k, uint n) {
    uint octant = 0u;
    for (uint bit = 0u; bit < 3u; bit++) {
        k *= 2u;
        octant = octant * 2u + (k >= n ? 1u : 0u);
        k -= k >= n ? n : 0u;
    }
    complex w = first_octant(octant % 2u == 0u ? k : n - k, n);
    if ((octant + 1u) % 4u >= 2u) w = w.yx;
    return complex(octant >= 2u && octant < 6u ? -w.x : w.x, octant < 4u ? -w.y : w.y);
}
