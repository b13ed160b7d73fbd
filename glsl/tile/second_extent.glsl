// The length of an operation's second input: the push constant `Extent second`, which comes after
// `extent`.
#include "extent.glsl"

layout(binding = 9) readonly buffer SecondDeviceLen { uint second_device_len[]; };

uint second_length_in(Extent second) {
    if (second.on_device == 0u) {
        return second.len;
    }
    return min(second_device_len[second.device_len_at], second.len);
}
