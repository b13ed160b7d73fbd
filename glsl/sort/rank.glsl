// Orders one tile by one digit, stably. Every strategy ranks with this.
//
// The including kernel defines `on_digit_counts`, which runs as soon as `digit_counts` is known,
// and may run twice.

// Ranks by shared atomics, which is fast, and checks the order, which Vulkan does not promise.
layout(constant_id = 2) const bool BY_ATOMICS = false;
// For tests: makes the atomics misorder.
layout(constant_id = 3) const bool REVERSE_ATOMICS = false;

// First a histogram per subgroup, then the tile's keys or one word of its values.
const uint COUNTERS = VKP_MAX_SUBGROUPS * RADIX;
shared uint staging[TILE * KEY_WORDS > COUNTERS ? TILE * KEY_WORDS : COUNTERS];
// Any number of invocations may set it at once, which only an atomic may do.
shared uint misordered;

// Encoded. A short tile is padded with LAST_KEY, which stays at its end.
Key keys[KEYS];
uint real_keys;
// Where each of `keys` goes in the tile.
uint places[KEYS];
// For each owned digit: the tile's keys that have it, and the place of the first.
uint digit_counts[OWNED];
uint digit_starts[OWNED];

void on_digit_counts();

// The tile's element that `keys[row]` holds. Each subgroup takes one run, a row of lanes at a time.
uint element_of(uint row) {
    return (vkp_subgroup * KEYS * vkp_lanes + vkp_lane) + row * vkp_lanes;
}

// Whether `keys[row]` is no padding. One bound serves all rows, so none needs a register for its
// own.
bool is_real(uint row) {
    return int(row * vkp_lanes) < int(real_keys - element_of(0u));
}

// In a small workgroup, lanes own digits that are four or more apart, and would share banks.
uint counter_at(uint subgroup, uint digit) {
    return subgroup * RADIX + (OWNED >= 4u ? digit ^ (digit >> 5u) : digit);
}

// Padding has the greatest digit. In a range, LAST_KEY would have that of the range's end.
uint digit_in(uint row, Digit digit) {
    bool is_padding = !is_real(row);
    return mix(digit_of(keys[row], digit), digit.mask, RANGED && is_padding);
}

uint counter_of(uint row, Digit digit) {
    return counter_at(vkp_subgroup, digit_in(row, digit));
}

void clear_counters() {
    [[unroll]] for (uint first = 0u; first < RADIX; first += vkp_lanes) {
        staging[vkp_subgroup * RADIX + first + vkp_lane] = 0u;
    }
    vkp_subgroup_barrier();
}

// The lanes whose digit equals this lane's.
uvec4 peers_of(uint digit) {
    uvec4 peers = vkp_lanes_below(vkp_lanes);
    VKP_UNROLL_IF_NATIVE for (uint bit = 0u; bit < DIGIT_BITS; ++bit) {
        bool set = (digit & (1u << bit)) != 0u;
        peers &= vkp_ballot(set) ^ (set ? 0u : ~0u);
    }
    return peers;
}

void count_by_ballots(Digit digit) {
    uvec4 lower_lanes = vkp_lanes_below(vkp_lane);
    UNROLLED_FOR(row, KEYS) {
        uvec4 peers = peers_of(digit_in(row, digit));
        uint lower_peers = vkp_count_lanes(peers & lower_lanes);
        uint earlier_rows = staging[counter_of(row, digit)];
        vkp_subgroup_barrier();
        if (lower_peers == 0u) {
            staging[counter_of(row, digit)] = earlier_rows + vkp_count_lanes(peers);
        }
        vkp_subgroup_barrier();
        places[row] = earlier_rows + lower_peers;
    }
}

// The counts are exact, but keys with one digit get their places in any order.
void count_by_atomics(Digit digit) {
    UNROLLED_FOR(step, KEYS) {
        uint row = REVERSE_ATOMICS ? KEYS - 1u - step : step;
        places[row] = atomicAdd(staging[counter_of(row, digit)], 1u);
    }
}

// Turns each counter into the place of its subgroup's first key with its digit.
void scan_counters() {
    uint owned_keys = 0u;
    UNROLLED_FOR(which, OWNED) {
        digit_counts[which] = 0u;
        if (owned_digit(which) < RADIX) {
            UNROLLED_FOR(subgroup, vkp_subgroups) {
                digit_counts[which] += staging[counter_at(subgroup, owned_digit(which))];
            }
        }
        owned_keys += digit_counts[which];
    }
    on_digit_counts();
    uint place = vkp_prefix_add(owned_keys);
    UNROLLED_FOR(which, OWNED) {
        digit_starts[which] = place;
        if (owned_digit(which) < RADIX) {
            UNROLLED_FOR(subgroup, vkp_subgroups) {
                uint counter = counter_at(subgroup, owned_digit(which));
                uint count = staging[counter];
                staging[counter] = place;
                place += count;
            }
        }
    }
}

// Sets `places`. Needs `staging` free, and leaves it so.
void rank(Digit digit, bool by_atomics) {
    clear_counters();
    if (by_atomics) {
        count_by_atomics(digit);
    } else {
        count_by_ballots(digit);
    }
    barrier();
    if (vkp_thread == 0u) {
        misordered = 0u;
    }
    scan_counters();
    barrier();
    UNROLLED_FOR(row, KEYS) {
        places[row] += staging[counter_of(row, digit)];
    }
    barrier();
}

// Whether the words just staged never decrease, leaving out their `ignored` top bits.
bool staging_ascends(uint ignored) {
    barrier();
    uint first = vkp_thread * KEYS;
    uint previous = staging[max(first, 1u) - 1u] << ignored;
    bool descends = false;
    UNROLLED_FOR(row, KEYS) {
        uint word = staging[first + row] << ignored;
        descends = descends || word < previous;
        previous = word;
    }
    if (descends) {
        atomicOr(misordered, 1u);
    }
    barrier();
    return misordered == 0u;
}

// Whether `places` is exactly the stable order.
bool places_are_stable(Digit digit) {
    UNROLLED_FOR(row, KEYS) {
        staging[places[row]] = (digit_in(row, digit) << 16u) | element_of(row);
    }
    return staging_ascends(0u);
}

void stage_keys() {
    UNROLLED_FOR(row, KEYS) {
        UNROLLED_FOR(word, KEY_WORDS) {
            staging[word * TILE + places[row]] = key_word(keys[row], word);
        }
    }
}

Key staged_key(uint place) {
    return key_of_words(staging[place], staging[(KEY_WORDS - 1u) * TILE + place]);
}

// As `stage_by_digit` for a digit that all keys share.
void stage_in_order() {
    UNROLLED_FOR(row, KEYS) {
        places[row] = element_of(row);
    }
    stage_keys();
}

// Sets `places`, and stages the keys in order. Needs `staging` free; the caller puts a barrier
// before reading it.
//
// `bare` says that the keys are whole single words with no values or padding. Equal ones then
// cannot be told apart, so it is enough that they end up in order by the bits sorted so far.
void stage_by_digit(Digit digit, bool bare) {
    bool ranked = false;
    if (BY_ATOMICS) {
        rank(digit, true);
        if (bare) {
            stage_keys();
            uint unsorted_bits = 32u - min(digit.shift + DIGIT_BITS, 32u);
            if (digit.shift == 0u || staging_ascends(unsorted_bits)) {
                return;
            }
        } else {
            ranked = places_are_stable(digit);
        }
    }
    if (!ranked) {
        rank(digit, false);
    }
    stage_keys();
}
