// Forward transforms of up to 32 points in registers. The radix is a constant at every call, so a
// driver unrolls these loops into straight code; one that does not still gets a small module.

#include "roots.glsl"
#include "small_dft.glsl"

#if LARGE_PRIMES
#include "large_roots.glsl"
const uint LARGEST_PRIME = 31u;
#define ROOT_OF_PRIME any_prime_root
#else
const uint LARGEST_PRIME = 13u;
#define ROOT_OF_PRIME prime_root
#endif

complex points[32];

void dft8_at(uint at) {
    complex p[8];
    [[unroll]] for (uint k = 0u; k < 8u; k++) p[k] = points[at + k];
    dft8(p);
    [[unroll]] for (uint k = 0u; k < 8u; k++) points[at + k] = p[k];
}

// Outputs k and n - k share their cosine and sine sums, which quarters the multiplications.
// All cosine sums come first, so that the sine sums can have the registers of `sums`. That takes
// 3n of them, where making both together takes 4n: at 31 points, all that an Apple GPU has.
void dft_odd(uint n, uint at, uint step) {
    complex sums[LARGEST_PRIME / 2u], differences[LARGEST_PRIME / 2u];
    complex first = points[at], total = first;
    [[unroll]] for (uint j = 0u; j < n / 2u; j++) {
        complex a = points[at + (j + 1u) * step], b = points[at + (n - 1u - j) * step];
        sums[j] = a + b;
        differences[j] = a - b;
        total += sums[j];
    }
    points[at] = total;
    [[unroll]] for (uint k = 1u; k <= n / 2u; k++) {
        complex cosines = first;
        [[unroll]] for (uint j = 0u; j < n / 2u; j++) {
            cosines += sums[j] * ROOT_OF_PRIME((j + 1u) * k % n, n).x;
        }
        points[at + k * step] = cosines;
    }
    [[unroll]] for (uint k = 1u; k <= n / 2u; k++) {
        complex cosines = points[at + k * step], sines = complex(0);
        [[unroll]] for (uint j = 0u; j < n / 2u; j++) {
            complex term = differences[j] * ROOT_OF_PRIME((j + 1u) * k % n, n).y;
            sines = j == 0u ? term : sines + term;
        }
        points[at + k * step] = cosines + times_i(sines);
        points[at + (n - k) * step] = cosines - times_i(sines);
    }
}

// Transforms n points that lie `step` apart; n is 1, 2, 4 or an odd prime.
void dft(uint n, uint at, uint step) {
    if (n == 2u) {
        dft2(points[at], points[at + step]);
    } else if (n == 4u) {
        dft4(points[at], points[at + step], points[at + 2u * step], points[at + 3u * step]);
    } else if (n != 1u) {
        dft_odd(n, at, step);
    }
}

// Transforms held[at .. at + radix] in place, as a grid of rows by columns: lengths that `dft`
// takes, or 8 columns. Where the two are coprime, Good's index map needs no twiddles between them.
void butterfly(uint radix, uint rows, uint at) {
    uint columns = radix / rows;
    // With one row, both maps are the identity.
    bool coprime = columns % rows != 0u;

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
                                                  : times(points[slot], power_root(turn, radix));
            }
        }
        if (columns == 8u) {
            dft8_at(row * columns);
        } else {
            dft(columns, row * columns, 1u);
        }
    }
    [[unroll]] for (uint k = 0u; k < radix; k++) {
        held[at + k] = points[k % rows * columns + (coprime ? k % columns : k / rows)];
    }
}
