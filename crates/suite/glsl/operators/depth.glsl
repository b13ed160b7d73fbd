// The depths of the visible splats.
#include "../splat.glsl"

#define Element Splat
#define Key float

struct Params {
    mat3x4 camera;
};

Key key(Element splat, uint index, Params params) {
    return project(splat, params.camera).z;
}

bool keep(Element splat, uint index, Params params) {
    return is_visible(project(splat, params.camera));
}
