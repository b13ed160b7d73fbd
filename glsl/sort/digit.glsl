// Digits of encoded keys, and the shape of a tile.

#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "vkprim/prefix_add.glsl"
#include "order.glsl"

// Keys per invocation. An odd number keeps `staging_ascends` free of bank conflicts.
layout(constant_id = 1) const uint KEYS = 15;
layout(constant_id = 9) const uint DIGIT_BITS = 8;

// The most keys that a tile holds.
const uint TILE = WORKGROUP * KEYS;
const uint RADIX = 1u << DIGIT_BITS;

struct Tile {
    uint first;
    uint len;
    // Among the tiles of its segment, or of the whole input. Only the last may be shorter.
    uint index;
    uint segment;
    // The first element of its segment.
    uint origin;
};

// Of a whole input of `len` keys, which is cut into tiles of `tile_len`.
Tile tile_at(uint index, uint tile_len, uint len) {
    uint first = index * tile_len;
    return Tile(first, min(len - first, tile_len), index, 0u, 0u);
}

// Each invocation does the bookkeeping of this many neighbouring digits.
const uint OWNED = (RADIX + WORKGROUP - 1u) / WORKGROUP;

uint first_owned_digit = vkp_thread * OWNED;

uint owned_digit(uint which) {
    return OWNED == 1u ? vkp_thread : first_owned_digit + which;
}

// A workgroup can have more invocations than there are digits.
bool owns_digit(uint which) {
    return OWNED * WORKGROUP == RADIX || owned_digit(which) < RADIX;
}

// Where a digit lies in a key.
struct Digit {
    uint shift;
    uint mask;
};

// Digits are numbered from the least significant. The top one may be narrower than the rest.
Digit digit_at(uvec2 bit_range, uint number) {
    uint shift = bit_range.x + number * DIGIT_BITS;
    return Digit(shift, (1u << min(bit_range.y - shift, DIGIT_BITS)) - 1u);
}

uint digits_in(uvec2 bit_range) {
    return (bit_range.y - bit_range.x + DIGIT_BITS - 1u) / DIGIT_BITS;
}

uint bits_of(Key number, Digit digit) {
#if KEY_WORDS == 1
    // One instruction on AMD, once the compiler can see that the width is under 32.
    return bitfieldExtract(number, int(digit.shift), bitCount(digit.mask) & 31);
#else
    // A digit may run on from the low word into the top one. Where it cannot, the top word is
    // shifted up so far that the mask removes it.
    bool starts_low = digit.shift < 32u;
    uint top_shift = starts_low ? min(32u - digit.shift, 31u) : 31u;
    uint start = (starts_low ? number.x : number.y) >> (digit.shift & 31u);
    return (start | number.y << top_shift) & digit.mask;
#endif
}

#define digit_of(encoded, digit) bits_of(compared(encoded), digit)
