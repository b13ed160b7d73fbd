#version 450

layout(location = 0) flat in vec4 color;
layout(location = 1) in vec2 offset;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(color.rgb, color.a * exp(-0.5 * dot(offset, offset)));
}
