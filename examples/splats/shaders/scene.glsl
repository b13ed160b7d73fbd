// A splat as the file has it, and a camera as camera.rs has it.

struct Splat {
    float position[3];
    float scale[3];
    uint color;
    uint rotation;
};

const float NEAR = 0.05;

// x and y are the screen position, -1 to 1, times z; z is the depth along the view direction.
vec3 project(float position[3], mat3x4 camera) {
    return vec4(position[0], position[1], position[2], 1.0) * camera;
}

vec3 project(Splat splat, mat3x4 camera) {
    return project(splat.position, camera);
}

// With a margin, since a splat reaches past its centre.
bool is_visible(vec3 projected) {
    return projected.z > NEAR && all(lessThan(abs(projected.xy), vec2(1.2 * projected.z)));
}
