// The result over the whole input, for a caller who asks for it. The last tile writes it, and an
// empty input has a tile for that.

#ifdef VKP_CUSTOM
layout(binding = 6) writeonly buffer Total { Result total[]; };
#else
layout(binding = 6) writeonly buffer Total { uint total[]; };
#endif

uint tile_count(uint len) {
    return max(ceil_div(len, TILE), push.arrays.writes_total);
}

bool stores_total(uint tile, uint len) {
    return push.arrays.writes_total != 0u && tile + 1u == tile_count(len) && gl_LocalInvocationIndex == 0u;
}

void store_total(Result result) {
    result = after_initial(result);
#ifdef VKP_CUSTOM
    total[push.arrays.total_at] = result;
#else
    UNROLLED_FOR(word, NUMBER_WORDS) {
        total[push.arrays.total_at + word] = finish(result)[word];
    }
#endif
}
