// The keys and values that a pass moves from `source` to `target`.

#if VALUE_WORDS == 2
#define Value uvec2
#else
#define Value uint
#endif

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) writeonly buffer TargetKeys { Key target_keys[]; };
layout(binding = 2) readonly buffer SourceValues { Value source_values[]; };
layout(binding = 3) writeonly buffer TargetValues { Value target_values[]; };

// The first members of the push constants. A grade's first pass has MAKE_INDICES in `flags`, and
// its last DROP_KEYS.
#define DATA_MEMBERS \
    uvec3 encoding; \
    uint flags; \
    uvec2 bit_range; \
    uint source_keys_at; \
    uint target_keys_at; \
    uint source_values_at; \
    uint target_values_at;

const uint MAKE_INDICES = 1u;
const uint DROP_KEYS = 2u;
// The indices count from the start of the keys, not of their segment.
const uint ABSOLUTE = 4u;
