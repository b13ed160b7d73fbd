// CUB's run-length encoding of u32 keys, or with an input its wrapping sum for each run.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cuda/std/functional>

#include "peer.cuh"
#include "verify.hpp"

using Words = std::vector<std::uint32_t>;

static void run(const peer::Job& job) {
    const bool sums = job.number("sums", 0, 1) == 1;
    const Words keys = job.array<std::uint32_t>("keys");
    // A run's length is the sum of ones.
    const Words terms = sums ? job.array<std::uint32_t>("input") : Words(keys.size(), 1);
    if (terms.size() != keys.size()) throw std::runtime_error("each key needs one input");
    const int length = static_cast<int>(keys.size());
    const peer::DeviceArray<std::uint32_t> source(keys), input(terms);
    const peer::DeviceArray<std::uint32_t> firsts(keys.size()), totals(keys.size()), count(1);
    peer::time_cub(job, [&](void* scratch, std::size_t& bytes) {
        if (sums) {
            return cub::DeviceReduce::ReduceByKey(scratch, bytes, source.data(), firsts.data(),
                                                  input.data(), totals.data(), count.data(),
                                                  cuda::std::plus<>(), length);
        }
        return cub::DeviceRunLengthEncode::Encode(scratch, bytes, source.data(), firsts.data(),
                                                  totals.data(), count.data(), length);
    });

    const Words found_keys = firsts.download(), found_totals = totals.download();
    std::size_t runs = 0;
    for (std::size_t i = 0; i < keys.size(); ++runs) {
        const std::uint32_t key = keys[i];
        std::uint32_t total = 0;
        for (; i < keys.size() && keys[i] == key; ++i) total += terms[i];
        peer::expect(found_keys[runs] == key && found_totals[runs] == total, "run differs", runs);
    }
    peer::expect(count.download()[0] == runs, "the number of runs differs", runs);
}

int main() { return peer::serve("runs", run); }
