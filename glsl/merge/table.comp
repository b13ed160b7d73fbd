// The first step of a merge sort: lists a job for each tile of each long segment. An invocation
// looks at a segment, and the whole workgroup writes its jobs.
// Reads: offsets. Adds to: the state's long tiles. Writes: jobs.
#version 450
#include "vkprim/grid.glsl"
#include "vkprim/workgroup.glsl"
#include "../sort/state.glsl"
#include "job.glsl"
#include "../tile/extent.glsl"

layout(binding = 1) buffer SortState { STATE_MEMBERS };
layout(binding = 2) writeonly buffer Jobs { Job jobs[]; };
layout(push_constant) uniform Push {
    Extent extent;
    // Segments up to `longest_skipped` are left to quicksort.
    uint tile, longest_skipped, most_jobs;
} push;

// Of each long segment: its bounds, and its first job.
shared uvec3 found[WORKGROUP];
shared uint found_count;

void main() {
    if (gl_LocalInvocationIndex == 0u) {
        found_count = 0u;
    }
    barrier();
    uint segment = workgroup_index() * WORKGROUP + gl_LocalInvocationIndex;
    bool exists = segment < part_count(push.extent, state.len);
    uvec2 bounds = exists ? part_bounds(push.extent, segment, state.len) : uvec2(0u);
    if (bounds.y > bounds.x + push.longest_skipped) {
        uint leader = atomicAdd(state.long_tiles, ceil_div(bounds.y - bounds.x, push.tile));
        found[atomicAdd(found_count, 1u)] = uvec3(bounds, leader);
    }
    barrier();
    for (uint which = 0u; which < found_count; ++which) {
        uvec3 one = found[which];
        // Only segments that overlap have more jobs than the list holds.
        uint room = push.most_jobs - min(one.z, push.most_jobs);
        uint tiles = min(ceil_div(one.y - one.x, push.tile), room);
        for (uint tile = gl_LocalInvocationIndex; tile < tiles; tile += WORKGROUP) {
            uint first = one.x + tile * push.tile;
            jobs[one.z + tile] = Job(uvec2(0u), uvec2(0u), first, one.x, one.y, NOBODY, 0u);
        }
    }
}
