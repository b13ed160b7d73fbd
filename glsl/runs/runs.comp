// Finds the runs of equal neighbouring keys, in one pass. A run's first element is its head.
// Reads: source keys, status (cleared by prepare). Writes: count, status, and those that the caller
// wants of offsets, target keys, counts and numbers.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/keys.glsl"
#include "../tile/extent.glsl"

// The keys of an invocation. They are loaded a quad of words at a time, unless that rules it out.
layout(constant_id = 1) const uint ITEMS = 16;
const uint KEYS_PER_QUAD = 4u / KEY_WORDS;
const uint RUN = ITEMS % KEYS_PER_QUAD == 0u ? KEYS_PER_QUAD : 1u;
#include "../tile/stretch.glsl"
#include "../tile/ranks.glsl"

// The flags of `push.wanted`.
const uint OFFSETS = 1u, KEYS = 2u, COUNTS = 4u, NUMBERS = 8u, ALL_RUNS = 16u;

layout(binding = 1) writeonly buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer TargetKeys { Key target_keys[]; };
layout(binding = 3) writeonly buffer Counts { uint counts[]; };
layout(binding = 5) writeonly buffer Numbers { uint numbers[]; };
layout(binding = 5) writeonly buffer NumberQuads { uvec4 number_quads[]; };
layout(binding = 6) writeonly buffer Count { uint count[]; };
layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    uint wanted;
    uint source_keys_at, offsets_at, target_keys_at, counts_at, numbers_at, count_at;
    // The runs that the outputs hold. Any more are left out.
    uint output_len;
} push;
#include "heads.glsl"

// It holds the heads' indices, and later their keys.
const uint LIST_LEN = TILE * KEY_WORDS;
#include "../tile/list.glsl"

// The heads in some elements: their number, and the index of the last.
#define Result uvec2
const uint NUMBER_WORDS = 2u;
const bool WIDE = true, WORD_SUM = false;

Result identity() {
    return Result(0u);
}

Result combine(Result a, Result b) {
    return Result(a.x + b.x, max(a.y, b.y));
}

#define VKP_NAME workgroup_total
#define VKP_TYPE Result
#define VKP_COMBINE combine
#include "vkprim/reduce.glsl"

bool wants(uint flag) {
    return (push.wanted & flag) != 0u;
}

Result tile_total(uint tile) {
    Result sum = identity();
    for (uint element = gl_LocalInvocationIndex; element < TILE; element += WORKGROUP) {
        uint index = tile * TILE + element;
        if (index == 0u || compared(load_key(index)) != compared(load_key(max(index, 1u) - 1u))) {
            sum = combine(sum, Result(1u, index));
        }
    }
    return workgroup_total(sum);
}

#include "../tile/look_back.glsl"

// What is `before` element `index` ends there.
void end_run(Result before, uint index) {
    if (wants(OFFSETS) && before.x <= push.output_len) {
        offsets[push.offsets_at + before.x] = index;
    }
    if (wants(COUNTS) && before.x - 1u < push.output_len) {
        counts[push.counts_at + before.x - 1u] = index - before.y;
    }
}

void list_indices(uint first, uint heads) {
    UNROLLED_FOR(item, ITEMS) {
        if (is_marked(heads, item)) {
            uint entry = rank_of(heads, item);
            LISTED(entry) = first + element_of(item);
        }
    }
    barrier();
}

// Each listed head ends the run before it.
void end_listed_runs(Result before_tile, uint listed) {
    for (uint entry = gl_LocalInvocationIndex; entry < listed; entry += WORKGROUP) {
        uint previous_head = entry == 0u ? before_tile.y : LISTED(max(entry, 1u) - 1u);
        end_run(Result(before_tile.x + entry, previous_head), LISTED(entry));
    }
}

Key listed_key(uint entry) {
    return key_of_words(LISTED(entry), LISTED((KEY_WORDS - 1u) * TILE + entry));
}

void write_keys(uint heads, uint runs_before, uint listed) {
    // The list may still hold indices that others are reading.
    barrier();
    UNROLLED_FOR(item, ITEMS) {
        UNROLLED_FOR(word, KEY_WORDS) {
            if (is_marked(heads, item)) {
                uint entry = word * TILE + rank_of(heads, item);
                LISTED(entry) = key_word(keys[item], word);
            }
        }
    }
    barrier();
    uint fitting = min(listed, push.output_len - min(runs_before, push.output_len));
    for (uint entry = gl_LocalInvocationIndex; entry < fitting; entry += WORKGROUP) {
        uint at = push.target_keys_at + runs_before + entry;
        STORE_KEY_OF_RUN(target_keys, at, listed_key(entry), entry > 0u, entry + 1u < fitting,
                         listed_key(entry + 1u));
    }
}

uint number_of(uint heads, uint item, uint runs_before) {
    return runs_before + rank_of(heads, item) - uint(!is_marked(heads, item));
}

void write_numbers(uint first, uint len, uint heads, uint runs_before) {
    if (RUN == 4u && len - first >= TILE && push.numbers_at % 4u == 0u) {
        UNROLLED_FOR(row, ROWS) {
            uvec4 quad = uvec4(0u);
            UNROLLED_FOR(i, RUN) {
                quad[i] = number_of(heads, row * RUN + i, runs_before);
            }
            number_quads[(push.numbers_at + first + element_of(row * RUN)) / 4u] = quad;
        }
        return;
    }
    UNROLLED_FOR(item, ITEMS) {
        uint index = first + element_of(item);
        if (index < len) {
            numbers[push.numbers_at + index] = number_of(heads, item, runs_before);
        }
    }
}

void finish(Result all, uint len) {
    end_run(all, len);
    count[push.count_at] = min(all.x, push.output_len);
    if (wants(ALL_RUNS)) {
        count[push.count_at + 1u] = all.x;
    }
}

void main() {
    uint len = extent_len();
    uint tiles = ceil_div(len, TILE);
    uint tile = take_tile();
    bool leads = gl_LocalInvocationIndex == 0u;
    if (tile >= tiles) {
        if (tile == 0u && leads) {
            finish(identity(), 0u);
        }
        return;
    }
    uint first = tile * TILE;
    uint heads = find_heads(first, len);
    Result in_tile = Result(rank_marks(heads), 0u);
    if (wants(OFFSETS | COUNTS) && in_tile.x != 0u) {
        list_indices(first, heads);
        in_tile.y = LISTED(in_tile.x - 1u);
    }
    Result before_tile = look_back(tile, in_tile);
    if (wants(OFFSETS | COUNTS)) {
        end_listed_runs(before_tile, in_tile.x);
    }
    if (wants(KEYS) && in_tile.x != 0u) {
        write_keys(heads, before_tile.x, in_tile.x);
    }
    if (wants(NUMBERS)) {
        write_numbers(first, len, heads, before_tile.x);
    }
    if (tile == tiles - 1u && leads) {
        finish(combine(before_tile, in_tile), len);
    }
}
