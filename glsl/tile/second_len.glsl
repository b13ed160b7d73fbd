// As given_len.glsl, for an operation with two inputs. Include it after a push block `push` with
// the members device_second_len_at, second_len and second_len_on_device.

layout(binding = 5) readonly buffer DeviceSecondLen { uint device_second_len[]; };

uint second_len() {
    if (push.second_len_on_device == 0u) {
        return push.second_len;
    }
    return min(device_second_len[push.device_second_len_at], push.second_len);
}
