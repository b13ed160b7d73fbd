// Sorts segments of up to GROUP keys, many to a workgroup: each key counts those that go before it.
// Reads: source keys and values, the list and its length. Writes: target keys and values.
#version 450
#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "vkprim/key.glsl"
#include "data.glsl"

// A multiple of STEP that divides the workgroup.
layout(constant_id = 1) const uint GROUP = 32;
// Keys per invocation, each of another segment, so that several loads are in flight.
layout(constant_id = 2) const uint ROWS = 4;
const uint STEP = 8u;

layout(binding = 4) readonly buffer ListLen { uint list_len[]; };
layout(binding = 5) readonly buffer List { uvec2 list[]; };
layout(push_constant) uniform Push { DATA_MEMBERS uint list_len_at; uint list_at; } push;

shared Key compared[ROWS * WORKGROUP];
// The source may be the target. Passing everything through here ends all loads before any store.
shared Key sorted_keys[ROWS * WORKGROUP];
shared Value sorted_values[VALUE_WORDS > 0 ? ROWS * WORKGROUP : 1u];

uint element = gl_LocalInvocationIndex % GROUP;
uvec2 ranges[ROWS];
Key keys[ROWS];
Value values[ROWS];

uint slot_of(uint row) {
    return row * WORKGROUP + gl_LocalInvocationIndex;
}

// Invocations without a key read a neighbour's, so that no load needs a branch.
void load_segments(uint first, uint listed) {
    UNROLLED_FOR(row, ROWS) {
        ranges[row] = list[push.list_at + min(first + slot_of(row) / GROUP, listed - 1u)];
    }
    UNROLLED_FOR(row, ROWS) {
        uint index = ranges[row].x + min(element, ranges[row].y - 1u);
        keys[row] = source_keys[push.source_keys_at + index];
        values[row] = Value((push.flags & ABSOLUTE) != 0u ? index : element);
#if VALUE_WORDS > 0
        if ((push.flags & MAKE_INDICES) == 0u) {
            values[row] = source_values[push.source_values_at + index];
        }
#endif
        ranges[row].y = first + slot_of(row) / GROUP < listed ? ranges[row].y : 0u;
    }
}

uint rank_of(uint row) {
    uint first = slot_of(row) - element;
    Key own = compared[first + element];
    uint rank = 0u;
    for (uint start = 0u; start < ranges[row].y; start += STEP) {
        UNROLLED_FOR(step, STEP) {
            Key other = compared[first + start + step];
            rank += uint(start + step < element ? !key_less(own, other) : key_less(other, own));
        }
    }
    return rank;
}

void main() {
    uint listed = list_len[push.list_len_at];
    uint first = workgroup_index() * (ROWS * WORKGROUP / GROUP);
    if (first >= listed) {
        return;
    }
    load_segments(first, listed);
    UNROLLED_FOR(row, ROWS) {
        Key key = encode_key(keys[row], push.encoding) & key_mask(push.bit_range);
        compared[slot_of(row)] = element < ranges[row].y ? key : LAST_KEY;
    }
    barrier();
    UNROLLED_FOR(row, ROWS) {
        if (element < ranges[row].y) {
            uint slot = slot_of(row) - element + rank_of(row);
            sorted_keys[slot] = keys[row];
            if (VALUE_WORDS > 0) {
                sorted_values[slot] = values[row];
            }
        }
    }
    barrier();
    UNROLLED_FOR(row, ROWS) {
        uint index = ranges[row].x + element;
        if (element < ranges[row].y && (push.flags & DROP_KEYS) == 0u) {
            target_keys[push.target_keys_at + index] = sorted_keys[slot_of(row)];
        }
#if VALUE_WORDS > 0
        if (element < ranges[row].y) {
            target_values[push.target_values_at + index] = sorted_values[slot_of(row)];
        }
#endif
    }
}
