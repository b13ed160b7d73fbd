// What the tiles of one sweep tell later tiles: a status word for each tile and digit.
// Follows the binding `status` and the shared `pass`.
//
// A word holds its flag with its count, so relaxed atomics are enough. It is one of:
//
//   0                                    nothing yet
//   (round + 1) << 16 | count            the tile's own keys with that digit
//   INCLUSIVE | parity << 30 | count     those, and the keys of all earlier tiles
//
// A round is a pass that does more than copy. Each round overwrites every word, and its flags
// differ from those of the round before, whose words it therefore takes for "nothing yet". So the
// histogram's one clear serves all rounds.

// For tests: tiles whose index is a multiple of this publish nothing.
layout(constant_id = 6) const uint WITHHOLD_EVERY = 0;

const uint INCLUSIVE = 1u << 31u;
const uint OWN_COUNT_BITS = 16u, INCLUSIVE_COUNT_BITS = 30u;

uint own_flag() {
    return (pass.round + 1u) << OWN_COUNT_BITS;
}

uint inclusive_flag() {
    return INCLUSIVE | (pass.round % 2u) << INCLUSIVE_COUNT_BITS;
}

// XOR with a flag leaves just the count of a word that has that flag, and more of any other word.
bool is_own_count(uint without_own_flag) {
    return without_own_flag < 1u << OWN_COUNT_BITS;
}

bool is_inclusive_count(uint without_inclusive_flag) {
    return without_inclusive_flag < 1u << INCLUSIVE_COUNT_BITS;
}

uint status_index(uint tile_number, uint which) {
    return tile_number * RADIX + owned_digit(which);
}

uint load_status(uint index) {
    return atomicLoad(status[index], gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

// For the workgroup's own tile, and a digit that this invocation owns.
void publish(uint tile_number, uint which, uint word) {
    bool is_withheld = WITHHOLD_EVERY != 0u && tile_number % max(WITHHOLD_EVERY, 1u) == 0u;
    atomicStore(status[status_index(tile_number, which)], is_withheld ? 0u : word,
        gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

// For another tile, which this workgroup has counted in its place. If that has published something
// meanwhile, it is at least as useful, and stays.
void publish_recount(uint tile_number, uint which, uint count) {
    uint index = status_index(tile_number, which);
    uint found = load_status(index);
    if (!is_own_count(found ^ own_flag()) && !is_inclusive_count(found ^ inclusive_flag())) {
        atomicCompSwap(status[index], found, own_flag() | count);
    }
}
