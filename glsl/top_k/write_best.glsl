// Writes the keys that a tile adds to the results, in the order of their indices.

layout(binding = 5) buffer TargetKeys { Key target_keys[]; };
layout(binding = 6) writeonly buffer TargetIndices { uint target_indices[]; };

// The first `room` of the tile's `tie_count` ties.
uint fitting_ties(uint ties, uint tie_count, uint room) {
    if (room == 0u || room >= tie_count) {
        return room == 0u ? 0u : ties;
    }
    rank_marks(ties);
    uint fitting = 0u;
    UNROLLED_FOR(item, ITEMS) {
        fitting |= uint(rank_of(ties, item) < room) << item;
    }
    // The caller ranks again.
    barrier();
    return ties & fitting;
}

// The marked items go to the targets from `first_place` on.
void write_best(Candidates of, uint marks, uint first_place) {
    rank_marks(marks);
    if (marks == 0u) {
        return;
    }
    // All indices are loaded before any is stored, so that the loads overlap.
    uint indices[ITEMS];
    UNROLLED_FOR(item, ITEMS) {
        indices[item] = 0u;
        if (is_marked(marks, item)) {
            indices[item] = index_at(of, element_of(item));
        }
    }
    UNROLLED_FOR(item, ITEMS) {
        if (is_marked(marks, item)) {
            uint place = first_place + rank_of(marks, item);
            STORE_KEY(target_keys, push.select.target_keys_at + place, keys[item]);
            target_indices[place] = indices[item];
        }
    }
}
