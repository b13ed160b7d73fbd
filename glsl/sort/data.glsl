// The keys and values that a pass moves from `source` to `target`. Follows order.glsl.

#if VALUE_WORDS == 2
#define Value uvec2
#else
#define Value uint
#endif

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer TargetKeys { Key target_keys[]; };
layout(binding = 2) readonly buffer SourceValues { Value source_values[]; };
layout(binding = 3) writeonly buffer TargetValues { Value target_values[]; };

// What one dispatch moves, and how: the push constant `Move data`.
struct Move {
    uint flags;
    uint index_bits;
    uint source_keys_at;
    uint target_keys_at;
    uint source_values_at;
    uint target_values_at;
};

// The flags. The values are the keys' indices, and are not read.
const uint MAKE_INDICES = 1u;
// The keys are not written.
const uint DROP_KEYS = 2u;
// The indices count from the start of the keys, not of their segment.
const uint ABSOLUTE = 4u;
// The keys are packed words: an index in the low `index_bits`, and above it a key's unsorted bits.
const uint PACKED = 8u;
// Only the index of each packed word is written.
const uint UNPACK = 16u;
// The source's keys have to be encoded, and the target's decoded. Keys stay encoded from the first
// pass to the last, and unsigned ascending ones are their own encoding.
const uint ENCODE = 32u;
const uint DECODE = 64u;

#define has_flag(flag) ((push.data.flags & (flag)) != 0u)
