// Moves the elements whose flag is not zero to the front of the target, in order.
// Reads: flags, source, status (cleared by prepare). Writes: target, count, status.
#version 450
#extension GL_KHR_memory_scope_semantics : require
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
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
const uint TILE = WORKGROUP * ROWS;
// Only single words coalesce when each invocation moves its own elements. All others are listed
// in shared memory, and copied by the whole workgroup.
const bool LISTS = IN_BYTES == 1 || SIZE > 1u;

layout(binding = 2) readonly buffer Flags { uint flags[]; };
layout(binding = 3) writeonly buffer Count { uint count[]; };
layout(push_constant) uniform Push {
    uint device_len_at, len, len_on_device;
    uint source_at, target_at, flags_at, count_at;
    uint source_len, source_lead, target_lead;
    // The elements that the target holds. Any more are left out.
    uint room;
} push;
#include "vkprim/given_len.glsl"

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

// Each subgroup has a stretch of ROWS rows, so that its writes are contiguous.
uint index_of(uint tile, uint row) {
    return tile * TILE + (vkp_subgroup * ROWS + row) * vkp_lanes + vkp_lane;
}

Result tile_total(uint tile) {
    uint kept = 0u;
    for (uint row = 0u; row < ROWS; ++row) {
        kept += uint(flags[push.flags_at + index_of(tile, row)] != 0u);
    }
    return Result(workgroup_total(kept), 0u);
}

#include "../tile/look_back.glsl"

const uint DROPPED = ~0u;
// Each element's place among those that its subgroup keeps.
uint ranks[ROWS];

uint rank_stretch(uint tile, uint len) {
    UNROLLED_FOR(row, ROWS) {
        ranks[row] = 0u;
        if (index_of(tile, row) < len) {
            ranks[row] = flags[push.flags_at + index_of(tile, row)];
        }
    }
    uint kept = 0u;
    UNROLLED_FOR(row, ROWS) {
        uvec4 ballot = vkp_ballot(ranks[row] != 0u);
        uint rank = kept + vkp_count_lanes(ballot & vkp_lanes_below(vkp_lane));
        ranks[row] = ranks[row] != 0u ? rank : DROPPED;
        kept += vkp_count_lanes(ballot & vkp_lanes_below(vkp_lanes));
    }
    return kept;
}

void list_stretch(uint tile, uint before) {
    UNROLLED_FOR(row, ROWS) {
        if (ranks[row] != DROPPED) {
            indices[before + ranks[row]] = index_of(tile, row);
        }
    }
    barrier();
}

uint room_after(uint kept) {
    return push.room - min(kept, push.room);
}

void move_stretch(uint tile, uint before) {
    // DROPPED is past any room.
    uint room = room_after(before);
    // Every row is loaded before any is stored, so that the loads overlap.
    uint moved[ROWS];
    UNROLLED_FOR(row, ROWS) {
        moved[row] = index_of(tile, row);
        if (!INDICES && ranks[row] < room) {
            moved[row] = source[push.source_at + moved[row]];
        }
    }
    UNROLLED_FOR(row, ROWS) {
        if (ranks[row] < room) {
            target[push.target_at + before + ranks[row]] = moved[row];
        }
    }
}

void main() {
    uint len = given_len();
    // An empty input has a tile too, which writes the count.
    uint tiles = max(ceil_div(len, TILE), 1u);
    uint tile = take_tile();
    if (tile >= tiles) {
        return;
    }
    Result total;
    uint before_stretch = subgroups_before(Result(rank_stretch(tile, len), 0u), total).x;
    uint before_tile = look_back(tile, total).x;
    if (LISTS) {
        list_stretch(tile, before_stretch);
        copy_elements(before_tile, min(total.x, room_after(before_tile)));
    } else {
        move_stretch(tile, before_tile + before_stretch);
    }
    if (tile == tiles - 1u && gl_LocalInvocationIndex == 0u) {
        uint wanted = before_tile + total.x;
        count[push.count_at] = min(wanted, push.room);
        if (ALSO_WANTED) {
            count[push.count_at + 1u] = wanted;
        }
    }
}
