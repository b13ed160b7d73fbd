// How a pass shares its tiles out. As Sharing in sharing.rs. Include it after rows.glsl and a push
// block `push` with the members rows, groups, least_each and most_each.

// The tiles that a workgroup takes, where each row has this many.
uint tiles_each(uint tiles) {
    return clamp(tiles * push.rows / push.groups, push.least_each, push.most_each);
}

// One workgroup's tiles.
struct Share {
    uint row;
    uint first_tile;
    uint end_tile;
    // Of the row.
    uint len;
};

// Its row is `push.rows` or more for a workgroup that has nothing to do.
Share own_share(uint given, uint tile) {
    uint tiles = ceil_div(longest_row(given), tile);
    uint each = tiles_each(tiles);
    uint per_row = max(ceil_div(tiles, each), 1u);
    uint first = workgroup_index() % per_row * each;
    uint row = tiles == 0u ? push.rows : workgroup_index() / per_row;
    uint len = len_of_row(row, given);
    return Share(row, first, min(first + each, ceil_div(len, tile)), len);
}
