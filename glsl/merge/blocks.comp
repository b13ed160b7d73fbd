// The second step of a merge sort: sorts each job's tile. It writes to the side from which the
// segment's rounds end in the target. The length counts the jobs.
// Reads: jobs, source keys and values. Writes: the target, which may be the source, or the spare.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"

layout(binding = 0) readonly buffer SourceKeys { Key source_keys[]; };
layout(binding = 1) buffer TargetKeys { Key target_keys[]; };
layout(binding = 2) buffer SpareKeys { Key spare_keys[]; };
layout(binding = 3) readonly buffer SourceValues { uint source_values[]; };
layout(binding = 4) writeonly buffer TargetValues { uint target_values[]; };
layout(binding = 5) writeonly buffer SpareValues { uint spare_values[]; };
layout(binding = 6) readonly buffer Jobs { Job jobs[]; };
layout(push_constant) uniform Push {
    Order order;
    uint makes_indices, absolute;
    Extent extent;
    uint source_keys_at, target_keys_at, spare_keys_at, source_values_at, target_values_at;
} push;
#include "../sort/compare.glsl"
#include "tile.glsl"

void load_tile(uint first, uint len) {
    UNROLLED_FOR(row, ITEMS) {
        uint index = first + min(striped_slot(row), len - 1u);
        held[row] = STORED_KEY(source_keys, push.source_keys_at + index);
    }
    UNROLLED_FOR(row, ITEMS) {
        tile_keys[striped_slot(row)] = encode_key(held[row], push.order.encoding);
    }
}

// By exchanges of neighbours, which keep equal keys in order.
void sort_own_items(uint len) {
    UNROLLED_FOR(item, ITEMS) {
        held_slots[item] = own_slot() + item;
        held[item] = tile_keys[own_slot() + item];
    }
    UNROLLED_FOR(round, ITEMS) {
        // The count must not depend on the round, or compilers keep the arrays in memory.
        UNROLLED_FOR(pair, ITEMS / 2u) {
            uint low = 2u * pair + round % 2u;
            uint high = min(low + 1u, ITEMS - 1u);
            Key a = held[low];
            Key b = held[high];
            uvec2 slots = uvec2(held_slots[low], held_slots[high]);
            bool swaps = low < high && own_slot() + high < len && goes_before(b, a);
            held[low] = swaps ? b : a;
            held[high] = swaps ? a : b;
            held_slots[low] = swaps ? slots.y : slots.x;
            held_slots[high] = swaps ? slots.x : slots.y;
        }
    }
}

void store_value_word(uint index, uint word, uint value, bool to_spare) {
    if (to_spare) {
        spare_values[index * PAYLOAD + word] = value;
    } else {
        target_values[push.target_values_at + index * PAYLOAD + word] = value;
    }
}

// The source may be the target, and MoltenVK does not tell Metal's compiler so. A value that waited
// in a register could then be loaded after another invocation has overwritten it. So each word of
// the values passes through shared memory, in the place of the origins.
void move_values(Job job, uint len, bool to_spare) {
    UNROLLED_FOR(row, ITEMS) {
        held_slots[row] = origins[min(striped_slot(row), len - 1u)];
    }
    bool loads = push.makes_indices == 0u;
    uint first_index = job.first - (push.absolute != 0u ? 0u : job.begin);
    UNROLLED_FOR(word, PAYLOAD) {
        if (loads) {
            barrier();
            UNROLLED_FOR(row, ITEMS) {
                uint index = job.first + min(striped_slot(row), len - 1u);
                uint at = push.source_values_at + index * PAYLOAD + word;
                origins[striped_slot(row)] = source_values[at];
            }
            barrier();
        }
        UNROLLED_FOR(row, ITEMS) {
            uint value = loads ? origins[held_slots[row]] : first_index + held_slots[row];
            if (striped_slot(row) < len) {
                store_value_word(job.first + striped_slot(row), word, value, to_spare);
            }
        }
    }
}

void main() {
    if (workgroup_index() >= extent_len()) {
        return;
    }
    Job job = jobs[workgroup_index()];
    uint len = len_of(job);
    begin_tile();
    load_tile(job.first, len);
    barrier();
    sort_own_items(len);
    stage_held();
    for (uint run = ITEMS; run < len; run *= 2u) {
        uint first = own_slot() / (2u * run) * (2u * run);
        merge_runs(min(first, len), min(first + run, len), min(first + 2u * run, len));
        UNROLLED_FOR(item, PAYLOAD > 0u ? ITEMS : 0u) {
            held_slots[item] = origins[held_slots[item]];
        }
        stage_held();
    }
    bool to_spare = rounds_of(job) % 2u == 1u;
    UNROLLED_FOR(row, ITEMS) {
        uint slot = striped_slot(row);
        if (slot < len && to_spare) {
            STORE_SLOT(spare_keys, push.spare_keys_at + job.first, slot, len);
        } else if (slot < len) {
            STORE_SLOT(target_keys, push.target_keys_at + job.first, slot, len);
        }
    }
    if (PAYLOAD > 0u) {
        move_values(job, len, to_spare);
    }
}
