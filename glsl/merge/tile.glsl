// Merges runs of a tile in shared memory. Follows compare.glsl.

// Words of a value.
layout(constant_id = 2) const uint PAYLOAD = 0;
// The neighbouring elements that one invocation merges. An odd number avoids bank conflicts.
const uint ITEMS = TILE / WORKGROUP;

shared Key tile_keys[TILE];
// Where each key was when the tile was loaded, so that values move only once.
shared uint origins[PAYLOAD > 0u ? TILE : 1u];

Key held[ITEMS];
uint held_slots[ITEMS];

#define TILE_KEY(slot) tile_keys[min(slot, TILE - 1u)]
DEFINE_CUT(cut_in_tile, TILE_KEY, TILE_KEY)

#ifdef VKP_CUSTOM
shared uint cuts[WORKGROUP];
shared uint crossed;
#endif

uint own_slot() {
    return gl_LocalInvocationIndex * ITEMS;
}

uint striped_slot(uint row) {
    return row * WORKGROUP + gl_LocalInvocationIndex;
}

// Call it before the first barrier.
void begin_tile() {
#ifdef VKP_CUSTOM
    if (gl_LocalInvocationIndex == 0u) {
        crossed = 0u;
    }
#endif
}

// Holds this invocation's part of the merge of the slots from `first` to `middle` with those from
// there to `end`. Call it in workgroup-uniform control flow.
void merge_runs(uint first, uint middle, uint end) {
    uint slot = min(own_slot(), end);
    uvec2 ends = uvec2(middle, end);
    uint a = first + cut_in_tile(uvec2(first, middle), ends - uvec2(first, middle), slot - first);
    uint b = middle + slot - a;
#ifdef VKP_CUSTOM
    // With a `less` that is no order, neighbours' cuts can cross, and keys would be lost. So each
    // invocation stops where the next starts, and if any cuts cross, all keys stay where they are.
    cuts[gl_LocalInvocationIndex] = a;
    barrier();
    uint stop = min(slot + ITEMS, end);
    ends.x = stop < end ? cuts[gl_LocalInvocationIndex + 1u] : middle;
    ends.y = middle + stop - ends.x;
    if (ends.x - a > stop - slot) {
        atomicOr(crossed, 1u);
    }
    barrier();
    if (crossed != 0u) {
        a = slot;
        ends = uvec2(stop, b);
    }
#endif
    Key of_a = TILE_KEY(a);
    Key of_b = TILE_KEY(b);
    UNROLLED_FOR(item, ITEMS) {
        bool takes_b = b < ends.y && (a >= ends.x || goes_before(of_b, of_a));
        held[item] = takes_b ? of_b : of_a;
        held_slots[item] = min(takes_b ? b : a, TILE - 1u);
        Key next = TILE_KEY(held_slots[item] + 1u);
        of_a = takes_b ? of_a : next;
        of_b = takes_b ? next : of_b;
        a += uint(!takes_b);
        b += uint(takes_b);
    }
}

// Puts what is held in this invocation's slots, with the held slots as origins. It begins and ends
// with a barrier.
void stage_held() {
    barrier();
    UNROLLED_FOR(item, ITEMS) {
        tile_keys[own_slot() + item] = held[item];
        if (PAYLOAD > 0u) {
            origins[own_slot() + item] = held_slots[item];
        }
    }
    barrier();
}

// Stores the key in `slot` of a tile of `len`.
#define STORE_SLOT(keys, at, slot, len) \
    STORE_KEY_OF_RUN(keys, (at) + slot, decode_key(tile_keys[slot], push.order.encoding), slot > 0u, \
                     slot + 1u < len, decode_key(tile_keys[slot + 1u], push.order.encoding))
