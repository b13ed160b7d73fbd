// Decoupled look-back (Merrill and Garland 2016) with fallback (Smith, Levien and Owens 2025):
// finds, for each digit, the keys of all earlier tiles, without waiting for any of them for long.

// Predecessors read at once.
layout(constant_id = 4) const uint POLL = 4;
// Reads that find nothing new, for the whole tile, before it stops waiting.
layout(constant_id = 5) const uint SPIN = 64;
// For tests: tiles whose index is a multiple of this publish nothing.
layout(constant_id = 6) const uint WITHHOLD_EVERY = 0;

// A status word holds its flag with its value, so relaxed atomics are enough. It is one of:
//   0                                    nothing yet
//   (round + 1) << 16 | count            the tile's own keys
//   INCLUSIVE | parity << 30 | count     those, and the keys of all earlier tiles
// Each round overwrites every word and ignores those of the round before, so one clear serves all.
const uint INCLUSIVE = 1u << 31u;

// One more than the highest tile that an invocation has stopped waiting for.
shared uint stalled;
shared uint stalled_counts[RADIX];

uint own_flag() {
    return (trip.round + 1u) << 16u;
}

uint inclusive_flag() {
    return INCLUSIVE | ((trip.round & 1u) << 30u);
}

void publish(uint tile, uint which, uint word) {
    if (owned_digit(which) < RADIX) {
        bool withheld = WITHHOLD_EVERY != 0u && tile % max(WITHHOLD_EVERY, 1u) == 0u;
        atomicStore(status[tile * RADIX + owned_digit(which)], withheld ? 0u : word,
            gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
}

// Adds the tiles before `pending` to `sum`, nearest first, until none is left or `spins` run out.
// `column` is the status word of the first tile.
void poll(uint column, inout uint pending, inout uint sum, inout uint spins) {
    uint own_flags = own_flag();
    uint inclusive_flags = inclusive_flag();
    while (pending != 0u) {
        uint words[POLL];
        UNROLLED_FOR(back, POLL) {
            words[back] = atomicLoad(status[(max(pending, back + 1u) - back - 1u) * RADIX + column],
                gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
        }
        uint before = pending;
        bool walking = true;
        UNROLLED_FOR(back, POLL) {
            uint own = words[back] ^ own_flags;
            uint inclusive = words[back] ^ inclusive_flags;
            if (walking && inclusive < 1u << 30u) {
                sum += inclusive;
                pending = 0u;
            }
            walking = walking && own < 1u << 16u && pending != 0u;
            if (walking) {
                sum += own;
                pending -= 1u;
                walking = pending != 0u;
            }
        }
        if (pending == before) {
            if (spins == 0u) {
                break;
            }
            spins -= 1u;
        }
    }
}

// Counts the full tile that starts at `first` from the source, which this dispatch never writes.
void count_stalled(uint first, Digit digit) {
    for (uint index = vkp_thread; index < RADIX; index += WORKGROUP) {
        stalled_counts[index] = 0u;
    }
    barrier();
    if (vkp_thread == 0u) {
        stalled = 0u;
    }
    [[dont_unroll]] for (uint index = vkp_thread; index < TILE; index += WORKGROUP) {
        atomicAdd(stalled_counts[digit_of(load_key(first + index), digit)], 1u);
    }
    barrier();
}

// Publishes the tile's inclusive counts and calls `set_run`. Needs `stalled` to be 0, and ends
// with a barrier.
void look_back(uint number, Tile tile, Digit digit) {
    uint first_offset = digit_offsets_of(tile.segment, passes_of(push.bit_range), trip.pass);
    uint pending[OWNED];
    uint sums[OWNED];
    uint offsets[OWNED];
    UNROLLED_FOR(which, OWNED) {
        pending[which] = owned_digit(which) < RADIX ? tile.index : 0u;
        sums[which] = 0u;
        offsets[which] = digit_offsets[first_offset + min(owned_digit(which), RADIX - 1u)];
    }
    if (!SEGMENTED && trip.upper_half_first) {
        uint lower_half = digit_offsets[first_offset + RADIX / 2u];
        UNROLLED_FOR(which, OWNED) {
            offsets[which] += (owned_digit(which) < RADIX / 2u ? state.len : 0u) - lower_half;
        }
    }
    uint spins = SPIN;
    // Each turn but the last counts a lower tile than the turn before.
    while (true) {
        UNROLLED_FOR(which, OWNED) {
            uint column = (number - tile.index) * RADIX + owned_digit(which);
            poll(column, pending[which], sums[which], spins);
            if (pending[which] != 0u) {
                atomicMax(stalled, pending[which]);
            } else if (owned_digit(which) < RADIX) {
                publish(number, which, inclusive_flag() | (sums[which] + digit_counts[which]));
                set_run(which, origin_of(tile) + offsets[which] + sums[which]);
            }
        }
        barrier();
        uint waited_for = stalled;
        if (waited_for == 0u) {
            break;
        }
        count_stalled(origin_of(tile) + (waited_for - 1u) * TILE, digit);
        UNROLLED_FOR(which, OWNED) {
            if (pending[which] == waited_for) {
                sums[which] += stalled_counts[owned_digit(which)];
                pending[which] -= 1u;
            }
        }
    }
}
