// Finds the device that vkprim runs on (see README.md).
#pragma once

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace peer {

// The first of `count` devices whose UUID is vkprim's, or just the first if none was named.
// `read_uuid(index, bytes)` writes a device's 16 bytes.
template <typename ReadUuid>
int find_device(const std::string& api, int count, ReadUuid read_uuid) {
    const char* wanted = std::getenv("PEER_DEVICE_UUID");
    for (int index = 0; index < count; ++index) {
        unsigned char bytes[16];
        char digits[33];
        read_uuid(index, bytes);
        for (int at = 0; at < 16; ++at) std::snprintf(digits + 2 * at, 3, "%02x", bytes[at]);
        if (!wanted || std::string(wanted) == digits) return index;
    }
    throw std::runtime_error(wanted ? "vkprim's device is none of the " + std::to_string(count) + " of " + api
                                    : "there is no " + api + " device");
}

}  // namespace peer
