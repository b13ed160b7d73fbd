// Sorts one tile by all its digits in shared memory. Follows tile.glsl.

void on_digit_counts() {}

// The source may be the target: all of the tile is read here, and left in `keys` and `values`.
void sort_whole_tile(Tile tile) {
    set_real_keys(tile.len);
    load_keys(tile);
    load_values(tile);
    for (uint number = 0u; number < digits_in(push.order.bit_range); ++number) {
        stage_by_digit(digit_at(push.order.bit_range, number), is_bare());
        barrier();
        if (team_has_keys) {
            UNROLLED_FOR(row, KEYS) {
                keys[row] = staged_key(element_of(row));
            }
        }
        reorder_values();
        barrier();
    }
}
