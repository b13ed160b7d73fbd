// CUB's sum of u32, wrapping.
#include <cub/device/device_reduce.cuh>

#include "peer.cuh"
#include "verify.hpp"

static void run(const peer::Job& job) {
    const std::vector<std::uint32_t> input = job.array<std::uint32_t>("input");
    const int length = static_cast<int>(input.size());
    const peer::DeviceArray<std::uint32_t> values(input), sum(std::size_t{1});
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, values.data(), sum.data(), length);
    });

    const std::uint32_t expected = std::accumulate(input.begin(), input.end(), 0u);
    peer::expect(sum.download()[0] == expected, "sum differs", 0);
}

int main() { return peer::serve("reduce", run); }
