// How a top-k cuts its rows into tiles. As `Rows` in rows.rs.
#include "vkprim/grid.glsl"

// The tiles of `len` keys in rows.
uint tiles_of(uint len, uint row_len, uint tile) {
    return len / row_len * ceil_div(row_len, tile) + ceil_div(len % row_len, tile);
}

// What is left of `len` keys when each `piece` of them keeps its best k.
uint kept_of(uint len, uint piece, uint k) {
    return len / piece * k + min(len % piece, k);
}
