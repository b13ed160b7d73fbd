// The depth of each visible splat, as the key of a grade.
#include "scene.glsl"

// The only field of a splat that is read.
struct Element {
    float position[3];
};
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
