// Merges each job's parts of two inputs into its tile. The length counts the jobs.
// Reads: jobs, both inputs. Writes: target keys and values.
#version 450
#include "common.glsl"
#include "../tile/extent.glsl"

layout(binding = 0) readonly buffer FirstKeys { Key first_keys[]; };
layout(binding = 1) readonly buffer SecondKeys { Key second_keys[]; };
layout(binding = 2) buffer TargetKeys { Key target_keys[]; };
layout(binding = 3) readonly buffer FirstValues { uint first_values[]; };
layout(binding = 4) readonly buffer SecondValues { uint second_values[]; };
layout(binding = 5) writeonly buffer TargetValues { uint target_values[]; };
layout(binding = 6) readonly buffer Jobs { Job jobs[]; };
layout(push_constant) uniform Push {
    Order order;
    uint writes_keys;
    // The last element that each input holds.
    uvec2 lasts;
    Extent extent;
    uint first_keys_at, second_keys_at, target_keys_at;
    uint first_values_at, second_values_at, target_values_at;
} push;
#include "../sort/compare.glsl"
#include "tile.glsl"

// The slots before `middle` come from the first input. Segments that overlap leave garbage in the
// jobs, so no index is trusted.
uint index_of(uint slot, uvec2 from, uint middle) {
    uvec2 indices = min(from + uvec2(slot, slot - middle), push.lasts);
    return slot < middle ? indices.x : indices.y;
}

void load_tile(uvec2 from, uint middle, uint len) {
    UNROLLED_FOR(row, ITEMS) {
        uint slot = min(striped_slot(row), len - 1u);
        uint index = index_of(slot, from, middle);
        if (slot < middle) {
            held[row] = STORED_KEY(first_keys, push.first_keys_at + index);
        } else {
            held[row] = STORED_KEY(second_keys, push.second_keys_at + index);
        }
    }
    UNROLLED_FOR(row, ITEMS) {
        tile_keys[striped_slot(row)] = encode_key(held[row], push.order.encoding);
    }
}

void move_values(uint first, uvec2 from, uint middle, uint len) {
    uvec2 values[ITEMS];
    UNROLLED_FOR(row, ITEMS) {
        uint origin = origins[min(striped_slot(row), len - 1u)];
        uint at = index_of(origin, from, middle) * PAYLOAD;
        UNROLLED_FOR(word, PAYLOAD) {
            if (origin < middle) {
                values[row][word] = first_values[push.first_values_at + at + word];
            } else {
                values[row][word] = second_values[push.second_values_at + at + word];
            }
        }
    }
    UNROLLED_FOR(row, ITEMS) {
        UNROLLED_FOR(word, PAYLOAD) {
            if (striped_slot(row) < len) {
                uint at = (first + striped_slot(row)) * PAYLOAD + word;
                target_values[push.target_values_at + at] = values[row][word];
            }
        }
    }
}

void main() {
    if (workgroup_index() >= extent_len()) {
        return;
    }
    Job job = jobs[workgroup_index()];
    if (job.from == job.to) {
        return;
    }
    uint len = len_of(job);
    uint middle = uint(clamp(int(job.to.x - job.from.x), 0, int(len)));
#ifdef VKP_CUSTOM
    if (jobs[leader_of(workgroup_index(), job)].disordered != 0u) {
        job.from.x = job.first;
        middle = len;
    }
#endif
    begin_tile();
    load_tile(job.from, middle, len);
    barrier();
    merge_runs(0u, middle, len);
    stage_held();
    UNROLLED_FOR(row, ITEMS) {
        uint slot = striped_slot(row);
        if (slot < len && push.writes_keys != 0u) {
            STORE_SLOT(target_keys, push.target_keys_at + job.first, slot, len);
        }
    }
    if (PAYLOAD > 0u) {
        move_values(job.first, job.from, middle, len);
    }
}
