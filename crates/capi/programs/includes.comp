// Uses each of the public includes, to show that they compile without Rust.
#version 450
#include "vkprim/dispatch.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) coherent buffer Items { uint items[]; };

#define VKP_NAME workgroup_max
#define VKP_TYPE uint
#define VKP_COMBINE(a, b) max(a, b)
#include "vkprim/reduce.glsl"

#define VKP_NAME sum_before
#define VKP_TYPE uint
#define VKP_IDENTITY 0u
#define VKP_COMBINE(a, b) (a + b)
#include "vkprim/scan.glsl"

#define VKP_SORT_ITEM uint
bool vkp_sort_less(uint a, uint b) { return a < b; }
uint vkp_sort_load(uint side, uint index) { return items[2u * index + side]; }
void vkp_sort_store(uint side, uint index, uint item) { items[2u * index + side] = item; }
#include "vkprim/quicksort.glsl"

void main() {
    uint len;
    sum_before(workgroup_max(vkp_invocation_index()), len);
    vkp_quicksort(0u, len);
}
