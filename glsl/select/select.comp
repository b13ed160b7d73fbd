// Moves the elements whose flag is not zero to the front of the target, in order. With a custom
// predicate, the flags are the elements that it tests.
// Reads: flags, source, status (cleared by prepare). Writes: target, count, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#endif
// With its constants left as they are, the sum of u32.
#include "../tile/operator.glsl"
#include "../tile/lanes.glsl"

layout(constant_id = 1) const uint ROWS = 8;
// The words of an element, or with IN_BYTES its bytes.
layout(constant_id = 2) const uint SIZE = 1;
// Whether each kept element's index is written in its place.
layout(constant_id = 3) const bool INDICES = false;
// Whether the count is followed by the number of set flags, which may be more than the target
// holds.
layout(constant_id = 4) const bool ALSO_WANTED = false;
// Whether the other elements follow, in their order. That needs the number of set flags, which a
// dispatch with ONLY_COUNTS first adds to a word of the status that look-back leaves free.
layout(constant_id = 5) const bool PARTITION = false;
layout(constant_id = 6) const bool ONLY_COUNTS = false;
const uint ALL_KEPT = 1u;
#include "../tile/stretch.glsl"
// Only single words coalesce when each invocation moves its own elements. All others are listed
// in shared memory, and copied by the whole workgroup.
const bool LISTS = IN_BYTES == 1 || SIZE > 1u;

#ifdef VKP_CUSTOM
layout(binding = 2) readonly buffer Flags { Element flags[]; };
#define FLAG_AT(index) uint(VKP_LOAD(flags[push.flags_at + (index)], index))
#else
layout(binding = 2) readonly buffer Flags { uint flags[]; };
#define FLAG_AT(index) flags[push.flags_at + (index)]
#endif
layout(binding = 3) writeonly buffer Count { uint count[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at, flags_at, count_at;
    uint source_len, source_lead, target_lead;
    // The elements that the target holds. Any more are left out.
    uint output_len;
    uint params[16];
} push;

shared uint indices[LISTS ? TILE : 1u];
#if IN_BYTES
#include "copy_bytes.glsl"
#else
#include "copy_words.glsl"
#endif

#define VKP_NAME workgroup_total
#define VKP_TYPE uint
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/reduce.glsl"

uint index_of(uint tile, uint row) {
    return tile * TILE + element_of(row);
}

Result tile_total(uint tile) {
    uint kept = 0u;
    for (uint row = 0u; row < ROWS; ++row) {
        kept += uint(FLAG_AT(index_of(tile, row)) != 0u);
    }
    return Result(workgroup_total(kept), 0u);
}

#include "../tile/look_back.glsl"

// The elements before each that its subgroup keeps, with this added if it is not kept itself.
const uint DROPPED = 0x80000000u;
uint ranks[ROWS];

uint rank_stretch(uint tile, uint len) {
    UNROLLED_FOR(row, ROWS) {
        ranks[row] = 0u;
        if (index_of(tile, row) < len) {
            ranks[row] = FLAG_AT(index_of(tile, row));
        }
    }
    uint kept = 0u;
    UNROLLED_FOR(row, ROWS) {
        bool keeps = ranks[row] != 0u;
        ranks[row] = rank_vote(keeps, kept) | (keeps ? 0u : DROPPED);
    }
    return kept;
}

// Where a row's element goes, if `before` are kept ahead of its stretch, and those that are dropped
// start at `dropped_from`. `index` counts from the same start. It is DROPPED or more for nowhere.
uint place_of(uint row, uint index, uint before, uint dropped_from) {
    uint kept = before + ranks[row];
    return PARTITION && kept >= DROPPED ? dropped_from + index - (kept - DROPPED) : kept;
}

void list_stretch(uint tile, uint before, uint kept_in_tile) {
    UNROLLED_FOR(row, ROWS) {
        uint place = place_of(row, element_of(row), before, kept_in_tile);
        if (place < DROPPED) {
            indices[place] = index_of(tile, row);
        }
    }
    barrier();
}

void move_stretch(uint tile, uint len, uint before, uint all_kept) {
    // In a partition, elements past the end get places past it too.
    uint end = min(push.output_len, len);
    // Every row is loaded before any is stored, so that the loads overlap.
    uint moved[ROWS];
    UNROLLED_FOR(row, ROWS) {
        moved[row] = index_of(tile, row);
        ranks[row] = place_of(row, index_of(tile, row), before, all_kept);
        if (!INDICES && ranks[row] < end) {
            moved[row] = source[push.source_at + moved[row]];
        }
    }
    UNROLLED_FOR(row, ROWS) {
        if (ranks[row] < end) {
            target[push.target_at + ranks[row]] = moved[row];
        }
    }
}

// Copies `count` listed elements from number `from` on, as far as the target has room.
void copy_fitting(uint first, uint from, uint count) {
    copy_elements(first, from, min(count, push.output_len - min(first, push.output_len)));
}

void main() {
    uint len = extent_len();
    // An empty input has a tile too, which writes the count.
    uint tiles = max(ceil_div(len, TILE), 1u);
    uint tile = ONLY_COUNTS ? workgroup_index() : take_tile();
    if (tile >= tiles) {
        return;
    }
    Result total;
    uint before_stretch = subgroups_before(Result(rank_stretch(tile, len), 0u), total).x;
    if (ONLY_COUNTS) {
        if (gl_LocalInvocationIndex == 0u) {
            atomicAdd(status[ALL_KEPT], total.x);
        }
        return;
    }
    uint all_kept = PARTITION ? status[ALL_KEPT] : 0u;
    uint before_tile = look_back(tile, total).x;
    if (LISTS) {
        list_stretch(tile, before_stretch, total.x);
        copy_fitting(before_tile, 0u, total.x);
        if (PARTITION) {
            uint first = tile * TILE;
            copy_fitting(all_kept + first - before_tile, total.x, min(len - first, TILE) - total.x);
        }
    } else {
        move_stretch(tile, len, before_tile + before_stretch, all_kept);
    }
    if (tile == tiles - 1u && gl_LocalInvocationIndex == 0u) {
        uint wanted = before_tile + total.x;
        count[push.count_at] = min(wanted, push.output_len);
        if (ALSO_WANTED) {
            count[push.count_at + 1u] = wanted;
        }
    }
}
