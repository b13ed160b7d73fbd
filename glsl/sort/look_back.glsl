// Finds, for each digit, how many keys of all earlier tiles have it. Follows status.glsl and
// scatter.glsl.
//
// This is decoupled look-back (Merrill and Garland 2016). The owner of each digit walks back over
// the earlier tiles and adds up their own counts, until it meets one that has published its
// inclusive count. A tile that has published nothing is waited for, but not for long: some GPUs
// never run it while this one spins. The workgroup then counts that tile's keys itself, and
// publishes them for all that come after (decoupled fallback; Smith, Levien and Owens 2025).

// The predecessors that are read at once. Where there are few tiles they all start together, so a
// tile has to walk far before it meets an inclusive count, and reads WIDE_POLL at once.
layout(constant_id = 4) const uint POLL = 4;
layout(constant_id = 10) const uint WIDE_POLL = 16;
layout(constant_id = 11) const uint FEW_TILES = 256;
// Reads that find nothing new, for the whole tile, before it stops waiting.
layout(constant_id = 5) const uint SPIN = 64;

// One more than the index of the latest tile that an invocation has stopped waiting for; or 0.
shared uint stalled;
shared uint stalled_counts[RADIX];

// The walk of one digit.
struct Walk {
    // The segment's first `pending` tiles are not in `sum` yet.
    uint pending;
    uint sum;
};

// Reads the status of the `width` nearest pending tiles, and adds up as many as have one.
// `first_status` is the index of this digit's word in the segment's first tile.
void take_window(inout Walk walk, uint first_status, uint width) {
    uint words[POLL > WIDE_POLL ? POLL : WIDE_POLL];
    UNROLLED_FOR(back, width) {
        // Past the segment's start this reads its first tile again, so that no load has a branch.
        uint tile = max(walk.pending, back + 1u) - (back + 1u);
        words[back] = load_status(first_status + tile * RADIX);
    }
    uint flag = own_flag();
    uint taken = 0u;
    uint last_reached = 0u;
    bool is_walking = true;
    UNROLLED_FOR(back, width) {
        uint count = words[back] ^ flag;
        last_reached = is_walking ? words[back] : last_reached;
        // Worked out apart, since some compilers make a branch of `&&` before a call.
        bool is_own = is_own_count(count);
        bool is_pending = back < walk.pending;
        is_walking = is_walking && is_own && is_pending;
        walk.sum += is_walking ? count : 0u;
        taken = is_walking ? back + 1u : taken;
    }
    walk.pending -= taken;
    uint all_the_rest = last_reached ^ inclusive_flag();
    if (is_inclusive_count(all_the_rest) && walk.pending != 0u) {
        walk = Walk(0u, walk.sum + all_the_rest);
    }
}

// Walks until no tile is pending, or until it has waited `patience` times.
void walk_back(inout Walk walk, uint first_status, bool is_wide, inout uint patience) {
    while (walk.pending != 0u) {
        uint pending_before = walk.pending;
        if (WIDE_POLL != POLL && is_wide) {
            take_window(walk, first_status, WIDE_POLL);
        } else {
            take_window(walk, first_status, POLL);
        }
        if (walk.pending == pending_before) {
            if (patience == 0u) {
                break;
            }
            patience -= 1u;
        }
    }
}

// Fills `stalled_counts` for an earlier tile of the segment that starts at `origin`, and resets
// `stalled`. It reads the source, which this dispatch never writes. Ends with a barrier.
void recount(uint origin, uint tile_index, Digit digit) {
    for (uint index = vkp_thread; index < RADIX; index += WORKGROUP) {
        stalled_counts[index] = 0u;
    }
    barrier();
    if (vkp_thread == 0u) {
        stalled = 0u;
    }
    uint len = usual_tile_len();
    uint first = push.data.source_keys_at + origin + tile_index * len;
    [[dont_unroll]] for (uint element = vkp_thread; element < len; element += WORKGROUP) {
        Key key = STORED_KEY(source_keys, first + element);
        key = has_flag(ENCODE) ? encode_key(key, push.order.encoding) : key;
        atomicAdd(stalled_counts[digit_of(key, digit)], 1u);
    }
    barrier();
}

// Where the run of an owned digit starts in the target, for all tiles of the segment together.
uint start_of_run(Tile tile, uint which) {
    uint first = digit_offsets_of(tile.segment, digits_in(push.order.bit_range), pass.digit_number);
    uint smaller_keys = digit_offsets[first + owned_digit(which)];
    if (!SEGMENTED && pass.upper_half_first) {
        // The upper half moves down to the start, and the lower half up to the end.
        uint lower_half = digit_offsets[first + RADIX / 2u];
        smaller_keys += (owned_digit(which) < RADIX / 2u ? state.len : 0u) - lower_half;
    }
    return tile.origin + smaller_keys;
}

// Publishes the inclusive counts of tile number `number`, and calls `set_run` for each digit. Needs
// `stalled` to be 0, and ends with a barrier.
void look_back(uint number, Tile tile, uint tiles) {
    Walk walks[OWNED];
    uint run_starts[OWNED];
    UNROLLED_FOR(which, OWNED) {
        walks[which] = Walk(owns_digit(which) ? tile.index : 0u, 0u);
        run_starts[which] = owns_digit(which) ? start_of_run(tile, which) : 0u;
    }
    uint first_of_segment = number - tile.index;
    bool is_wide = tiles <= FEW_TILES && tile.index > POLL;
    uint patience = SPIN;
    // Each turn but the last recounts an earlier tile than the turn before, so this ends.
    while (true) {
        UNROLLED_FOR(which, OWNED) {
            walk_back(walks[which], status_index(first_of_segment, which), is_wide, patience);
            if (walks[which].pending != 0u) {
                atomicMax(stalled, walks[which].pending);
            } else if (owns_digit(which)) {
                uint earlier_tiles = walks[which].sum;
                publish(number, which, inclusive_flag() | (earlier_tiles + digit_counts[which]));
                set_run(which, run_starts[which] + earlier_tiles);
            }
        }
        barrier();
        uint stalled_pending = stalled;
        if (stalled_pending == 0u) {
            break;
        }
        uint stalled_index = stalled_pending - 1u;
        recount(tile.origin, stalled_index, pass.digit);
        UNROLLED_FOR(which, OWNED) {
            if (owns_digit(which)) {
                uint count = stalled_counts[owned_digit(which)];
                publish_recount(first_of_segment + stalled_index, which, count);
                // The other digits have passed that tile already.
                if (walks[which].pending == stalled_pending) {
                    walks[which] = Walk(stalled_index, walks[which].sum + count);
                }
            }
        }
    }
}
