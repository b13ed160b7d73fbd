// CUB's exclusive prefix sum of u32, wrapping.
#include <cub/device/device_scan.cuh>

#include "peer.cuh"
#include "verify.hpp"

static void run(const peer::Job& job) {
    const std::vector<std::uint32_t> input = job.array<std::uint32_t>("input");
    const int length = static_cast<int>(input.size());
    const peer::DeviceArray<std::uint32_t> values(input), sums(input.size());
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceScan::ExclusiveSum(scratch, bytes, values.data(), sums.data(), length);
    });

    const std::vector<std::uint32_t> result = sums.download();
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < input.size(); ++i) {
        peer::expect(result[i] == sum, "prefix sum differs", i);
        sum += input[i];
    }
}

int main() { return peer::serve("scan", run); }
