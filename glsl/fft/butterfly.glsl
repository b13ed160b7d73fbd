// Forward transforms of up to 32 points in registers. The radix is a constant at every call, so a
// driver unrolls these loops into straight code; one that does not still gets a small module.

#include "roots.glsl"

complex points[32];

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

void dft8(uint at, uint step) {
    const real HALF_SQRT2 = real(0.70710678118654752440LF);
    complex p[8];
    [[unroll]] for (uint k = 0u; k < 8u; k++) p[k] = points[at + k * step];
    dft4(p[0], p[2], p[4], p[6]);
    dft4(p[1], p[3], p[5], p[7]);
    p[3] = (p[3] - times_i(p[3])) * HALF_SQRT2;
    p[5] = -times_i(p[5]);
    p[7] = (p[7] + times_i(p[7])) * -HALF_SQRT2;
    [[unroll]] for (uint k = 0u; k < 4u; k++) {
        points[at + k * step] = p[2u * k] + p[2u * k + 1u];
        points[at + (k + 4u) * step] = p[2u * k] - p[2u * k + 1u];
    }
}

// Outputs k and n - k share their cosine and sine sums, which quarters the multiplications.
void dft_odd(uint n, uint at, uint step) {
    complex sums[6], differences[6];
    complex first = points[at], total = first;
    [[unroll]] for (uint j = 0u; j < n / 2u; j++) {
        complex a = points[at + (j + 1u) * step], b = points[at + (n - 1u - j) * step];
        sums[j] = a + b;
        differences[j] = a - b;
        total += sums[j];
    }
    points[at] = total;
    [[unroll]] for (uint k = 1u; k <= n / 2u; k++) {
        complex cosines = first, sines = complex(0);
        [[unroll]] for (uint j = 0u; j < n / 2u; j++) {
            complex w = root((j + 1u) * k % n, n);
            cosines += sums[j] * w.x;
            sines = j == 0u ? differences[j] * w.y : sines + differences[j] * w.y;
        }
        points[at + k * step] = cosines + times_i(sines);
        points[at + (n - k) * step] = cosines - times_i(sines);
    }
}

// Transforms n points that lie `step` apart; n is 1, 2, 4, 8 or an odd prime up to 13.
void dft(uint n, uint at, uint step) {
    if (n == 2u) {
        dft2(points[at], points[at + step]);
    } else if (n == 4u) {
        dft4(points[at], points[at + step], points[at + 2u * step], points[at + 3u * step]);
    } else if (n == 8u) {
        dft8(at, step);
    } else if (n != 1u) {
        dft_odd(n, at, step);
    }
}

// A radix is a grid of rows by columns, both of them lengths that `dft` takes.
uint rows_of(uint radix) {
    return radix <= 5u || radix == 8u ? 1u
         : radix % 4u == 0u && radix != 24u ? 4u
         : radix % 3u == 0u ? 3u
         : radix % 5u == 0u ? 5u
         : radix % 2u == 0u ? 2u : 1u;
}

// Transforms held[at .. at + radix] in place. Where rows and columns are coprime, Good's index
// map needs no twiddles between the two steps.
void butterfly(uint radix, uint at) {
    uint rows = rows_of(radix), columns = radix / rows;
    bool coprime = rows == 1u || columns % rows != 0u;

    [[unroll]] for (uint column = 0u; column < columns; column++) {
        [[unroll]] for (uint row = 0u; row < rows; row++) {
            uint from = (row * columns + column * (coprime ? rows : 1u)) % radix;
            points[row * columns + column] = held[at + from];
        }
        dft(rows, column, columns);
    }
    [[unroll]] for (uint row = 0u; row < rows; row++) {
        [[unroll]] for (uint column = 1u; column < columns; column++) {
            if (!coprime && row != 0u) {
                uint slot = row * columns + column, turn = row * column;
                points[slot] = 4u * turn == radix ? -times_i(points[slot])
                                                  : times(points[slot], root(turn, radix));
            }
        }
        dft(columns, row * columns, 1u);
    }
    [[unroll]] for (uint k = 0u; k < radix; k++) {
        held[at + k] = points[k % rows * columns + (coprime ? k % columns : k / rows)];
    }
}
