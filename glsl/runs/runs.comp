// Finds the runs of equal neighbouring keys, in one pass. A run's first element is its head.
// Reads: source keys, status (cleared by prepare). Writes: count, status, and those that the caller
// wants of offsets, target keys, counts and numbers.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/keys.glsl"
#include "../tile/extent.glsl"

layout(constant_id = 1) const uint ROWS = 16;
#include "../tile/stretch.glsl"

// The flags of `push.wanted`.
const uint OFFSETS = 1u, KEYS = 2u, COUNTS = 4u, NUMBERS = 8u, ALL_RUNS = 16u;

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) writeonly buffer Offsets { uint offsets[]; };
layout(binding = 2) buffer TargetKeys { Key target_keys[]; };
layout(binding = 3) writeonly buffer Counts { uint counts[]; };
layout(binding = 5) writeonly buffer Numbers { uint numbers[]; };
layout(binding = 6) writeonly buffer Count { uint count[]; };
layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    uint wanted;
    uint source_keys_at, offsets_at, target_keys_at, counts_at, numbers_at, count_at;
    // The runs that the outputs hold. Any more are left out.
    uint output_len;
} push;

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

Key load_key(uint index) {
    return STORED_KEY(source_keys, push.source_keys_at + index);
}

bool differ(Key a, Key b) {
    Key difference = ordinal_of(a, push.order.encoding) ^ ordinal_of(b, push.order.encoding);
    return (difference & key_mask(push.order.bit_range)) != Key(0u);
}

Result tile_total(uint tile) {
    Result sum = identity();
    for (uint row = 0u; row < ROWS; ++row) {
        uint index = tile * TILE + element_of(row);
        if (index == 0u || differ(load_key(index), load_key(max(index, 1u) - 1u))) {
            sum = combine(sum, Result(1u, index));
        }
    }
    return workgroup_total(sum);
}

#include "../tile/look_back.glsl"

Key keys[ROWS];

Key key_of_lane_before(Key key) {
    uint lane = (vkp_lane - 1u) & (vkp_lanes - 1u);
    uint top = vkp_shuffle(top_word(key), lane);
    return key_of_words(KEY_WORDS == 1 ? top : vkp_shuffle(key_word(key, 0u), lane), top);
}

// A bit for each row. Elements past the end repeat the last, and so are no heads.
uint find_heads(uint first, uint len) {
    UNROLLED_FOR(row, ROWS) {
        keys[row] = load_key(min(first + element_of(row), len - 1u));
    }
    // What the first lane follows: at first a key in memory, and then the last lane's of each row.
    Key above = Key(0u);
    if (vkp_lane == 0u) {
        above = load_key(clamp(first + element_of(0u), 1u, len) - 1u);
    }
    uint heads = uint(first + element_of(0u) == 0u);
    UNROLLED_FOR(row, ROWS) {
        Key beside = key_of_lane_before(keys[row]);
        heads |= uint(differ(keys[row], vkp_lane == 0u ? above : beside)) << row;
        above = beside;
    }
    return heads;
}

// -1 where there is none.
int highest_lane(uvec4 ballot) {
    ivec4 bits = findMSB(ballot);
    return ballot.w != 0u ? 96 + bits.w : ballot.z != 0u ? 64 + bits.z
         : ballot.y != 0u ? 32 + bits.y : bits.x;
}

// What is `before` element `index` ends there.
void end_run(Result before, uint index) {
    if (wants(OFFSETS) && before.x <= push.output_len) {
        offsets[push.offsets_at + before.x] = index;
    }
    if (wants(COUNTS) && before.x - 1u < push.output_len) {
        counts[push.counts_at + before.x - 1u] = index - before.y;
    }
}

// `before`, and then the heads of a ballot whose first lane has element `first`.
Result with_heads(Result before, uvec4 ballot, uint first) {
    before.x += vkp_count_lanes(ballot);
    if (wants(COUNTS) && ballot != uvec4(0u)) {
        before.y = first + uint(highest_lane(ballot));
    }
    return before;
}

void write_runs(uint first, uint len, uint heads, Result before_row) {
    UNROLLED_FOR(row, ROWS) {
        uint index = first + element_of(row);
        bool is_head = (heads >> row & 1u) != 0u;
        uvec4 ballot = vkp_ballot(is_head) & vkp_lanes_below(vkp_lanes);
        uvec4 earlier = ballot & vkp_lanes_below(vkp_lane);
        if (is_head) {
            Result before = with_heads(before_row, earlier, index - vkp_lane);
            end_run(before, index);
            if (wants(KEYS) && before.x < push.output_len) {
                STORE_KEY(target_keys, push.target_keys_at + before.x, keys[row]);
            }
        }
        if (wants(NUMBERS) && index < len) {
            numbers[push.numbers_at + index] =
                before_row.x + vkp_count_lanes(earlier) - uint(!is_head);
        }
        if (ballot != uvec4(0u)) {
            before_row = with_heads(before_row, ballot, index - vkp_lane);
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
    Result own = Result(bitCount(heads), heads != 0u ? first + element_of(findMSB(heads)) : 0u);
    Result in_stretch, in_tile;
    subgroup_exclusive(own, in_stretch);
    Result before_stretch = subgroups_before(in_stretch, in_tile);
    Result before_tile = look_back(tile, in_tile);
    write_runs(first, len, heads, combine(before_tile, before_stretch));
    if (tile == tiles - 1u && leads) {
        finish(combine(before_tile, in_tile), len);
    }
}
