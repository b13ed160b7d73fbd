// As copy_words.glsl, for elements of SIZE bytes. Each invocation puts one word together. The push
// block's source_lead and target_lead are the bytes of the first word that lie before the slice.

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };

// Byte `at` of the elements that the list names. It has no branch, so that a word's four loads are
// in flight at once.
uint fetch(uint at) {
    uint index = LISTED(at / SIZE);
    bool exists = index < push.source_len;
    uint from = exists ? push.source_lead + index * SIZE + at % SIZE : 0u;
    return (source[push.source_at + from / 4u] >> (8u * (from % 4u))) & (exists ? 0xFFu : 0u);
}

// A word at either end is shared with another tile, or with bytes that are not ours.
void store(uint word, uint bits, uint mask) {
    if (mask == ~0u) {
        target[push.target_at + word] = bits;
    } else if (mask != 0u) {
        atomicAnd(target[push.target_at + word], ~mask);
        atomicOr(target[push.target_at + word], bits);
    }
}

void copy_elements(uint first, uint from, uint count) {
    uint start = push.target_lead + first * SIZE;
    uint end = start + count * SIZE;
    if (count == 0u) {
        return;
    }
    for (uint word = start / 4u + gl_LocalInvocationIndex; word < ceil_div(end, 4u); word += WORKGROUP) {
        uint bits = 0u;
        uint mask = 0u;
        UNROLLED_FOR(part, 4u) {
            uint at = 4u * word + part;
            uint own = at >= start && at < end ? 0xFFu << (8u * part) : 0u;
            bits |= fetch(from * SIZE + clamp(at, start, end - 1u) - start) << (8u * part) & own;
            mask |= own;
        }
        store(word, bits, mask);
    }
}
