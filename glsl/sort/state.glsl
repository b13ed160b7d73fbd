// The members of the block that prepare.comp fills, as prepare.rs counts them.
#define STATE_MEMBERS \
    uint sort_len;         /* keys, or segments where offsets give them */ \
    uint counts_len;       /* RADIX per tile: the length that accumulate scans */ \
    uint tickets[8];       /* per trip: the next tile of one sweep */ \
    uint class_counts[8];  /* the segments of each length class */ \
    uint long_tiles;       /* the tiles of all long segments */ \
    uint placed_tiles;     /* those that are in the tile table so far */ \
    uint disordered;       /* whether an offset is less than the one before it */ \
    uint varying_digits;   /* this and the next two: how keys differ; see differences.glsl */ \
    uvec2 all_edges; \
    uvec2 first_key; \
    uint padding[6];       /* keeps the atomics above off the offsets' cache lines */ \
    uint digit_offsets[];  /* per long segment, pass and digit: the keys with a smaller digit */
