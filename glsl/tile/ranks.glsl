// Numbers a tile's marked elements in their order. Follows stretch.glsl.

// A row's marks are few, so the counts of several rows share a word, and one scan serves them all.
const uint FIELD_BITS = VKP_MAX_LANES * RUN < 256u ? 8u : 16u;
const uint FIELDS = 32u / FIELD_BITS;

shared uint marks_of_subgroups[VKP_MAX_SUBGROUPS];
// The tile's marks before each of this invocation's runs.
uint marks_before_run[ROWS];

uint marks_among(uint marks, uint first_item, uint items) {
    if (items <= 1u) {
        return items == 0u ? 0u : bitfieldExtract(marks, int(first_item), 1);
    }
    return uint(bitCount(marks & ((1u << items) - 1u) << first_item));
}

uint field_of(uint counts, uint row) {
    return bitfieldExtract(counts, int(row % FIELDS * FIELD_BITS), int(FIELD_BITS));
}

// Gives the number of the tile's marks, and readies `rank_of`. It holds a barrier, and the caller
// puts another between two calls.
uint rank_marks(uint marks) {
    uint in_stretch = 0u, in_lanes_below = 0u, in_all_lanes = 0u;
    UNROLLED_FOR(row, ROWS) {
        if (row % FIELDS == 0u) {
            uint own = 0u;
            UNROLLED_FOR(field, FIELDS) {
                if (row + field < ROWS) {
                    own |= marks_among(marks, (row + field) * RUN, RUN) << field * FIELD_BITS;
                }
            }
            uint inclusive = vkp_subgroup_inclusive_add(own);
            in_lanes_below = inclusive - own;
            in_all_lanes = vkp_shuffle(inclusive, vkp_lanes - 1u);
        }
        marks_before_run[row] = in_stretch + field_of(in_lanes_below, row);
        in_stretch += field_of(in_all_lanes, row);
    }
    if (vkp_lane == 0u) {
        marks_of_subgroups[vkp_subgroup] = in_stretch;
    }
    barrier();
    uint before_stretch = 0u, in_tile = 0u;
    for (uint other = 0u; other < vkp_subgroups; ++other) {
        before_stretch = other == vkp_subgroup ? in_tile : before_stretch;
        in_tile += marks_of_subgroups[other];
    }
    UNROLLED_FOR(row, ROWS) {
        marks_before_run[row] += before_stretch;
    }
    return in_tile;
}

// The tile's marks before this item.
uint rank_of(uint marks, uint item) {
    return marks_before_run[item / RUN] + marks_among(marks, item / RUN * RUN, item % RUN);
}
