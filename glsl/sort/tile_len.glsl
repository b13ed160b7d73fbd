// The keys that each tile takes of an input of `len`. Full tiles of a short input would leave much
// of a large GPU idle, so it gets twice as many, half full. The subgroups that then have no keys do
// no work. As `Tiling::tile_len` in tiling.rs.
uint tile_len_for(uint len, uint full_len, uint half_tiles_up_to) {
    return 0u < len && len <= half_tiles_up_to ? full_len / 2u : full_len;
}
