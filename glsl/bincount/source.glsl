// A tile of values, and of weights if WEIGHTED, from one row of the input.
// An invocation's items are runs of four neighbours.

#include "../tile/halves.glsl"

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 0) readonly buffer ValueQuads { uvec4 value_quads[]; };
layout(binding = 1) readonly buffer Weights { uint weights[]; };
layout(binding = 1) readonly buffer WeightTwos { uvec2 weight_twos[]; };
layout(binding = 1) readonly buffer WeightQuads { uvec4 weight_quads[]; };

uvec2 item_weights[ITEMS];

// Rows that would leave most of a tile empty are taken as one row with all their bins. These are
// then the values and the bins of each of the caller's rows.
layout(constant_id = 27) const uint SHORT_ROW_LEN = 0;
layout(constant_id = 28) const uint SHORT_ROW_BINS = 0;

const uint VALUE_WORDS = VALUES == WIDE_INTEGERS ? 2u : 1u;

// No bin has a number with a high word.
uint narrowed(uint low, uint high) {
    return high == 0u ? low : ~0u;
}

uint load_value(uint index) {
    uint at = push.binning.values_at + index * VALUE_WORDS;
    return VALUE_WORDS == 1u ? values[at] : narrowed(values[at], values[at + 1u]);
}

// The four values from word `at` of the binding on, a multiple of four.
uvec4 load_values(uint at) {
    uvec4 words = value_quads[at / 4u];
    if (VALUE_WORDS == 1u) {
        return words;
    }
    uvec4 more = value_quads[at / 4u + 1u];
    return uvec4(narrowed(words.x, words.y), narrowed(words.z, words.w),
                 narrowed(more.x, more.y), narrowed(more.z, more.w));
}

// `index` counts values.
uint bin_of_value(uint index, uint bits) {
    if (SHORT_ROW_LEN == 0u) {
        return bin_among(push.binning.bins / WIDTH, bits);
    }
    uint bin = bin_among(SHORT_ROW_BINS, bits);
    return bin == IGNORED ? bin : index / max(SHORT_ROW_LEN, 1u) * SHORT_ROW_BINS + bin;
}

// Within the row.
uint index_of(uint tile, uint item) {
    return tile * TILE + 4u * (item / 4u * WORKGROUP + gl_LocalInvocationIndex) + item % 4u;
}

void load_aligned_tile(uint values_at, uint weights_at, uint tile) {
    UNROLLED_FOR(quad, QUADS) {
        uint index = index_of(tile, 4u * quad);
        uvec4 four = load_values(values_at + index * VALUE_WORDS);
        UNROLLED_FOR(i, 4u) {
            item_bins[4u * quad + i] = bin_of_value(index + i, four[i]);
        }
#if WEIGHTED
        UNROLLED_FOR(part, NUMBER_WORDS) {
            uint at = (weights_at + index * NUMBER_WORDS) / 4u + part;
            uvec4 words = HALVES ? weight_twos[at].xxyy : weight_quads[at];
            UNROLLED_FOR(i, NUMBERS_PER_QUAD) {
                item_weights[4u * quad + 2u * part + i] =
                    HALVES ? uvec2(widened(words[i], i), 0u) : number_in(words, i);
            }
        }
#endif
    }
}

// A value without a bin counts as ignored only for its first weight.
uint bin_of_term(uint term) {
    uint bin = bin_of_value(term / WIDTH, load_value(term / WIDTH));
    uint column = term % WIDTH;
    return bin != IGNORED ? bin * WIDTH + column : column == 0u ? IGNORED : ABSENT;
}

void load_tile(uint row, uint tile, uint len) {
    uint first = first_of_row(row);
    uint values_at = push.binning.values_at + first * VALUE_WORDS;
    uint weights_at = push.binning.weights_at + first * NUMBER_WORDS;
    bool aligned = values_at % 4u == 0u && (WEIGHTED == 0 || weights_at % 4u == 0u);
    if (WIDTH == 1u && tile < len / TILE && aligned) {
        load_aligned_tile(values_at, weights_at, tile);
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        uint index = index_of(tile, item);
        item_bins[item] = ABSENT;
        item_weights[item] = uvec2(0u);
        if (index < len) {
            item_bins[item] = bin_of_term(first + index);
#if WEIGHTED
            UNROLLED_FOR(word, NUMBER_WORDS) {
                uint at = weights_at + index * NUMBER_WORDS + word;
                item_weights[item][word] = STORED_WORD(weights, at);
            }
#endif
        }
    }
}
