// Doubles one 16-bit float, which takes features that vkprim itself never enables.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require

layout(local_size_x = 1) in;
layout(binding = 0) buffer Numbers { float16_t numbers[]; };

void main() {
    numbers[0] += numbers[0];
}
