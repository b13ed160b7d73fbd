// As copy_words.glsl, for elements of SIZE bytes. Each invocation puts one word together. The push
// block's source_lead and target_lead are the bytes of the first word that lie before the slice.

layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };

// Byte `at` of the elements that `indices` names.
uint fetch(uint at) {
    uint index = indices[at / SIZE];
    if (index >= push.source_len) {
        return 0u;
    }
    uint from = push.source_lead + index * SIZE + at % SIZE;
    return (source[push.source_at + from / 4u] >> (8u * (from % 4u))) & 0xFFu;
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

void copy_elements(uint first, uint count) {
    uint start = push.target_lead + first * SIZE;
    uint end = start + count * SIZE;
    for (uint word = start / 4u + gl_LocalInvocationIndex; word < ceil_div(end, 4u); word += WORKGROUP) {
        uint bits = 0u;
        uint mask = 0u;
        UNROLLED_FOR(part, 4u) {
            uint at = 4u * word + part;
            if (at >= start && at < end) {
                bits |= fetch(at - start) << (8u * part);
                mask |= 0xFFu << (8u * part);
            }
        }
        store(word, bits, mask);
    }
}
