// What the comparison sorts move: a key with its first index. Values follow by that index at the
// end.

#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#endif
#include "order.glsl"

layout(constant_id = 1) const uint VKP_SHORT = 1024;
// Words of a value. A grade's are its indices.
layout(constant_id = 2) const uint VKP_VALUE_WORDS = 0;
layout(constant_id = 3) const bool VKP_MAKES_INDICES = false;

struct VkpItem {
    Key key;
    uint index;
};

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer TargetKeys { Key target_keys[]; };
layout(binding = 2) buffer Values { uint values[]; };
layout(binding = 4) coherent buffer FirstSide { VkpItem first_side[]; };
layout(binding = 5) coherent buffer SecondSide { VkpItem second_side[]; };
// A kernel has only eight bindings, so these two change roles. Mostly the values wait in `spare`,
// and `given` is the state. With `gives_values`, `given` is the source's values and `spare` the
// state.
layout(binding = 3) coherent buffer Spare { uint spare[]; };
layout(binding = 6) readonly buffer Given { uint given[]; };
layout(binding = 7) readonly buffer Offsets { uint offsets[]; };
layout(push_constant) uniform Push {
    ORDER_MEMBERS
    uint capacity;
    uint source_keys_at;
    uint target_keys_at;
    uint values_at;
    uint offsets_at;
    uint row_len;
    uint by_columns;
    uint absolute;
    uint given_at;
    uint gives_values;
    uint writes_keys;
    // Longer segments are left to the merge sort.
    uint longest;
} push;

// The first word of the state.
#define sort_len (push.gives_values != 0u ? spare[0] : given[push.given_at])

#include "compare.glsl"

bool vkp_sort_less(VkpItem a, VkpItem b) {
    return goes_before(a.key, b.key);
}

// Makes element `index` an item of the first side.
void vkp_take(uint index) {
    Key key = STORED_KEY(source_keys, push.source_keys_at + index);
    first_side[index] = VkpItem(encode_key(key, push.encoding), index);
    if (!VKP_MAKES_INDICES && push.gives_values == 0u) {
        UNROLLED_FOR(word, VKP_VALUE_WORDS) {
            uint at = index * VKP_VALUE_WORDS + word;
            spare[at] = values[push.values_at + at];
        }
    }
}

// Makes `item` element `index` of the result. A grade's indices count from `origin`.
void vkp_give(VkpItem item, uint index, uint origin) {
    if (push.writes_keys != 0u) {
        STORE_KEY(target_keys, push.target_keys_at + index, decode_key(item.key, push.encoding));
    }
    if (VKP_MAKES_INDICES) {
        values[push.values_at + index] = item.index - (push.absolute != 0u ? 0u : origin);
        return;
    }
    // Where segments overlap, workgroups race and an item can hold garbage.
    uint source = min(item.index, push.capacity - 1u);
    UNROLLED_FOR(word, VKP_VALUE_WORDS) {
        uint at = source * VKP_VALUE_WORDS + word;
        values[push.values_at + index * VKP_VALUE_WORDS + word] =
            push.gives_values != 0u ? given[push.given_at + at] : spare[at];
    }
}
