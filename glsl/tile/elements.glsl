// The input of a custom operator: the array ELEMENTS at ELEMENTS_BINDING, which the includer names.
// An `Element` that is just floats may be stored as 16-bit ones. The operator's file then defines
// VKP_ELEMENT_HALVES, the halves of one, and VKP_ELEMENT_FROM, which puts one together.
#include "halves.glsl"

layout(binding = ELEMENTS_BINDING) readonly buffer Elements { Element ELEMENTS[]; };

#ifdef VKP_ELEMENT_FROM
layout(binding = ELEMENTS_BINDING) readonly buffer ElementHalves { uint stored_halves[]; };

float half_at(uint at) {
    return uintBitsToFloat(widened(stored_halves[at / 2u], at));
}
#endif

// `start` is the binding's `NAME_at`.
Element element_at(uint start, uint index) {
#ifdef VKP_ELEMENT_FROM
    if (HALVES) {
        return VKP_ELEMENT_FROM(start + index * VKP_ELEMENT_HALVES);
    }
#endif
    return ELEMENTS[start + index];
}
