// Loads a tile's keys, and finds those that differ from the key before them.

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 0) readonly buffer SourceTwos { uvec2 source_twos[]; };
layout(binding = 0) readonly buffer SourceQuads { uvec4 source_quads[]; };

Key keys[ITEMS];

Key load_key(uint index) {
    return STORED_KEY(source_keys, push.source_keys_at + index);
}

// One load, for the run that is the `at`th of the binding.
void load_run(uint row, uint at) {
    uvec4 quad = HALF_KEYS ? source_twos[at].xxyy : source_quads[at];
    UNROLLED_FOR(i, RUN) {
#if KEY_WORDS == 1
        keys[row * RUN + i] = key_in(quad[i], i);
#else
        keys[row * RUN + i] = i == 0u ? quad.xy : quad.zw;
#endif
    }
}

// Elements past the end repeat the last, and so are no heads.
void load_keys(uint first, uint len) {
    if (RUN > 1u && len - first >= TILE && push.source_keys_at % RUN == 0u) {
        UNROLLED_FOR(row, ROWS) {
            load_run(row, (push.source_keys_at + first + element_of(row * RUN)) / RUN);
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        keys[item] = load_key(min(first + element_of(item), len - 1u));
    }
}

Key compared_bits = key_mask(push.order.bit_range);

// Neighbours are in one run if this is the same for both.
Key compared(Key key) {
    return ordinal_of(key, push.order.encoding) & compared_bits;
}

Key of_lane_before(Key key) {
    uint lane = (vkp_lane - 1u) & (vkp_lanes - 1u);
    uint top = vkp_shuffle(top_word(key), lane);
    return key_of_words(KEY_WORDS == 1 ? top : vkp_shuffle(key_word(key, 0u), lane), top);
}

// Marks the heads of the tile that starts at element `first` of `len`.
uint find_heads(uint first, uint len) {
    load_keys(first, len);
    // What the first lane follows: at first a key in memory, and then the last lane's of each row.
    Key above = Key(0u);
    if (vkp_lane == 0u) {
        above = compared(load_key(clamp(first + element_of(0u), 1u, len) - 1u));
    }
    uint heads = uint(first + element_of(0u) == 0u);
    UNROLLED_FOR(row, ROWS) {
        Key own[RUN];
        UNROLLED_FOR(i, RUN) {
            own[i] = compared(keys[row * RUN + i]);
        }
        Key beside = of_lane_before(own[RUN - 1u]);
        Key previous = vkp_lane == 0u ? above : beside;
        UNROLLED_FOR(i, RUN) {
            heads |= own[i] != previous ? 1u << (row * RUN + i) : 0u;
            previous = own[i];
        }
        above = beside;
    }
    return heads;
}
