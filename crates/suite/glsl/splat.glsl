// A Gaussian splat as files hold it, and a camera's view of it.
struct Splat {
    float position[3];
    float rest[5];
};

// x and y are the screen position, -1 to 1, times z; z is the depth.
vec3 project(float position[3], mat3x4 camera) {
    return vec4(position[0], position[1], position[2], 1.0) * camera;
}

bool is_visible(vec3 projected) {
    return all(lessThan(abs(projected.xy), vec2(projected.z)));
}
