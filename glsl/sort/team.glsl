// How a workgroup shares out a tile. Each team of lanes takes one chunk of it: KEYS rows, with an
// element for each lane. So a team's accesses coalesce, and it meets its keys in their order.
// Follows digit.glsl.

// The ways in which a team can rank its keys; see rank_in_team.glsl.
const uint BY_BALLOTS = 0u, BY_ATOMICS = 1u, BY_MASKS = 2u;
layout(constant_id = 2) const uint RANKING = 0;

// A team is a subgroup. To rank by masks it has a lane for each bit of half a word.
const uint MASK_LANES = 16u;
const uint MAX_TEAMS = RANKING == BY_MASKS ? WORKGROUP / MASK_LANES : VKP_MAX_SUBGROUPS;
uint teams = RANKING == BY_MASKS ? MAX_TEAMS : vkp_subgroups;
uint team_lanes = RANKING == BY_MASKS ? MASK_LANES : vkp_lanes;
uint team = RANKING == BY_MASKS ? vkp_thread / MASK_LANES : vkp_subgroup;
uint team_lane = RANKING == BY_MASKS ? vkp_thread % MASK_LANES : vkp_lane;

uint chunk_len = KEYS * team_lanes;
uint chunk_start = team * chunk_len;
uint first_element = chunk_start + team_lane;

// The tile's elements. Past them, a chunk is filled up with padding.
uint real_keys;
// These are the same for a whole team, and are asked once for all its rows. A team that has no
// keys only takes part in the barriers and in the bookkeeping of digits.
bool team_has_keys;
bool chunk_is_full;

void set_real_keys(uint len) {
    real_keys = len;
    team_has_keys = chunk_start < len;
    chunk_is_full = chunk_start + chunk_len <= len;
}

// The tile's element that this lane has in `row`.
uint element_of(uint row) {
    return first_element + row * team_lanes;
}

// Whether that is no padding. One bound serves all rows, so none needs a register for its own.
bool is_real(uint row) {
    return int(row * team_lanes) < int(real_keys - first_element);
}
