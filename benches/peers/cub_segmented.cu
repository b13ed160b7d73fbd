// CUB's stable segmented sort of u32 keys with their indices as values.
#include <cub/device/device_segmented_sort.cuh>

#include "peer.cuh"
#include "verify.hpp"

static void run(const peer::Job& job) {
    const std::size_t segment = job.number("segment", 1, INT_MAX);
    const std::vector<std::uint32_t> input = job.array<std::uint32_t>("keys");
    const int length = static_cast<int>(input.size());

    std::vector<int> bounds;
    for (std::size_t first = 0; first < input.size(); first += segment) {
        bounds.push_back(static_cast<int>(first));
    }
    const int segments = static_cast<int>(bounds.size());
    bounds.push_back(length);

    const peer::DeviceArray<int> offsets(bounds);
    const peer::DeviceArray<std::uint32_t> keys(input), values(peer::indices(input.size()));
    const peer::DeviceArray<std::uint32_t> sorted_keys(input.size()), sorted_values(input.size());
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceSegmentedSort::StableSortPairs(
            scratch, bytes, keys.data(), sorted_keys.data(), values.data(), sorted_values.data(),
            length, segments, offsets.data(), offsets.data() + 1);
    });
    peer::verify_sorted_pairs(input, sorted_keys.download(), sorted_values.download(), segment);
}

int main() { return peer::serve("segmented_sort", run); }
