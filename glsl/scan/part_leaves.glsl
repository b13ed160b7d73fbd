// Where the leaves of parts start, within a window of at most TILE elements that begins with a
// chunk. A part is cut into leaves of RUN elements from its head. The window is cut into blocks of
// RUN elements from its own begin, and a leaf belongs to the block in which it starts. So a block
// has at most one leaf that continues a part, its first, and one that a part goes on from, its last.

#define VKP_NAME last_head_before
#define VKP_TYPE uint
#define VKP_IDENTITY 0u
#define VKP_COMBINE(a, b) max(a, b)
#include "vkprim/scan.glsl"

// For segments, a word for each invocation: the window's marks, and the last head before them.
shared uint window_marks[IN_ROWS ? 1u : WORKGROUP];
shared uint earlier_heads[IN_ROWS ? 1u : WORKGROUP];

// Call it before block_at. A tile has at most 32 elements for each invocation.
void stage_marks(Part window) {
    if (IN_ROWS) {
        return;
    }
    uint word = gl_LocalInvocationIndex, first = window.begin + 32u * word, heads = 0u;
    if (first < window.end) {
        uint skipped = first % 32u;
        heads = marks[first / 32u] >> skipped;
        if (skipped != 0u && first + (32u - skipped) < window.end) {
            heads |= marks[first / 32u + 1u] << (32u - skipped);
        }
    }
    uint last_of_all;
    uint own_last = heads == 0u ? 0u : 32u * word + findMSB(heads);
    uint earlier = last_head_before(own_last, last_of_all);
    window_marks[word] = heads;
    earlier_heads[word] = earlier;
    barrier();
}

struct Block {
    // Its first element, and that one's place in its chunk.
    uint first, in_chunk;
    // A bit for each element of this block and the next: set at heads, and at the window's end.
    uint heads;
    // A bit for each of its own elements: set where a leaf starts.
    uint leaves;
};

Block block_at(Part window, uint index) {
    uint at = index * RUN, first = window.begin + at;
    if (first >= window.end) {
        return Block(first, 0u, 0u, 0u);
    }
    uint heads, in_chunk;
    if (IN_ROWS) {
        uint column = first % push.extent.row_len;
        heads = row_heads(column, 2u * RUN);
        in_chunk = min(column, at);
    } else {
        uint word = at / 32u, own = window_marks[word];
        uint next = window_marks[min((at + RUN) / 32u, WORKGROUP - 1u)];
        const uint block_bits = (1u << RUN) - 1u;
        heads = own >> at % 32u & block_bits | (next >> (at + RUN) % 32u & block_bits) << RUN;
        uint up_to_first = own & (2u << at % 32u) - 1u;
        uint head = up_to_first != 0u ? 32u * word + findMSB(up_to_first) : earlier_heads[word];
        in_chunk = at - head;
    }
    uint left = min(window.end - first, 2u * RUN);
    // Where the part of the first element has its next leaf, unless it ends sooner.
    uint next_leaf = 1u << (RUN - in_chunk % RUN) % RUN;
    uint leaves = (heads & next_leaf - 1u) == 0u ? heads | next_leaf : heads;
    return Block(first, in_chunk, heads | 1u << left, leaves & (1u << min(left, RUN)) - 1u);
}

// The elements of the leaf that starts at `place` in the block.
Part leaf_at(Block block, uint place) {
    uint len = 1u + findLSB(block.heads >> (place + 1u) | 1u << (RUN - 1u));
    return Part(block.first + place, block.first + place + len);
}
