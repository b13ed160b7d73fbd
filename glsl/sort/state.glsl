// What the dispatches of one sort tell each other. prepare.comp starts it.

// The most passes of a sort: one for each byte of a 64-bit key.
#define MAX_PASSES 8

// Each binding of it is declared `buffer ... { STATE_MEMBERS };`.
struct State {
    // Keys, or segments where offsets give them.
    uint len;
    // Of a whole input: the keys in each tile but the last, and the number of tiles.
    uint tile_len;
    uint tiles;
    // RADIX per tile: the length that accumulate scans.
    uint counts_len;
    // Per pass: the next tile of one sweep.
    uint tickets[8];
    // The segments of each length class.
    uint class_counts[8];
    // The tiles of all long segments, and those that are in the tile table so far.
    uint long_tiles;
    uint placed_tiles;
    // Whether an offset is less than the one before it.
    uint disordered;
    // How the keys differ; see differences.glsl.
    uint varying_digits;
    uvec2 all_edges;
    uvec2 first_key;
    // Keeps the atomics above off the cache lines of the offsets.
    uint padding[4];
};

// The offsets are per long segment, digit of the key and value of that digit: the keys that have a
// smaller value there.
#define STATE_MEMBERS State state; uint digit_offsets[];
