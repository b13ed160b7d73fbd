// The depths of the visible splats.
#include "../splat.glsl"

#ifndef Element
#define Element Splat
#endif
#define Key float

struct Params {
    mat3x4 camera;
};

Key key(Element splat, uint index, Params params) {
    return project(splat.position, params.camera).z;
}

bool keep(Element splat, uint index, Params params) {
    return is_visible(project(splat.position, params.camera));
}
