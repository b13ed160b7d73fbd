// Sorts one tile by all its digits in shared memory. Follows tile.glsl.

void on_digit_counts() {}

// The source may be the target: all of the tile is read here, and left in `keys` and `values`.
void sort_whole_tile(Tile tile) {
    load_keys(tile);
    load_values(tile);
    for (uint pass = 0u; pass < passes_of(push.bit_range); ++pass) {
        stage_by_digit(digit_of_pass(push.bit_range, pass), is_bare(tile));
        barrier();
        UNROLLED_FOR(row, KEYS) {
            keys[row] = staged_key(element_of(row));
        }
        reorder_values();
        barrier();
    }
}
