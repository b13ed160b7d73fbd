// Sorts through vkprim.hpp, and checks that its handles own and its errors are thrown.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <vector>
#include <vkprim.hpp>

#include "app.h"

namespace {

constexpr size_t LEN = 20'000;

template <class Call> bool is_refused(const char *why, Call call) {
    try {
        call();
    } catch (const vkprim::Error &error) {
        return error.result() == VKPRIM_ERROR_INVALID_ARGUMENT && std::strstr(error.what(), why);
    }
    return false;
}

void run(const VkprimHost &host) {
    std::vector<float> depths(LEN);
    std::vector<uint32_t> ids(LEN);
    std::generate(depths.begin(), depths.end(), [random = std::mt19937()]() mutable {
        return static_cast<float>(random() % 5000);
    });
    std::iota(ids.begin(), ids.end(), 0);

    vkprim::Device device(host);
    vkprim::Recording recording(device);
    vkprim::Operation sort;
    // The scene grows, and each sort takes the place of the one before.
    for (uint64_t max_len : {LEN, 100 * LEN}) {
        sort = device.create(vkprim_sort_create, {.key_type = VKPRIM_TYPE_F32,
                                                  .value_size = sizeof(uint32_t),
                                                  .descending = VK_TRUE,
                                                  .max_len = max_len});
    }
    EXPECT(sort.scratch_for(LEN).size < sort.scratch().size / 20);

    VkprimSortArgs args{.keys = app_upload(depths.data(), LEN * sizeof depths[0]),
                        .values = app_upload(ids.data(), LEN * sizeof ids[0]),
                        .len = {.host = LEN},
                        .scratch = app_upload(nullptr, sort.scratch_for(LEN).size)};
    VkCommandBuffer commands = app_begin();
    recording.begin(commands);
    recording.record(vkprim_sort_record, sort, args);

    EXPECT(is_refused("key_type", [&] { device.create(vkprim_sort_create, {.max_len = 1}); }));
    EXPECT(is_refused("NULL", [&] { recording.record(vkprim_sort_record, {}, args); }));
    args.scratch.size = 16;
    EXPECT(is_refused("scratch", [&] { recording.record(vkprim_sort_record, sort, args); }));

    app_submit(commands);
    std::stable_sort(ids.begin(), ids.end(), [&](auto a, auto b) { return depths[a] > depths[b]; });
    EXPECT(std::equal(ids.begin(), ids.end(), static_cast<const uint32_t *>(app_read(args.values))));
}

} // namespace

int main() {
    run(app_open());
    // Fails if a handle has not freed its Vulkan objects.
    app_close();
    printf("sorted %zu splats back to front\n", LEN);
}
