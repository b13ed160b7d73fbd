// How a pass shares its tiles out. As Sharing in sharing.rs. Follows rows.glsl.

// The tiles that a workgroup takes, where each row has this many.
uint tiles_each(uint tiles) {
    uint even_share = tiles * push.binning.rows / push.sharing.groups;
    return clamp(even_share, push.sharing.least_each, push.sharing.most_each);
}

// One workgroup's tiles.
struct Share {
    uint row;
    uint first_tile;
    uint end_tile;
    // Of the row.
    uint len;
};

// Its row is `push.binning.rows` or more for a workgroup that has nothing to do.
Share own_share(uint all_rows, uint tile) {
    uint tiles = ceil_div(longest_row(all_rows), tile);
    uint each = tiles_each(tiles);
    uint per_row = max(ceil_div(tiles, each), 1u);
    uint first = workgroup_index() % per_row * each;
    uint row = tiles == 0u ? push.binning.rows : workgroup_index() / per_row;
    uint len = len_of_row(row, all_rows);
    return Share(row, first, min(first + each, ceil_div(len, tile)), len);
}
