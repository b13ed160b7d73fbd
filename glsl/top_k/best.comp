// One step of a top-k for a small k: each tile keeps its own best k, in the order of their indices.
// Only a row's last tile can have fewer, so what is kept makes shorter rows for the next step.
// Reads: source keys; source indices, after the first step. Writes: targets.
#version 450
#include "common.glsl"
#include "cut.glsl"
#include "write_best.glsl"

layout(binding = 2) readonly buffer SourceIndices { uint source_indices[]; };

Key key_at(Candidates of, uint element) {
    return stored_key(of, element);
}

uint index_at(Candidates of, uint element) {
    return push.select.step == 0u ? of.first + element : source_indices[place_of(of, element)];
}

void main() {
    uint len = extent_len();
    if (workgroup_index() >= tile_count(len)) {
        return;
    }
    Candidates of = all_keys_of(workgroup_index(), len);
    // The keys that are sure to be kept, and those that compete for the places that are left.
    uint better = 0u, ties = load_keys(of);
    uint tie_count = of.len, left = min(push.select.k, of.len);
    Key ordinals[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        ordinals[item] = ordinal_at(item);
    }
    for (uint pass = 0u; pass < pass_count() && tie_count > left; ++pass) {
        clear_counts();
        barrier();
        Digit digit = digit_of_pass(pass);
        UNROLLED_FOR(item, ITEMS) {
            digits[item] = bits_of(ordinals[item], digit);
        }
        count_digits(ties, tie_count == TILE);
        Cut found = find_cut(left);
        uint lower = 0u, same = 0u;
        UNROLLED_FOR(item, ITEMS) {
            lower |= digits[item] < found.digit ? 1u << item : 0u;
            same |= digits[item] == found.digit ? 1u << item : 0u;
        }
        better |= ties & lower;
        ties &= same;
        tie_count = found.count;
        left -= found.below;
    }
    uint kept_of_row = kept_of(push.extent.row_len, TILE, push.select.k);
    uint first_place = of.line * kept_of_row + of.first / TILE * push.select.k;
    write_best(of, better | fitting_ties(ties, tie_count, left), first_place);
}
