// Finds each splat's depth, and the tiles that a sphere round it covers.
// Reads: splats. Writes: footprints, counts.
#version 450
#include "vkprim/dispatch.glsl"
#include "scene.glsl"
#include "footprint.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) writeonly buffer Footprints { Footprint footprints[]; };
layout(binding = 2) writeonly buffer Counts { uint counts[]; };
// `reach` takes a splat's largest scale to its radius on a screen from -1 to 1, at depth 1.
layout(push_constant) uniform Push { mat3x4 camera; uint len, tiles_across; float reach; } push;

void main() {
    uint index = vkp_invocation_index();
    if (index >= push.len) {
        return;
    }
    Splat splat = splats[index];
    vec3 projected = project(splat, push.camera);
    Footprint footprint = Footprint(uvec2(0u), uvec2(0u), projected.z, 0u);
    if (projected.z > NEAR) {
        float across = float(push.tiles_across);
        float radius = push.reach * max(splat.scale[0], max(splat.scale[1], splat.scale[2]));
        vec4 edges = (projected.xyxy + vec4(-radius, -radius, radius, radius)) / projected.z;
        edges = floor((edges * 0.5 + 0.5) * across) + vec4(0, 0, 1, 1);
        uvec4 tiles = uvec4(clamp(edges, 0.0, across));
        uvec2 size = max(tiles.zw, tiles.xy) - tiles.xy;
        footprint = Footprint(tiles.xy, tiles.xy + size, projected.z, size.x * size.y);
    }
    footprints[index] = footprint;
    counts[index] = footprint.tiles;
}
