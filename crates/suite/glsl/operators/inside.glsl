// The spheres that reach the inner side of a plane, and every one from some index on.
struct Element {
    vec3 centre;
    float radius;
};

struct Params {
    vec4 plane;
    uint all_from;
};

bool keep(Element sphere, uint index, Params params) {
    float height = dot(vec4(sphere.centre, 1.0), params.plane);
    return index >= params.all_from || height >= -sphere.radius;
}
