// Digits of encoded keys, and the shape of a tile.

#include "vkprim/workgroup.glsl"
#include "vkprim/grid.glsl"
#include "vkprim/prefix_add.glsl"
#include "order.glsl"

// Keys per invocation. An odd number keeps `staging_ascends` free of bank conflicts.
layout(constant_id = 1) const uint KEYS = 15;
layout(constant_id = 9) const uint DIGIT_BITS = 8;

const uint TILE = WORKGROUP * KEYS;
const uint RADIX = 1u << DIGIT_BITS;

struct Tile {
    uint first;
    uint len;
    // Among the tiles of its segment, or of the whole input. All but the last are full.
    uint index;
    uint segment;
};

// The first element of the tile's segment.
uint origin_of(Tile tile) {
    return tile.first - tile.index * TILE;
}

Tile tile_at(uint index, uint len) {
    return Tile(index * TILE, min(len - index * TILE, TILE), index, 0u);
}

// Each invocation does the bookkeeping of this many neighbouring digits.
const uint OWNED = (RADIX + WORKGROUP - 1u) / WORKGROUP;

// RADIX or more where the invocation has no such digit.
uint owned_digit(uint which) {
    return vkp_thread * OWNED + which;
}

// The bits of one pass.
struct Digit {
    uint shift;
    uint mask;
};

Digit digit_of_pass(uvec2 bit_range, uint pass) {
    uint shift = bit_range.x + pass * DIGIT_BITS;
    return Digit(shift, (1u << min(bit_range.y - shift, DIGIT_BITS)) - 1u);
}

uint passes_of(uvec2 bit_range) {
    return (bit_range.y - bit_range.x + DIGIT_BITS - 1u) / DIGIT_BITS;
}

uint bits_of(Key number, Digit digit) {
    return key_bits_from(number, digit.shift) & digit.mask;
}

#define digit_of(encoded, digit) bits_of(compared(encoded), digit)
