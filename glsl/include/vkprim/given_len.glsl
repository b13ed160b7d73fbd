// The length of an operation, from the host or the device. Include it after a push block `push`
// with the members device_len_at, len and len_on_device.
#ifndef VKP_GIVEN_LEN_GLSL
#define VKP_GIVEN_LEN_GLSL

layout(binding = 7) readonly buffer DeviceLen { uint device_len[]; };

uint given_len() {
    if (push.len_on_device == 0u) {
        return push.len;
    }
    return min(device_len[push.device_len_at], push.len);
}

#endif
