// The key of the plan: each splat's depth, for those that the camera sees.

// A record of a .splat file.
struct Element {
    float position[3];
    float scale[3];
    uint color;
    uint rotation;
};
#define Key float

// The columns give a position's screen x and y, both times its depth, and its depth.
struct Params {
    mat3x4 camera;
};

vec3 projected(Element splat, Params params) {
    return vec4(splat.position[0], splat.position[1], splat.position[2], 1.0) * params.camera;
}

Key key(Element splat, uint index, Params params) {
    return projected(splat, params).z;
}

// With a margin, since a splat reaches past its centre.
bool keep(Element splat, uint index, Params params) {
    const float NEAR = 0.05, MARGIN = 1.2;
    vec3 seen = projected(splat, params);
    return seen.z > NEAR && max(abs(seen.x), abs(seen.y)) < MARGIN * seen.z;
}
