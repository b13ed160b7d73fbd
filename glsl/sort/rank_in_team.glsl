// Three ways for a team to count its digits. Each leaves the number of the chunk's keys with each
// digit in the team's counters, and in `places` how many earlier keys of the chunk have the same
// digit as this lane's. Call them in workgroup-uniform control flow, with the counters cleared.
// Follows team.glsl, `staging`, `digits` and `places`.

// For tests: makes the atomics misorder.
layout(constant_id = 3) const bool REVERSE_ATOMICS = false;

// Each team has RADIX counters in a row.
uint team_counters = team * RADIX;

// A digit's place among a team's counters. In a small workgroup, lanes own digits that are four or
// more apart, and would share banks if they were in order.
uint column_of(uint digit) {
    return OWNED >= 4u ? digit ^ (digit >> 5u) : digit;
}

uint counter_of(uint row) {
    return team_counters + column_of(digits[row]);
}

// Orders shared memory between the lanes of a team.
void team_barrier() {
    if (RANKING == BY_MASKS && VKP_MIN_LANES < MASK_LANES) {
        barrier();
    } else {
        vkp_subgroup_barrier();
    }
}

void clear_counters() {
    uint own_counter = team_counters + team_lane;
    [[unroll]] for (uint first = 0u; first < RADIX; first += team_lanes) {
        staging[own_counter + first] = 0u;
    }
    team_barrier();
}

// The fastest way. The counts are exact, but Vulkan does not promise that lanes are served in
// order, so the caller has to check the places.
void count_by_atomics() {
    if (team_has_keys) {
        UNROLLED_FOR(step, KEYS) {
            uint row = REVERSE_ATOMICS ? KEYS - 1u - step : step;
            places[row] = atomicAdd(staging[counter_of(row)], 1u);
        }
    }
}

// The lanes whose digit is not this lane's. The bits past the last lane are unspecified.
uvec4 lanes_differing_from(uint digit) {
    uvec4 differing = uvec4(0u);
    VKP_UNROLL_IF_NATIVE for (uint bit = 0u; bit < DIGIT_BITS; ++bit) {
        uint all_ones_if_set = uint(bitfieldExtract(int(digit), int(bit), 1));
        differing |= vkp_ballot(all_ones_if_set != 0u) ^ all_ones_if_set;
    }
    return differing;
}

// Teams without keys take part too. Vulkan promises that lanes meet again after a branch only where
// the whole workgroup goes the same way.
void count_by_ballots() {
    uvec4 lower_lanes = vkp_lanes_below(vkp_lane);
    uvec4 higher_lanes = vkp_lanes_below(vkp_lanes) & ~vkp_lanes_below(vkp_lane + 1u);
    UNROLLED_FOR(row, KEYS) {
        uvec4 peers = ~lanes_differing_from(digits[row]);
        uint counter = counter_of(row);
        places[row] = staging[counter] + vkp_count_lanes(peers & lower_lanes);
        bool is_last_peer = vkp_is_empty(peers & higher_lanes);
        vkp_subgroup_barrier();
        if (is_last_peer && team_has_keys) {
            staging[counter] = places[row] + 1u;
        }
        vkp_subgroup_barrier();
    }
}

// What is left of a counter without the masks that `count_by_masks` adds above it.
uint count_in(uint counter) {
    return RANKING == BY_MASKS ? counter & (1u << MASK_LANES) - 1u : counter;
}

// For devices without subgroups: two barriers a row. Each lane adds 1 to the low half of
// its digit's counter, and its own bit to the high half. What a row has added to the high half is
// then the mask of the lanes with that digit, in whatever order the additions were served.
void count_by_masks() {
    uint own_bit = 1u << (MASK_LANES + team_lane);
    uint lower_lanes = own_bit - (1u << MASK_LANES);
    uint before = 0u;
    UNROLLED_FOR(row, KEYS) {
        if (row > 0u) {
            before = staging[counter_of(row)];
            team_barrier();
        }
        if (team_has_keys) {
            atomicAdd(staging[counter_of(row)], own_bit + 1u);
        }
        team_barrier();
        uint added = staging[counter_of(row)] - before;
        places[row] = count_in(before) + uint(bitCount(added & lower_lanes));
    }
}
