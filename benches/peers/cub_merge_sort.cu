// CUB's stable merge sort, by the ordering of the suite's layered.glsl.
#include <cub/device/device_merge_sort.cuh>

#include "peer.cuh"
#include "verify.hpp"

struct Key {
    std::int32_t layer;
    float depth;
    std::uint32_t tag;
};

struct Less {
    __host__ __device__ bool operator()(const Key& a, const Key& b) const {
        return a.layer != b.layer ? a.layer < b.layer : a.depth > b.depth;
    }
};

static void run(const peer::Job& job) {
    std::vector<Key> input = job.array<Key>("keys");
    const int length = static_cast<int>(input.size());
    const peer::DeviceArray<Key> keys(input), sorted(input.size());
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceMergeSort::StableSortKeysCopy(scratch, bytes, keys.data(), sorted.data(),
                                                        length, Less());
    });

    const std::vector<Key> result = sorted.download();
    std::stable_sort(input.begin(), input.end(), Less());
    for (std::size_t i = 0; i < input.size(); ++i) {
        peer::expect(std::memcmp(&result[i], &input[i], sizeof(Key)) == 0, "key differs", i);
    }
}

int main() { return peer::serve("merge_sort", run); }
