// What the comparison sorts move: a key with its first index. Values wait in `spare_values`, and
// follow by that index at the end.

#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#ifdef VKP_CUSTOM
#include "vkprim_operator.glsl"
#else
#include "vkprim/key.glsl"
#endif
#include "state.glsl"

layout(constant_id = 1) const uint VKP_SHORT = 1024;
// Words of a value. A grade's are its indices.
layout(constant_id = 2) const uint VKP_VALUE_WORDS = 0;
layout(constant_id = 3) const bool VKP_IS_GRADE = false;

struct VkpItem {
    Key key;
    uint index;
};

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) writeonly buffer TargetKeys { Key target_keys[]; };
layout(binding = 2) buffer Values { uint values[]; };
layout(binding = 3) coherent buffer SpareValues { uint spare_values[]; };
layout(binding = 4) coherent buffer FirstSide { VkpItem first_side[]; };
layout(binding = 5) coherent buffer SecondSide { VkpItem second_side[]; };
layout(binding = 6) readonly buffer State { STATE_MEMBERS };
layout(binding = 7) readonly buffer Offsets { uint offsets[]; };
layout(push_constant) uniform Push {
    uvec3 encoding;
    uint capacity;
    uvec2 bit_range;
    uint source_keys_at;
    uint target_keys_at;
    uint values_at;
    uint offsets_at;
    uint row_len;
    uint by_columns;
    uint absolute;
} push;

#ifdef VKP_CUSTOM
#define encode_key(key, encoding) (key)
#define decode_key(key, encoding) (key)
bool vkp_sort_less(VkpItem a, VkpItem b) {
    bool descending = push.encoding.y != 0u;
    return less(descending ? b.key : a.key, descending ? a.key : b.key);
}
#else
bool vkp_sort_less(VkpItem a, VkpItem b) {
    return key_less(a.key & key_mask(push.bit_range), b.key & key_mask(push.bit_range));
}
#endif

// Makes element `index` an item of the first side.
void vkp_take(uint index) {
    Key key = source_keys[push.source_keys_at + index];
    first_side[index] = VkpItem(encode_key(key, push.encoding), index);
    if (!VKP_IS_GRADE) {
        UNROLLED_FOR(word, VKP_VALUE_WORDS) {
            uint at = index * VKP_VALUE_WORDS + word;
            spare_values[at] = values[push.values_at + at];
        }
    }
}

// Makes `item` element `index` of the result. A grade's indices count from `origin`.
void vkp_give(VkpItem item, uint index, uint origin) {
    if (VKP_IS_GRADE) {
        values[push.values_at + index] = item.index - (push.absolute != 0u ? 0u : origin);
        return;
    }
    target_keys[push.target_keys_at + index] = decode_key(item.key, push.encoding);
    // Where segments overlap, workgroups race and an item can hold garbage.
    uint source = min(item.index, push.capacity - 1u);
    UNROLLED_FOR(word, VKP_VALUE_WORDS) {
        values[push.values_at + index * VKP_VALUE_WORDS + word] =
            spare_values[source * VKP_VALUE_WORDS + word];
    }
}
