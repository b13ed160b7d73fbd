// A quad round each splat, in the order that the plan wrote.
#version 450

struct Splat {
    float position[3];
    float scale[3];
    uint color;
    uint rotation;
};

layout(binding = 0) readonly buffer Splats { Splat splats[]; };
layout(binding = 1) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Push { mat3x4 camera; } push;

layout(location = 0) flat out vec4 color;
// From the centre, in standard deviations.
layout(location = 1) out vec2 offset;

const float REACH = 3.0;
// It keeps a tiny splat from falling between the pixels of a screen that runs from -1 to 1.
const float LEAST_VARIANCE = 2e-6;

// A direction of the scene in the splat's own axes, each of which is one standard deviation long.
vec3 in_splat(Splat splat, vec3 direction) {
    vec4 turn = normalize(unpackUnorm4x8(splat.rotation) * 255.0 - 128.0);
    direction += 2.0 * cross(turn.yzw, cross(turn.yzw, direction) - turn.x * direction);
    return direction * vec3(splat.scale[0], splat.scale[1], splat.scale[2]);
}

void main() {
    Splat splat = splats[order[gl_InstanceIndex]];
    vec3 seen = vec4(splat.position[0], splat.position[1], splat.position[2], 1.0) * push.camera;
    vec2 centre = seen.xy / seen.z;
    // How the screen's x and y change with the position, near the centre.
    vec3 x = in_splat(splat, push.camera[0].xyz - centre.x * push.camera[2].xyz) / seen.z;
    vec3 y = in_splat(splat, push.camera[1].xyz - centre.y * push.camera[2].xyz) / seen.z;
    // The Cholesky factor of the covariance on the screen takes a circle to the splat's ellipse.
    float width = sqrt(dot(x, x) + LEAST_VARIANCE), shear = dot(x, y) / width;
    float height = sqrt(max(dot(y, y) - shear * shear, 0.0) + LEAST_VARIANCE);

    color = unpackUnorm4x8(splat.color);
    offset = REACH * (2.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1.0);
    gl_Position = vec4(centre + mat2(width, shear, 0.0, height) * offset, 0.0, 1.0);
}
