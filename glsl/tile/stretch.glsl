// A tile in which each subgroup has a stretch of ROWS rows, with an element per lane. Its accesses
// coalesce, and a ballot ranks a row's elements in their order. Follows ROWS.
#include "vkprim/subgroup.glsl"

const uint TILE = WORKGROUP * ROWS;

// Within the tile.
uint element_of(uint row) {
    return (vkp_subgroup * ROWS + row) * vkp_lanes + vkp_lane;
}

// The votes before this lane's, counting from `count`, which then takes all of the subgroup's.
uint rank_vote(bool vote, inout uint count) {
    uvec4 ballot = vkp_ballot(vote);
    uint rank = count + vkp_count_lanes(ballot & vkp_lanes_below(vkp_lane));
    count += vkp_count_lanes(ballot & vkp_lanes_below(vkp_lanes));
    return rank;
}
