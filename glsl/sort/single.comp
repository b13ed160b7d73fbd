// Sorts each short segment in a workgroup of its own. A short input is one row, or a row
// for each of the tiles that rank_merge.comp then merges.
// Reads: source keys and values, the list, and the device's count. Writes: target keys and values.
#version 450
#include "digit.glsl"
#include "data.glsl"
#include "short_segments.glsl"
#include "tile.glsl"
#include "whole_tile.glsl"

void main() {
    uint len = extent_len();
    if (workgroup_index() < short_segments(len)) {
        uvec2 range = short_segment(workgroup_index(), len);
        sort_whole_tile(Tile(range.x, range.y, 0u, 0u, range.x));
        set_real_keys(min(range.y, push.keep));
        store_tile(target_of(workgroup_index(), range.x, len));
    }
}
