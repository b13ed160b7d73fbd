// Which texels lie below which. Each has two by two below it, but the last of a row or a column
// takes all that are left. So does the last tile, which can be nearly twice as wide as the others.

// The side of a tile, in texels of step 0.
const uint TILE_SIDE = 64u;

struct Rectangle {
    uvec2 corner;
    uvec2 size;
};

uint area(Rectangle rectangle) {
    return rectangle.size.x * rectangle.size.y;
}

uvec2 place_in(Rectangle rectangle, uint index) {
    return rectangle.corner + uvec2(index % rectangle.size.x, index / rectangle.size.x);
}

uvec2 size_of(uint step) {
    return max(push.size >> push.base + step, 1u);
}

// What lies `levels` below `part` of a level of `size`, in a level of `lower_size`.
Rectangle spread(Rectangle part, uvec2 size, uint levels, uvec2 lower_size) {
    uvec2 corner = part.corner << levels;
    bvec2 is_last = equal(part.corner + part.size, size);
    return Rectangle(corner, mix(part.size << levels, lower_size - corner, is_last));
}

Rectangle below(uint step, Rectangle part, uint lower_step) {
    return spread(part, size_of(step), step - lower_step, size_of(lower_step));
}

// The width and height of the texture's texels that belong to a texel.
uvec2 covered(uint step, uvec2 at) {
    return spread(Rectangle(at, uvec2(1u)), size_of(step), push.base + step, push.size).size;
}

// Whether it halves evenly all the way down.
bool is_whole(uint step, uvec2 at) {
    return covered(step, at) == uvec2(1u << push.base + step);
}

// The part of a texel that `child`, one step below, stands for.
float share(uint step, uvec2 at, uvec2 child) {
    vec2 parts = vec2(covered(step - 1u, child)) / vec2(covered(step, at));
    return parts.x * parts.y;
}

uvec2 tiles_each_way() {
    uint side = TILE_SIDE >> DEPTH;
    return (size_of(DEPTH) + side - 1u) / side;
}

// A tile's texels at step DEPTH.
Rectangle top_of_tile(uvec2 tiles, uint tile) {
    uint side = TILE_SIDE >> DEPTH;
    uvec2 corner = side * uvec2(tile % tiles.x, tile / tiles.x);
    return Rectangle(corner, min(size_of(DEPTH) - corner, side));
}
