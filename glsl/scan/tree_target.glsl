// Writes a tile whose leaves have taken all that is before them.
#include "total.glsl"

#ifdef VKP_CUSTOM
layout(binding = 1) writeonly buffer Target { Result target[]; };
#else
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 1) writeonly buffer TargetQuads { uvec4 target_quads[]; };
#endif

Result result_of(uint row, uint i) {
    Result own = held[row * RUN + i];
#ifndef VKP_CUSTOM
    uint met = leaf_infinities[row] << 2u * i & MET_BOTH;
    if (STEPWISE && !HARDWARE_KEEPS_INFINITIES && met != 0u) {
        // Finite sums may also have overflowed.
        return after_initial(sum_of_infinities(met | infinities_in(own)));
    }
#endif
    return after_initial(!STEPWISE && runs_on(row, 0u, i) ? combine(before_leaf[row], own) : own);
}

void store_at(uint index, Result result) {
#ifdef VKP_CUSTOM
    target[push.arrays.target_at + index] = result;
#else
    UNROLLED_FOR(word, NUMBER_WORDS) {
        target[push.arrays.target_at + index * NUMBER_WORDS + word] = finish(result)[word];
    }
#endif
}

#ifndef VKP_CUSTOM
// One store, for a full leaf that is the `at`th of the binding.
void store_aligned_leaf(uint row, uint at) {
    uvec4 quad = uvec4(0u);
    UNROLLED_FOR(i, RUN) {
        set_number(quad, i, finish(result_of(row, i)));
    }
    target_quads[at] = quad;
}
#endif

// To the elements from `first` on, as far as they come before `end`.
void store_leaf(uint row, uint first, uint end) {
#ifndef VKP_CUSTOM
    uint at = push.arrays.target_at + first * NUMBER_WORDS;
    if (at % 4u == 0u && first + RUN <= end) {
        store_aligned_leaf(row, at / 4u);
        return;
    }
#endif
    UNROLLED_FOR(i, RUN) {
        if (first + i < end) {
            store_at(first + i, result_of(row, i));
        }
    }
}

void store_tile(uint tile, uint len) {
    uint begin = RESTART == AT_MARKS ? covered.begin : 0u;
#ifndef VKP_CUSTOM
    if (push.arrays.target_at % 4u == 0u && tile < len / TILE && tile * TILE >= begin) {
        UNROLLED_FOR(row, ROWS) {
            store_aligned_leaf(row, push.arrays.target_at / 4u + tile * LEAVES + leaf_of(row));
        }
        return;
    }
#endif
    UNROLLED_FOR(row, ROWS) {
        UNROLLED_FOR(i, RUN) {
            uint index = first_of(tile, row) + i;
            if (index >= begin && index < len) {
                store_at(index, result_of(row, i));
            }
        }
    }
}
