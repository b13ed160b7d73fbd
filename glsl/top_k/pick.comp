// Takes one more digit of each row's threshold from its histogram, and clears that. A workgroup for
// each row. The dispatch that starts a top-k has no digit, and writes the grid.
// Reads and writes: thresholds, histograms. Writes: grids, just one; kept, the keys to sort.
#version 450
#include "common.glsl"
#include "cut.glsl"
#include "../tile/grids.glsl"
#include "../tile/shifted.glsl"

layout(binding = 3) buffer Thresholds { Threshold thresholds[]; };
layout(binding = 4) writeonly buffer Kept { uint kept; };
layout(binding = 5) buffer Histograms { uint histograms[]; };

void main() {
    uint len = extent_len();
    uint row = workgroup_index();
    bool starts = push.digit_bits.x == push.digit_bits.y;
    bool leads = gl_LocalInvocationIndex == 0u;
    if (starts && leads && row == 0u) {
        write_grid(0u, tiles_of(len));
        kept = len / push.extent.row_len * push.select.k + min(len % push.extent.row_len, push.select.k);
    }
    if (row >= ceil_div(len, push.extent.row_len)) {
        return;
    }
    for (uint digit = gl_LocalInvocationIndex; digit < RADIX; digit += WORKGROUP) {
        if (!starts) {
            COUNT_OF(digit) = histograms[row * RADIX + digit];
        }
        histograms[row * RADIX + digit] = 0u;
    }
    Threshold threshold = Threshold(uvec2(0u), min(push.select.k, len - row * push.extent.row_len));
    if (!starts) {
        threshold = thresholds[row];
        // Every invocation has read it before one writes it.
        groupMemoryBarrier();
        uvec2 found = find_cut(threshold.left);
        threshold.prefix |= shifted_up(found.x, push.digit_bits.x);
        threshold.left -= found.y;
    }
    if (leads) {
        thresholds[row] = threshold;
    }
}
