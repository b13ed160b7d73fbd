// Orders one tile by one digit, stably. Every strategy ranks with this.
//
// The including kernel defines `on_digit_counts`, which runs as soon as `digit_counts` is known,
// and may run twice.

#include "team.glsl"

// First a counter for each team and digit, then the tile's keys or one word of its values.
const uint COUNTERS = MAX_TEAMS * RADIX;
shared uint staging[TILE * KEY_WORDS > COUNTERS ? TILE * KEY_WORDS : COUNTERS];
// Any number of invocations may set it at once, which only an atomic may do.
shared uint misordered;

// Encoded. Padding is LAST_KEY, which stays at the tile's end.
Key keys[KEYS];
uint digits[KEYS];
// Where each of `keys` goes in the tile.
uint places[KEYS];
// For each owned digit: the tile's keys that have it, and the place of the first.
uint digit_counts[OWNED];
uint digit_starts[OWNED];

void on_digit_counts();

#include "rank_in_team.glsl"

void find_digits(Digit digit) {
    UNROLLED_FOR(row, KEYS) {
        digits[row] = digit_of(keys[row], digit);
    }
    // Padding must have the greatest digit. In a range, LAST_KEY has that of the range's end.
    if (RANGED && !chunk_is_full) {
        UNROLLED_FOR(row, KEYS) {
            digits[row] = is_real(row) ? digits[row] : digit.mask;
        }
    }
}

// Turns each counter into the place of its team's first key with its digit.
void scan_counters() {
    uint owned_keys = 0u;
    UNROLLED_FOR(which, OWNED) {
        uint sum = 0u;
        if (owns_digit(which)) {
            uint column = column_of(owned_digit(which));
            UNROLLED_FOR(of_team, teams) {
                sum += staging[of_team * RADIX + column];
            }
        }
        digit_counts[which] = count_in(sum);
        owned_keys += digit_counts[which];
    }
    on_digit_counts();
    uint place = vkp_prefix_add(owned_keys);
    UNROLLED_FOR(which, OWNED) {
        digit_starts[which] = place;
        if (owns_digit(which)) {
            uint column = column_of(owned_digit(which));
            UNROLLED_FOR(of_team, teams) {
                uint counter = of_team * RADIX + column;
                uint count = count_in(staging[counter]);
                staging[counter] = place;
                place += count;
            }
        }
    }
}

// Sets `places` from `digits`. Needs `staging` free, and leaves it so.
void rank(uint ranking) {
    clear_counters();
    if (ranking == BY_ATOMICS) {
        count_by_atomics();
    } else if (ranking == BY_MASKS) {
        count_by_masks();
    } else {
        count_by_ballots();
    }
    barrier();
    if (ranking == BY_ATOMICS && vkp_thread == 0u) {
        misordered = 0u;
    }
    scan_counters();
    barrier();
    if (team_has_keys) {
        UNROLLED_FOR(row, KEYS) {
            places[row] += staging[counter_of(row)];
        }
    }
    barrier();
}

// Whether the words just staged never decrease. If `are_keys`, their `ignored` top bits are left out.
// Each lane takes KEYS neighbours of its team's chunk.
bool staging_ascends(bool are_keys, uint ignored) {
    barrier();
    if (team_has_keys) {
        uint first = vkp_thread * KEYS;
        uint previous = staging[max(first, 1u) - 1u];
        previous = are_keys ? previous << ignored : previous;
        bool descends = false;
        UNROLLED_FOR(row, KEYS) {
            uint word = staging[first + row];
            word = are_keys ? word << ignored : word;
            descends = descends || word < previous;
            previous = word;
        }
        if (descends) {
            atomicOr(misordered, 1u);
        }
    }
    barrier();
    return misordered == 0u;
}

// Whether `places` is exactly the stable order: by digit, and then by element.
bool places_are_stable() {
    if (team_has_keys) {
        UNROLLED_FOR(row, KEYS) {
            staging[places[row]] = (digits[row] << 16u) + element_of(row);
        }
    }
    return staging_ascends(false, 0u);
}

void stage_keys() {
    if (team_has_keys) {
        UNROLLED_FOR(row, KEYS) {
            staging[places[row]] = key_word(keys[row], 0u);
            if (KEY_WORDS == 2) {
                staging[TILE + places[row]] = top_word(keys[row]);
            }
        }
    }
}

Key staged_key(uint place) {
    return key_of_words(staging[place], staging[KEY_WORDS == 2 ? TILE + place : place]);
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
    find_digits(digit);
    bool is_ranked = false;
    if (RANKING == BY_ATOMICS) {
        rank(BY_ATOMICS);
        if (bare) {
            stage_keys();
            uint unsorted_bits = 32u - min(digit.shift + DIGIT_BITS, 32u);
            if (digit.shift == 0u || staging_ascends(true, unsorted_bits)) {
                return;
            }
        } else {
            is_ranked = places_are_stable();
        }
    }
    if (!is_ranked) {
        rank(RANKING == BY_MASKS ? BY_MASKS : BY_BALLOTS);
    }
    stage_keys();
}
