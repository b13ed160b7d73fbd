// How a kernel writes the grids of later dispatches, which `Grids` in grids.rs then gives to them.
// Include it after a push block `push` with the member max_workgroups.
#include "vkprim/grid.glsl"

layout(binding = 6) writeonly buffer Grids { uint grids[]; };

void write_grid(uint index, uint workgroups) {
    uvec3 folded = fold_grid(workgroups, push.max_workgroups);
    grids[3u * index] = folded.x;
    grids[3u * index + 1u] = folded.y;
    grids[3u * index + 2u] = folded.z;
}
