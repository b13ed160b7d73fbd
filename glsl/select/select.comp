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

// The elements of an invocation.
layout(constant_id = 1) const uint ITEMS = 16;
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

#ifdef VKP_CUSTOM
const uint RUN = 1u;
#define ELEMENTS_BINDING 2
#define ELEMENTS flags
#include "../tile/elements.glsl"
#define FLAG_AT(index) uint(VKP_LOAD(element_at(push.flags_at, index), index))
#else
// Flags are loaded four at a time, unless the tuning rules that out.
const uint RUN = ITEMS % 4u == 0u ? 4u : 1u;
layout(binding = 2) readonly buffer Flags { uint flags[]; };
layout(binding = 2) readonly buffer FlagQuads { uvec4 flag_quads[]; };
#define FLAG_AT(index) flags[push.flags_at + (index)]
#endif
#include "../tile/stretch.glsl"
#include "../tile/ranks.glsl"

layout(binding = 3) writeonly buffer Count { uint count[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint source_at, target_at, flags_at, count_at;
    uint source_len, source_lead, target_lead;
    // The elements that the target holds. Any more are left out.
    uint output_len;
    uint params[16];
} push;

// The indices of the kept elements, and in a partition those of the others after them.
const uint LIST_LEN = TILE;
#include "../tile/list.glsl"
#if IN_BYTES
#include "copy_bytes.glsl"
#else
#include "copy_words.glsl"
#endif

#define VKP_NAME workgroup_total
#define VKP_TYPE uint
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/reduce.glsl"

Result tile_total(uint tile) {
    uint kept = 0u;
    for (uint element = gl_LocalInvocationIndex; element < TILE; element += WORKGROUP) {
        kept += uint(FLAG_AT(tile * TILE + element) != 0u);
    }
    return Result(workgroup_total(kept), 0u);
}

#include "../tile/look_back.glsl"

// Marks the items to keep, in a tile of `len` elements from `first` on.
uint load_marks(uint first, uint len) {
    uint marks = 0u;
#ifndef VKP_CUSTOM
    if (RUN == 4u && len == TILE && push.flags_at % 4u == 0u) {
        UNROLLED_FOR(row, ROWS) {
            uvec4 set = min(flag_quads[(push.flags_at + first + element_of(row * RUN)) / 4u], 1u);
            marks |= (set.x | set.y << 1 | set.z << 2 | set.w << 3) << row * RUN;
        }
        return marks;
    }
#endif
    // All are loaded before any is looked at, so that the loads overlap.
    uint loaded[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        loaded[item] = 0u;
        if (element_of(item) < len) {
            loaded[item] = FLAG_AT(first + element_of(item));
        }
    }
    UNROLLED_FOR(item, ITEMS) {
        marks |= min(loaded[item], 1u) << item;
    }
    return marks;
}

void list_indices(uint first, uint marks, uint kept_in_tile) {
    UNROLLED_FOR(item, ITEMS) {
        uint kept_before = rank_of(marks, item), element = element_of(item);
        bool is_kept = is_marked(marks, item);
        if (is_kept || PARTITION) {
            uint entry = is_kept || !PARTITION ? kept_before : kept_in_tile + element - kept_before;
            LISTED(entry) = first + element;
        }
    }
    barrier();
}

// Copies `count` listed elements from number `from` on, as far as the target has room.
void copy_fitting(uint first, uint from, uint count) {
    count = min(count, push.output_len - min(first, push.output_len));
    if (!INDICES) {
        copy_elements(first, from, count);
        return;
    }
    for (uint entry = gl_LocalInvocationIndex; entry < count; entry += WORKGROUP) {
        target[push.target_at + first + entry] = LISTED(from + entry);
    }
}

void main() {
    uint len = extent_len();
    // An empty input has a tile too, which writes the count.
    uint tiles = max(ceil_div(len, TILE), 1u);
    uint tile = ONLY_COUNTS ? workgroup_index() : take_tile();
    if (tile >= tiles) {
        return;
    }
    uint first = tile * TILE, tile_len = min(len - first, TILE);
    uint marks = load_marks(first, tile_len);
    uint kept = rank_marks(marks);
    if (ONLY_COUNTS) {
        if (gl_LocalInvocationIndex == 0u) {
            atomicAdd(status[ALL_KEPT], kept);
        }
        return;
    }
    uint before_tile = look_back(tile, Result(kept, 0u)).x;
    list_indices(first, marks, kept);
    copy_fitting(before_tile, 0u, kept);
    if (PARTITION) {
        copy_fitting(status[ALL_KEPT] + first - before_tile, kept, tile_len - kept);
    }
    if (tile == tiles - 1u && gl_LocalInvocationIndex == 0u) {
        uint wanted = before_tile + kept;
        count[push.count_at] = min(wanted, push.output_len);
        if (ALSO_WANTED) {
            count[push.count_at + 1u] = wanted;
        }
    }
}
