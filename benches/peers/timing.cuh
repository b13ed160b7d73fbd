// GPU time of a piece of CUDA work, without the host's launch latency.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "protocol.hpp"

namespace peer {

inline void check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) {
        throw std::runtime_error(std::string(action) + ": " + cudaGetErrorString(status));
    }
}

class Event {
public:
    Event() { check(cudaEventCreate(&event_), "creating an event"); }
    ~Event() { cudaEventDestroy(event_); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    void record() { check(cudaEventRecord(event_), "recording an event"); }

    double microseconds_since(const Event& start) const {
        float milliseconds = 0;
        check(cudaEventSynchronize(event_), "running on the GPU");
        check(cudaEventElapsedTime(&milliseconds, start.event_, event_), "reading events");
        return 1000.0 * milliseconds;
    }

private:
    cudaEvent_t event_ = nullptr;
};

// Occupies the stream while the host queues work behind it. It ends by the clock, not on a signal
// from the host, because some peers wait for the stream in the middle of a call.
static __global__ void hold_stream(long long cycles) {
    const long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

// Times `work()` as often as vkprim asks. It queues the same work on the default stream at every
// call. Each run lies between two events of its own, and all are queued before the first starts.
template <typename Work>
void time_on_gpu(const Job& job, Work work) {
    constexpr long long hold_cycles_per_run = 300000;  // 150 us at 2 GHz: some thirty launches.
    answer_runs(job, [&](int runs) {
        std::vector<Event> starts(runs), stops(runs);
        hold_stream<<<1, 1>>>(hold_cycles_per_run * runs);
        check(cudaGetLastError(), "launching a kernel");
        for (int run = 0; run < runs; ++run) {
            starts[run].record();
            work();
            stops[run].record();
        }
        Times times;
        for (int run = 0; run < runs; ++run) times.push_back(stops[run].microseconds_since(starts[run]));
        return times;
    });
}

}  // namespace peer
