// CUB's radix sort of keys, or of keys with their indices as values.
#include <cub/device/device_radix_sort.cuh>

#include "peer.cuh"
#include "verify.hpp"

// These overloads leave their input alone, so every timed run sorts the same unsorted keys.
template <typename Key>
void time_sort(const peer::Job& job) {
    const bool with_values = job.number("values", 0, 1) == 1;
    const std::vector<Key> input = job.array<Key>("keys");
    const int length = static_cast<int>(input.size());
    const peer::DeviceArray<Key> keys(input), sorted_keys(input.size());

    if (!with_values) {
        peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
            return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted_keys.data(),
                                                  length);
        });
        peer::verify_sorted_keys(input, sorted_keys.download());
        return;
    }

    const peer::DeviceArray<std::uint32_t> values(peer::indices(input.size()));
    const peer::DeviceArray<std::uint32_t> sorted_values(input.size());
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted_keys.data(),
                                               values.data(), sorted_values.data(), length);
    });
    peer::verify_sorted_pairs(input, sorted_keys.download(), sorted_values.download(),
                              input.size());
}

static void run(const peer::Job& job) {
    const std::string type = job.text("type");
    if (type == "u32") return time_sort<std::uint32_t>(job);
    if (type == "f32") return time_sort<float>(job);
    if (type == "u64") return time_sort<std::uint64_t>(job);
    if (type == "i64") return time_sort<std::int64_t>(job);
    throw std::runtime_error("type=" + type + " is not u32, f32, u64 or i64");
}

int main() { return peer::serve("sort", run); }
