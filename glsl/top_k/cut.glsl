// A histogram of one digit in shared memory, and the digit at which it reaches some count.
#include "vkprim/prefix_add.glsl"

layout(constant_id = 2) const uint DIGIT_BITS = 11;
const uint RADIX = 1u << DIGIT_BITS;
// The neighbouring digits that an invocation adds up.
const uint OWNED = (RADIX + WORKGROUP - 1u) / WORKGROUP;

// A gap after each 32 counts spreads those that are OWNED apart over the banks.
shared uint counts[RADIX + RADIX / 32u];
#define COUNT_OF(digit) counts[(digit) + (digit) / 32u]

// The digit, and the count of those below it.
shared uvec2 cut;

// Finds the least digit up to which there are `wanted` keys, which is not 0, or else the last. It
// begins and ends with a barrier.
uvec2 find_cut(uint wanted) {
    barrier();
    uint first = min(vkp_thread * OWNED, RADIX);
    uint end = min(first + OWNED, RADIX);
    uint own = 0u;
    for (uint digit = first; digit < end; ++digit) {
        own += COUNT_OF(digit);
    }
    uint below = vkp_prefix_add(own);
    for (uint digit = first; digit < end && below < wanted; ++digit) {
        uint count = COUNT_OF(digit);
        if (below + count >= wanted || digit == RADIX - 1u) {
            cut = uvec2(digit, below);
        }
        below += count;
    }
    barrier();
    return cut;
}
