// A tile of values, and of weights if WEIGHTED, from one row of the input.
// An invocation's items are runs of four neighbours.

layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 0) readonly buffer ValueQuads { uvec4 value_quads[]; };
layout(binding = 1) readonly buffer Weights { uint weights[]; };
layout(binding = 1) readonly buffer WeightQuads { uvec4 weight_quads[]; };

uvec2 item_weights[ITEMS];

// Within the row.
uint index_of(uint tile, uint item) {
    return tile * TILE + 4u * (item / 4u * WORKGROUP + gl_LocalInvocationIndex) + item % 4u;
}

void load_tile(uint row, uint tile, uint len) {
    uint values_at = push.values_at + row * push.row_stride;
    uint weights_at = push.weights_at + row * push.row_stride * STORED_WORDS;
    if (tile < len / TILE && values_at % 4u == 0u && (WEIGHTED == 0 || weights_at % 4u == 0u)) {
        UNROLLED_FOR(quad, QUADS) {
            uint index = index_of(tile, 4u * quad);
            uvec4 four = value_quads[(values_at + index) / 4u];
            UNROLLED_FOR(i, 4u) {
                item_bins[4u * quad + i] = bin_of(four[i]);
            }
#if WEIGHTED
            UNROLLED_FOR(part, STORED_WORDS) {
                uvec4 words = weight_quads[(weights_at + index * STORED_WORDS) / 4u + part];
                UNROLLED_FOR(i, STORED_PER_QUAD) {
                    item_weights[4u * quad + 2u * part + i] = number_in(words, i);
                }
            }
#endif
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        uint index = index_of(tile, item);
        item_bins[item] = ABSENT;
        item_weights[item] = uvec2(0u);
        if (index < len) {
            item_bins[item] = bin_of(values[values_at + index]);
#if WEIGHTED
            UNROLLED_FOR(word, STORED_WORDS) {
                item_weights[item][word] = weights[weights_at + index * STORED_WORDS + word];
            }
#endif
        }
    }
}
