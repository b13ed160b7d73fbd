// Starts a top-k. Each of its steps keeps k keys of each piece of a row, and this writes the step's
// grid and what it leaves. A workgroup for each row also clears that row's histograms, if any.
// Reads: the length. Writes: grids, lens, histograms.
#version 450
#include "vkprim/workgroup.glsl"
#include "../tile/extent.glsl"
#include "rows.glsl"

layout(binding = 4) writeonly buffer Lens { uint lens[]; };
layout(binding = 5) writeonly buffer Histograms { uint histograms[]; };
layout(push_constant) uniform Push {
    Extent extent;
    uint k, tile, steps;
    // Of one row.
    uint histogram_words;
    uint max_workgroups;
} push;
#include "../tile/grids.glsl"

void plan_steps(uint len) {
    uint row_len = push.extent.row_len;
    for (uint step = 0u; step < push.steps; ++step) {
        write_grid(step, tiles_of(len, row_len, push.tile));
        uint piece = step + 1u == push.steps ? row_len : push.tile;
        uint kept_of_row = kept_of(row_len, piece, push.k);
        len = len / row_len * kept_of_row + kept_of(len % row_len, piece, push.k);
        lens[step] = len;
        row_len = kept_of_row;
    }
}

void main() {
    uint len = extent_len(), row = workgroup_index();
    if (row == 0u && gl_LocalInvocationIndex == 0u) {
        plan_steps(len);
    }
    if (row < ceil_div(len, push.extent.row_len)) {
        for (uint word = gl_LocalInvocationIndex; word < push.histogram_words; word += WORKGROUP) {
            histograms[row * push.histogram_words + word] = 0u;
        }
    }
}
