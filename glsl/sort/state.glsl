// The members of the block that prepare.comp fills. `STATE_WORDS` in layout.rs is its size.
#define STATE_MEMBERS \
    uint sort_len; \
    uint counts_len;       /* RADIX per tile: the length that accumulate scans */ \
    uint tickets[8];       /* per pass: the next tile of one sweep */ \
    uint padding[22];      /* keeps the tickets' atomics off the offsets' cache lines */ \
    uint digit_offsets[];  /* per pass and digit: the keys with a smaller digit */
