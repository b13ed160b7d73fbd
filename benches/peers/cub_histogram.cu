// CUB's histogram of u32 with one bin per value. Values past the last bin are not counted.
#include <cub/device/device_histogram.cuh>

#include "peer.cuh"
#include "verify.hpp"

static void run(const peer::Job& job) {
    const int bins = job.number("bins", 1, INT_MAX - 1);
    const std::uint32_t limit = static_cast<std::uint32_t>(bins);
    const std::vector<std::uint32_t> input = job.array<std::uint32_t>("input");
    const int length = static_cast<int>(input.size());
    const peer::DeviceArray<std::uint32_t> values(input), counts(std::size_t{limit});
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.data(), counts.data(),
                                                   bins + 1, 0u, limit, length);
    });

    std::vector<std::uint32_t> expected(limit);
    for (const std::uint32_t value : input) {
        if (value < limit) ++expected[value];
    }
    const std::vector<std::uint32_t> result = counts.download();
    for (std::size_t bin = 0; bin < limit; ++bin) {
        peer::expect(result[bin] == expected[bin], "count differs", bin);
    }
}

int main() { return peer::serve("histogram", run); }
