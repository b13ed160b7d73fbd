// A user's operator, under the names that `built_in.glsl` has.
#include "vkprim_operator.glsl"

layout(binding = 4) buffer Carry { Result carry[]; };
shared Result slots[SLOTS];

Result loaded(Texel texel, uvec2 at) { return VKP_LOAD(texel, at); }
Result weighed(Result result, float share) { return result; }
Result combine_at_edge(Result a, Result b) { return combine(a, b); }
vec4 finished(Result result, uint texels) { return VKP_FINISH(result, texels); }

void put(uint slot, Result result) { slots[slot] = result; }
Result take(uint slot) { return slots[slot]; }
void write_carry(uint index, Result result) { carry[index] = result; }
Result read_carry(uint index) { return carry[index]; }
