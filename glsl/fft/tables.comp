// Fills one table with roots of unity; `Table` in `src/fft/plan/tables.rs` describes the kinds.
// Writes: table.
#version 450
#extension GL_GOOGLE_include_directive : require

#include "vkprim/complex.glsl"
#include "vkprim/grid.glsl"

layout(local_size_x_id = 0) in;
layout(constant_id = 0) const uint INVOCATIONS = 128;
// Added to each power of a grid.
layout(constant_id = 1) const uint FIRST_POWER = 0;

layout(binding = 0) writeonly buffer Table { complex table[]; };

layout(push_constant) uniform Push {
    uvec2 octant_step;
    uint table_at;
    // `table` takes `count` of the `len` entries, from `first` on.
    uint len;
    uint first;
    uint count;
    uint order;
    // A grid has `columns` columns. Its first `plain_rows` rows hold the powers 0, 1, 2 ... of each
    // column's root, and the later ones the powers 1, 2, 3 ... times `row_step`.
    uint columns;
    uint plain_rows;
    uint row_step;
    // With no columns, a chirp: `ahead` entries from the start and `behind` from the end, mirrored.
    uint ahead;
    uint behind;
    uint conjugated;
} push;

#include "unit_root.glsl"

// k * k mod order, for k < order < 2^31, where the square itself may pass 32 bits.
uint square_modulo(uint k, uint order) {
    uint result = 0u;
    for (int bit = findMSB(k); bit >= 0; bit--) {
        result *= 2u;
        result -= result >= order ? order : 0u;
        result += (k >> bit & 1u) * k;
        result -= result >= order ? order : 0u;
    }
    return result;
}

uint grid_power(uint index) {
    uint row = index / push.columns;
    return (row < push.plain_rows ? row : (row - push.plain_rows + 1u) * push.row_step) * (index % push.columns);
}

void main() {
    uint slot = workgroup_index() * INVOCATIONS + gl_LocalInvocationID.x, index = push.first + slot;
    if (slot >= push.count) return;

    bool grid = push.columns != 0u;
    bool blank = !grid && index >= push.ahead && push.len - index > push.behind;
    uint k = blank ? 0u : index < push.ahead ? index : push.len - index;
    complex w = unit_root(grid ? FIRST_POWER + grid_power(index) : square_modulo(k, push.order), push.order);
    table[push.table_at + slot] = blank ? complex(0) : push.conjugated != 0u ? conjugate(w) : w;
}
