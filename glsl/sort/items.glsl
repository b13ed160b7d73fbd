// What the comparison sorts move: a key with its first index. Values follow by that index at the
// end.

#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "../tile/extent.glsl"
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
// In place, the values wait in `spare` until their keys are sorted. Out of place they are read
// from `source_values`. Quicksort has no ninth binding for its length, so it gets the sort's state
// in whichever of the two has no values.
layout(binding = 3) coherent buffer Spare { uint spare[]; };
layout(binding = 6) readonly buffer SourceValues { uint source_values[]; };

struct Items {
    uint source_keys_at, target_keys_at, values_at, source_values_at;
    uint absolute, has_source_values, writes_keys;
};

layout(push_constant) uniform Push {
    Order order;
    Extent extent;
    Items items;
    // Each kernel may have one more.
#ifdef OWN_ARGUMENT
    uint OWN_ARGUMENT;
#endif
} push;

#include "compare.glsl"

bool vkp_sort_less(VkpItem a, VkpItem b) {
    return goes_before(a.key, b.key);
}

// Makes element `index` an item of the first side.
void vkp_take(uint index) {
    Key key = STORED_KEY(source_keys, push.items.source_keys_at + index);
    first_side[index] = VkpItem(encode_key(key, push.order.encoding), index);
    if (!VKP_MAKES_INDICES && push.items.has_source_values == 0u) {
        UNROLLED_FOR(word, VKP_VALUE_WORDS) {
            uint at = index * VKP_VALUE_WORDS + word;
            spare[at] = values[push.items.values_at + at];
        }
    }
}

// Makes `item` element `index` of the result. A grade's indices count from `origin`.
void vkp_give(VkpItem item, uint index, uint origin) {
    if (push.items.writes_keys != 0u) {
        STORE_KEY(target_keys, push.items.target_keys_at + index, decode_key(item.key, push.order.encoding));
    }
    if (VKP_MAKES_INDICES) {
        values[push.items.values_at + index] = item.index - (push.items.absolute != 0u ? 0u : origin);
        return;
    }
    // Where segments overlap, workgroups race and an item can hold garbage.
    uint source = min(item.index, push.extent.capacity - 1u);
    UNROLLED_FOR(word, VKP_VALUE_WORDS) {
        uint at = source * VKP_VALUE_WORDS + word;
        values[push.items.values_at + index * VKP_VALUE_WORDS + word] =
            push.items.has_source_values != 0u ? source_values[push.items.source_values_at + at]
                                               : spare[at];
    }
}
